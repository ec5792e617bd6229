import { type Comparison, refusalCode } from "@gatewatch/runtime";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/button.tsx";
import { Section } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { EmptyState, Notice } from "@/components/states.tsx";
import { plural } from "@/components/text.tsx";
import { getRuntime } from "@/server/runtime.ts";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { Changes } from "./_components/changes.tsx";
import { Reminders } from "./_components/reminders.tsx";
import { ScanList } from "./_components/scan-list.tsx";
import { historyHref, type View, viewSchema } from "./_components/view.ts";

const PAGE_SIZE = 50;

export default async function HistoryPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { cluster, report } = await getSelection(searchParams);
  if (!cluster || !report) return <NoReport title="History" />;
  const { error, retentionDays } = (await getRuntime()).state().history;
  return (
    <>
      <PageHeader
        title="History"
        description={`Every scan, and every change seen between scans, for ${plural(retentionDays, "day")}.`}
      />
      {cluster.type === "cluster" ? (
        <div className="flex flex-col gap-8">
          {error && (
            <Notice tone="blocker" title="Scans are not being stored">
              {error} Scanning and live updates go on.
            </Notice>
          )}
          <Reminders cluster={cluster.id} findings={report.findings} />
          <Scans cluster={cluster.id} view={viewSchema.parse(await searchParams)} />
        </div>
      ) : (
        <EmptyState
          icon={History}
          title={cluster.type === "sample" ? "The sample has no history" : "Files have no history"}
        >
          For a real cluster, this page lists its scans and compares any two. It also reminds you of a webhook left on
          Ignore after an upgrade, and of an exclusion that a redeploy removed.
        </EmptyState>
      )}
    </>
  );
}

async function compare(cluster: string, from: number | undefined, to: number): Promise<Comparison | undefined> {
  try {
    return await (await getRuntime()).worker.compareScans(cluster, { from, to });
  } catch (error) {
    if (refusalCode(error) === "NOT_FOUND") return undefined;
    throw error;
  }
}

async function Scans({ cluster, view }: { cluster: string; view: View }): Promise<ReactNode> {
  const { worker } = await getRuntime();
  const { page = 1, show } = view;
  const offset = (page - 1) * PAGE_SIZE;
  const { scans, total } = await worker.listScans(cluster, {
    offset,
    limit: PAGE_SIZE,
    changesOnly: show === "changes",
  });
  const to = view.to ?? (scans.find(({ unchanged }) => !unchanged) ?? scans[0])?.id;
  if (to === undefined && page === 1 && !show) return <EmptyState icon={History} title="No scan is stored" />;
  const comparison = to === undefined ? undefined : await compare(cluster, view.from, to);

  // Paging keeps the open scan, so that it can be compared with one on another page.
  const link = (label: string, change: View): ReactNode => (
    <Link href={historyHref({ ...view, to, ...change })} scroll={false} className={buttonClass({ size: "sm" })}>
      {label}
    </Link>
  );
  return (
    <div className="grid items-start gap-8 lg:grid-cols-[23rem_1fr]">
      <Section
        title="Scans"
        actions={link(show ? "Show all" : "Only changes", { page: undefined, show: show ? undefined : "changes" })}
      >
        {scans.length > 0 && <ScanList scans={scans} view={view} comparison={comparison} />}
        <nav aria-label="Pages of scans" className="mt-2 flex min-h-7 items-center text-xs text-faint">
          <span className="flex-1">
            {scans.length > 0 ? `${offset + 1}–${offset + scans.length} of ${total}` : "No scans here"}
          </span>
          {page > 1 && link("Newer", { page: Math.min(page - 1, Math.ceil(total / PAGE_SIZE)) })}
          {offset + PAGE_SIZE < total && link("Older", { page: page + 1 })}
        </nav>
      </Section>
      <Section title="What changed" className="lg:mt-1.5">
        {comparison ? (
          <Changes comparison={comparison} />
        ) : (
          <EmptyState icon={History} title="That scan is not stored">
            It may have expired. Choose another from the list.
          </EmptyState>
        )}
      </Section>
    </div>
  );
}
