import type { ReactNode } from "react";
import { PageHeader } from "@/components/page-header.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { apiUsers } from "../_components/in-cluster.ts";
import { ApiBrowser } from "./_components/api-browser.tsx";

export default async function RemovedApisPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { report, getSnapshot } = await getSelection(searchParams);
  return (
    <>
      <PageHeader
        title="Removed APIs"
        description="API versions that Kubernetes has stopped serving, or plans to. Stored objects stay readable through a replacement; what breaks is each manifest, Helm release and client that still names the old version."
      />
      <ApiBrowser hops={report?.path.map(({ to }) => to)} uses={apiUsers(await getSnapshot())} />
    </>
  );
}
