import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/badge.tsx";
import { Section } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { EmptyState } from "@/components/states.tsx";
import { IncompleteNotice } from "@/findings/incomplete.tsx";
import { groupProblems, headlines } from "@/findings/problems.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { AskWebhooks } from "./_components/ask-webhooks.tsx";
import { Causes } from "./_components/causes.tsx";
import { OUTCOMES, tally } from "./_components/outcomes.tsx";
import { rowsOf } from "./_components/rows.ts";
import { UnreadRules } from "./_components/unread-rules.tsx";
import { WorkloadList } from "./_components/workload-list.tsx";

export default async function Workloads({ searchParams }: PageProps): Promise<ReactNode> {
  const { report } = await getSelection(searchParams);
  if (!report) return <NoReport title="Workloads" />;

  const { workloads } = report;
  const ids = new Set(workloads.flatMap(({ findings }) => findings));
  const findings = headlines(report, ({ id }) => ids.has(id));
  const causes = groupProblems(findings.toSorted((a, b) => Number(Boolean(a.accepted)) - Number(Boolean(b.accepted))));
  const rows = rowsOf(workloads, causes);
  const dryRuns = workloads.flatMap(({ dryRun }) => dryRun ?? []);
  return (
    <>
      <PageHeader
        title="Will every pod come back?"
        tab="Workloads"
        description={`The upgrade to ${report.target} evicts every pod, and its replacement meets today’s admission rules.`}
      >
        {tally(workloads).map(({ tone, label, count }) => (
          <Badge key={label} tone={tone} icon>
            {label}: {count.toLocaleString("en")}
          </Badge>
        ))}
      </PageHeader>
      <IncompleteNotice report={report} />
      <div className="flex flex-col gap-7">
        <UnreadRules workloads={workloads} />
        <Causes causes={causes} rows={rows} />
        <AskWebhooks
          waiting={workloads.filter(({ unasked, outcome }) => unasked > 0 && outcome !== "refused").length}
          askedAt={dryRuns[0]?.at}
          refusal={dryRuns.find(({ outcome }) => outcome === "not-asked")?.message}
        />
        {workloads.length > 0 ? (
          <Section
            id="list"
            title="Every workload"
            description="Bare pods, single Jobs and the pods that an operator makes itself are left out."
          >
            <WorkloadList
              rows={Object.keys(OUTCOMES).flatMap((worst) => rows.filter(({ outcome }) => outcome === worst))}
              causes={causes}
            />
          </Section>
        ) : (
          <EmptyState icon={Layers} title="No Deployment, StatefulSet, DaemonSet or CronJob was found">
            <Link href="/guides/pods-do-not-come-back" className="link">
              Why pods do not come back after a drain
            </Link>
          </EmptyState>
        )}
      </div>
    </>
  );
}
