import { wayOutOf } from "@gatewatch/readiness";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { lookOf, type Tone, ToneIcon, TONES } from "@/components/badge.tsx";
import { buttonClass } from "@/components/button.tsx";
import { Card } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { plural, Text } from "@/components/text.tsx";
import { IncompleteNotice } from "@/findings/incomplete.tsx";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { TabTitle } from "@/shell/tab-title.tsx";
import { FixFirst } from "./_components/fix-first.tsx";
import { Glance } from "./_components/glance.tsx";
import { PhaseTrack } from "./_components/phase-track.tsx";
import { WayOutPanel } from "./_components/way-out.tsx";
import { Reminders } from "./history/_components/reminders.tsx";

const WASHES: Partial<Record<Tone, string>> = {
  blocker: "from-blocker-soft/70",
  warning: "from-warning-soft/70",
  ok: "from-ok-soft/70",
};

export default async function Overview({ searchParams }: PageProps): Promise<ReactNode> {
  const { cluster, report } = await getSelection(searchParams);
  if (!cluster || !report) return <NoReport title="Can I upgrade?" tab="" />;

  const { verdict, summary, counts, current, currentAssumed, target, path } = report;
  const { tone, label } = lookOf(report);
  const wayOut = wayOutOf(report);
  const open = report.findings.filter(({ accepted }) => !accepted);
  const accepted = report.findings.length - open.length;
  const tally = [
    plural(counts.blocker, "blocker"),
    plural(counts.warning, "warning"),
    `${counts.info} info`,
    accepted > 0 && `${accepted} accepted`,
    path.length > 1 && `${path.length} hops`,
  ];

  return (
    <>
      <TabTitle />
      <IncompleteNotice report={report} />
      <Card className="overflow-hidden">
        <div
          className={`flex flex-wrap items-end justify-between gap-x-8 gap-y-4 bg-linear-to-r to-60% p-5 sm:p-6 ${WASHES[tone] ?? ""}`}
        >
          <div className="min-w-0 flex-1 basis-96">
            <p className="font-medium wrap-anywhere">{cluster.name}</p>
            <h1 className="text-muted">
              Can I upgrade from {current}
              {currentAssumed && " (assumed)"} to {target}?
            </h1>
            <p className={`mt-1.5 flex items-center gap-2.5 text-3xl font-semibold tracking-tight ${TONES[tone].text}`}>
              <ToneIcon tone={tone} className="size-7" /> {wayOut ? "Stuck" : label}
            </p>
            <p className="mt-2.5 max-w-3xl text-base text-pretty">
              <Text>{verdict === "blocked" && open[0] ? open[0].title : summary}</Text>
            </p>
            {report.withoutRules && (
              <p className="mt-1 text-muted">
                These files say nothing of the webhooks and policies that your cluster runs.{" "}
                <Link href="/files#connect" className="link">
                  Scan the cluster itself
                </Link>
              </p>
            )}
          </div>
          <div className="flex flex-col items-start gap-2 sm:items-end">
            <Link href="/readiness" className={buttonClass()}>
              Open the runbook <ArrowRight />
            </Link>
            <p className="text-xs text-faint">{tally.filter(Boolean).join(" · ")}</p>
          </div>
        </div>
        {wayOut && <WayOutPanel wayOut={wayOut} />}
        <div className="border-t bg-sunken p-5 sm:p-6">
          <PhaseTrack report={report} />
        </div>
      </Card>
      <div className="mt-7 grid gap-x-6 gap-y-7 lg:grid-cols-[minmax(0,1fr)_17rem]">
        <div className="flex min-w-0 flex-col gap-7">
          <Reminders cluster={cluster.id} findings={open} />
          <FixFirst report={report} />
        </div>
        <Glance report={report} scannedAt={cluster.summary?.scannedAt} />
      </div>
    </>
  );
}
