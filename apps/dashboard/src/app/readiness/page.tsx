import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/badge.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { Text } from "@/components/text.tsx";
import { IncompleteNotice } from "@/findings/incomplete.tsx";
import { headlines, wholeFinding } from "@/findings/problems.ts";
import { getRuntime } from "@/server/runtime.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { parseVersions } from "@/shell/versions.ts";
import { TryUpgrade } from "../simulator/_components/try-upgrade.tsx";
import { CHOICE, parseChoices } from "./_components/choices.ts";
import { Downloads } from "./_components/downloads.tsx";
import { CoverageSection, UncheckedSection } from "./_components/limits.tsx";
import { Path } from "./_components/path.tsx";
import { PlanSummary } from "./_components/plan-summary.tsx";
import { choiceViews, hopViews } from "./_components/plan-view.ts";
import { Rehearse } from "./_components/rehearse.tsx";
import { Runbook } from "./_components/runbook.tsx";

export default async function Readiness({ searchParams }: PageProps): Promise<ReactNode> {
  const { cluster, report: scanned } = await getSelection(searchParams);
  if (!cluster || !scanned) return <NoReport title="Readiness" />;

  const query = await searchParams;
  const choices = parseChoices(query);
  const plan = await (await getRuntime()).worker.plan(cluster.id, parseVersions(query), choices);
  const { report } = plan;
  const path = { cluster: cluster.id, current: report.current, target: report.target };
  const chosen = Object.entries(choices).map(([problem, option]) => [CHOICE + problem, option]);
  const named = new URLSearchParams([...Object.entries(path), ...chosen]).toString();

  // The page comes with the evidence and fixes of the one finding that it opens on.
  const sought = wholeFinding(report, query.finding);
  const findings = headlines(report).map((finding) => (finding.id === sought?.id ? sought : finding));
  return (
    <>
      <PageHeader
        title={`Readiness for ${report.target}`}
        tab="Readiness"
        badge={<VerdictBadge verdict={report.verdict} withoutRules={report.withoutRules} />}
        description={<Text>{report.summary}</Text>}
        actions={<Downloads cluster={cluster.id} query={named} />}
      />
      <IncompleteNotice report={report} />
      {report.path.length > 1 && <Path path={report.path} findings={findings} />}
      <div className="flex flex-col gap-10">
        <PlanSummary plan={plan} query={named} />
        <Rehearse key={JSON.stringify(path)} input={path} choices={choices} hasPlan={plan.changes.length > 0} />
        <Runbook findings={findings} path={hopViews(plan)} choices={choiceViews(plan)} />
        <TryUpgrade />
        <UncheckedSection report={report} />
        <CoverageSection report={report} />
      </div>
    </>
  );
}
