import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { EmptyState } from "@/components/states.tsx";
import { IncompleteNotice } from "@/findings/incomplete.tsx";
import { policyHref } from "@/inventory/addresses.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { PolicyList } from "./_components/policy-list.tsx";

export default async function Policies({ searchParams }: PageProps): Promise<ReactNode> {
  const { report } = await getSelection(searchParams);
  if (!report) return <NoReport title="Policies" />;

  const unserved = report.coverage.some(
    ({ resource, status }) => resource === "validatingadmissionpolicies" && status === "not-served",
  );
  return (
    <>
      <PageHeader
        title="Policies"
        description="Which admission policies are in force, through which bindings and parameters."
      />
      <IncompleteNotice report={report} />
      {report.policies.length > 0 ? (
        <PolicyList rows={report.policies.map((entry) => ({ ...entry, href: policyHref(entry) }))} />
      ) : (
        <EmptyState
          icon={ShieldCheck}
          title={unserved ? "This cluster does not serve admission policies" : "No admission policies were found"}
        >
          A policy validates inside the API server, and has no backend to go down.{" "}
          <Link href="/guides/validating-admission-policy" className="link">
            Write your first one
          </Link>
        </EmptyState>
      )}
    </>
  );
}
