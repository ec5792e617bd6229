import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { JourneyTrack } from "@/app/workloads/_components/journey.tsx";
import { OutcomeBadge } from "@/app/workloads/_components/outcomes.tsx";
import { UnreadRules } from "@/app/workloads/_components/unread-rules.tsx";
import { Badge } from "@/components/badge.tsx";
import { Card, Section } from "@/components/card.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { Text } from "@/components/text.tsx";
import { TimeAgo } from "@/components/time-ago.tsx";
import { headlines } from "@/findings/problems.ts";
import { SubjectFindings } from "@/findings/subject-findings.tsx";
import { getRuntime } from "@/server/runtime.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";

type Props = PageProps<{ kind: string; namespace: string; name: string }>;

export default async function WorkloadPage({ params, searchParams }: Props): Promise<ReactNode> {
  const route = await params;
  const { cluster, report } = await getSelection(searchParams);
  if (!cluster || !report) return <NoReport title="Workload" />;

  const [namespace, name] = [route.namespace, route.name].map(decodeURIComponent);
  const entry = report.workloads.find(
    (one) => one.kind.toLowerCase() === route.kind.toLowerCase() && one.namespace === namespace && one.name === name,
  );
  if (!entry) notFound();

  const { current, target } = report;
  const runtime = await getRuntime();
  const journey = await runtime.compute("journey", { workload: entry, current, target }, { cluster: cluster.id });
  return (
    <>
      <PageHeader
        title={`${entry.namespace}/${entry.name}`}
        description={entry.findings.length === 0 && entry.message && <Text>{entry.message}</Text>}
        back={{ href: "/workloads", label: "Workloads" }}
      >
        <OutcomeBadge {...entry} />
        <Badge>{entry.kind}</Badge>
        {!entry.hasPods && <span className="text-muted">It has no pods now.</span>}
        {entry.dryRun && (
          <span className="text-muted">
            Dry run <TimeAgo at={entry.dryRun.at} />
          </span>
        )}
      </PageHeader>
      <div className="flex flex-col gap-8">
        <UnreadRules workloads={[entry]} />
        <SubjectFindings title="Causes" findings={headlines(report, ({ id }) => entry.findings.includes(id))} />
        {journey.length > 0 && (
          <Section
            title="From eviction to Ready"
            description={`Each request that its pod needs, and all that sees it in ${target}.`}
          >
            <Card className="p-4 sm:p-5">
              <JourneyTrack journey={journey} hop={target} />
            </Card>
          </Section>
        )}
      </div>
    </>
  );
}
