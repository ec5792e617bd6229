import { listWebhooks, type Webhook } from "@gatewatch/admission";
import type { Minor } from "@gatewatch/reference";
import { notFound } from "next/navigation";
import { type ReactNode, Suspense } from "react";
import { BackendFacts } from "@/app/webhooks/_components/backend-facts.tsx";
import { Chain } from "@/app/webhooks/_components/chain.tsx";
import { ReachGrid } from "@/app/webhooks/_components/reach-grid.tsx";
import { Badge, SeverityBadge } from "@/components/badge.tsx";
import { Card, Facts, Section } from "@/components/card.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { Loading, Notice } from "@/components/states.tsx";
import { Text } from "@/components/text.tsx";
import { headlines } from "@/findings/problems.ts";
import { SubjectFindings } from "@/findings/subject-findings.tsx";
import { Manifest, SimulateLink } from "@/inventory/manifest.tsx";
import { HEALTHS } from "@/inventory/marks.tsx";
import { namespacesOf } from "@/inventory/scope.ts";
import { expressions, sentences } from "@/inventory/sentences.tsx";
import { getRuntime } from "@/server/runtime.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";

type Props = PageProps<{ type: string; configuration: string; name: string }>;

async function Caught({
  cluster,
  ...input
}: {
  cluster: string;
  webhook: Webhook;
  version: Minor;
}): Promise<ReactNode> {
  const reach = await (await getRuntime()).compute("reach", input, { cluster }).catch((error: Error) => error);
  return reach instanceof Error ? <Notice tone="warning">{reach.message}</Notice> : <ReachGrid reach={reach} />;
}

export default async function WebhookPage({ params, searchParams }: Props): Promise<ReactNode> {
  const route = await params;
  const [type, configuration, name] = [route.type, route.configuration, route.name].map(decodeURIComponent);
  const { cluster, report, getSnapshot } = await getSelection(searchParams);
  const snapshot = await getSnapshot();
  if (!cluster || !report || !snapshot) return <NoReport title="Webhook" />;

  const entry = report.webhooks.find(
    (one) => one.type === type && one.configuration === configuration && one.name === name,
  );
  const webhook = listWebhooks(snapshot).find(
    (one) => one.type === type && one.configuration.metadata.name === configuration && one.name === name,
  );
  if (!entry || !webhook) notFound();

  const findings = headlines(
    report,
    ({ subject }) =>
      subject.kind === webhook.configuration.kind &&
      subject.name === configuration &&
      (subject.webhook ?? name) === name,
  );
  const health = HEALTHS[entry.health];
  const onFailure = entry.failurePolicy === "Fail" ? "is refused" : "goes on without it";
  return (
    <>
      <PageHeader
        title={entry.name}
        back={{ href: "/webhooks", label: "Webhooks" }}
        actions={<SimulateLink objects={[webhook.configuration]} />}
      >
        {entry.risk !== "none" && <SeverityBadge severity={entry.risk} />}
        <Badge>{entry.type === "mutating" ? "Mutating" : "Validating"}</Badge>
        <Badge>{entry.failurePolicy === "Fail" ? "Fails closed" : "Fails open"}</Badge>
        {entry.managedBy && (
          <span className="text-muted">
            Managed by <Text>{entry.managedBy.label}</Text>
          </span>
        )}
      </PageHeader>
      <div className="flex flex-col gap-8">
        <Section
          title={
            <span className="flex items-center gap-2">
              Backend{" "}
              <Badge tone={health.tone} icon>
                {health.label}
              </Badge>
            </span>
          }
          description={<Text>{entry.healthDetail}</Text>}
        >
          <Chain links={entry.chain} />
        </Section>
        <SubjectFindings findings={findings} />
        <Section title="What it catches">
          <Card className="mb-3">
            <Facts
              rows={[
                ["Rules", sentences(entry.rules) || "None, so it is never called."],
                ["Namespaces", sentences([namespacesOf(entry)])],
                ["Objects", entry.objects && sentences([entry.objects])],
                ["Match conditions", expressions(webhook.matchConditions)],
                ["Without an answer", `After ${entry.timeoutSeconds} s the request ${onFailure}.`],
              ]}
            />
          </Card>
          <Suspense fallback={<Loading label="Working out what it catches" />}>
            <Caught webhook={webhook} cluster={cluster.id} version={report.current} />
          </Suspense>
        </Section>
        <BackendFacts entry={entry} target={report.target} metricsSince={snapshot.metrics?.since} />
        <Section title="YAML">
          <Manifest object={webhook.configuration} />
        </Section>
      </div>
    </>
  );
}
