import { NEWEST_VERSION, nearestKnownVersion, OLDEST_VERSION } from "@gatewatch/reference";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/page-header.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { changedGates } from "../_components/in-cluster.ts";
import { GateBrowser } from "./_components/gate-browser.tsx";

export default async function FeatureGatesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { report, getSnapshot } = await getSelection(searchParams);
  const snapshot = await getSnapshot();
  const live = snapshot?.metrics?.featureGates ?? {};
  return (
    <>
      <PageHeader
        title="Feature gates"
        description={`Every gate of the API server, controller manager, scheduler, kubelet and kube-proxy from ${OLDEST_VERSION} to ${NEWEST_VERSION}. A component does not start if its flags name a removed gate, or set a locked one the other way.`}
      />
      <GateBrowser
        path={report && { from: nearestKnownVersion(report.current), to: nearestKnownVersion(report.target) }}
        live={Object.keys(live).length > 0 ? { values: live, changed: changedGates(snapshot) } : undefined}
      />
    </>
  );
}
