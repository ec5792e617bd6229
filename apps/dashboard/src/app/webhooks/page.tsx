import { resourceNames, type WebhookEntry } from "@gatewatch/readiness";
import { Webhook as WebhookIcon } from "lucide-react";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/page-header.tsx";
import { EmptyState } from "@/components/states.tsx";
import { IncompleteNotice, unread } from "@/findings/incomplete.tsx";
import { webhookHref } from "@/inventory/addresses.ts";
import { namespacesOf } from "@/inventory/scope.ts";
import { getRuntime } from "@/server/runtime.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { requestFilter } from "./_components/request-filter.ts";
import { WebhookList, type WebhookRow } from "./_components/webhook-list.tsx";

function rowOf(entry: WebhookEntry): WebhookRow {
  const { name, type, configuration, rules, failurePolicy, timeoutSeconds, health, risk, service } = entry;
  return {
    name,
    type,
    configuration,
    rules,
    failurePolicy,
    timeoutSeconds,
    health,
    risk,
    namespaces: namespacesOf(entry),
    managedBy: entry.managedBy,
    backend: service ? `${service.namespace}/${service.name}` : (entry.url ?? ""),
    href: webhookHref(entry),
  };
}

export default async function Webhooks({ searchParams }: PageProps): Promise<ReactNode> {
  const query = await searchParams;
  const { cluster, report, getSnapshot } = await getSelection(searchParams);
  const snapshot = await getSnapshot();
  if (!cluster || !report || !snapshot) return <NoReport title="Webhooks" />;

  const filter = requestFilter((key) => [query[key]].flat()[0]);
  const runtime = await getRuntime();
  // If this fails, the list asks again and shows why.
  const catching =
    filter &&
    (await runtime
      .compute("catching", { filter, version: report.current }, { cluster: cluster.id })
      .catch(() => undefined));
  return (
    <>
      <PageHeader
        title="Webhooks"
        description={`What intercepts this cluster’s writes, whether it is healthy, and its risk for the upgrade to ${report.target}.`}
      />
      <IncompleteNotice report={report} />
      {report.webhooks.length > 0 ? (
        <WebhookList
          key={cluster.id}
          rows={report.webhooks.map(rowOf)}
          resources={resourceNames(snapshot, report.current)}
          namespaces={snapshot.namespaces.map(({ metadata }) => metadata.name)}
          first={filter && catching && { filter, catching }}
        />
      ) : (
        <EmptyState icon={WebhookIcon} title="No admission webhooks were found">
          {unread(report).length === 0 && "There is no mutating or validating webhook configuration here."}
        </EmptyState>
      )}
    </>
  );
}
