import { type Doubt, formatPath } from "@gatewatch/admission";
import type { Workload } from "@gatewatch/snapshot";
import type { Stranded } from "../check.ts";
import { isFiles } from "../cluster/absence.ts";
import type { Context } from "../cluster/context.ts";
import { hasPods, holdsTemplates, listedWorkloads } from "../cluster/drained.ts";
import type { WorkloadEntry } from "../entries.ts";
import type { Observed } from "../observe.ts";
import { code, count, qualified } from "../text.ts";
import { answersIn, hasAnswered } from "./answers.ts";
import { webhooksAsked } from "./asked.ts";
import { doubtsOn } from "./setbacks.ts";

export function describeDoubt(doubt: Doubt): string {
  if (doubt.cause === "unread") return `${code(doubt.resource)} were not read.`;
  if (doubt.cause === "value") return `It turns on ${code(formatPath(doubt.path))}, whose value is not known.`;
  return `${doubt.wanted.kind} ${code(qualified(doubt.wanted))} is not in the files.`;
}

function outcomeOf(
  context: Context,
  workload: Workload,
  worst: Stranded | undefined,
): Pick<WorkloadEntry, "outcome" | "message" | "unread"> {
  if (worst) return { outcome: worst.outcome, message: worst.message };
  if (!holdsTemplates(context)) {
    return { outcome: "unknown", message: "This Snapshot is from a release that kept only part of its template." };
  }
  const doubts = doubtsOn(context, workload);
  if (!doubts[0]) return { outcome: "returns" };
  const unread = [...new Set(doubts.flatMap((doubt) => (doubt.cause === "unread" ? doubt.resource : [])))];
  return { outcome: "unknown", message: describeDoubt(doubts[0]), ...(unread.length > 0 && { unread }) };
}

/** What becomes of each workload's pods, given the findings, worst first. */
export function workloadEntries(context: Context, observed: Observed[]): WorkloadEntry[] {
  const causes = new Map<Workload, { worst: Stranded; ids: string[] }>();
  for (const { id, stranded = [] } of observed) {
    for (const one of stranded) {
      for (const workload of one.workloads) {
        const known = causes.get(workload);
        if (!known) causes.set(workload, { worst: one, ids: [id] });
        else if (known.ids.at(-1) !== id) known.ids.push(id);
        if (known?.worst.outcome === "unknown" && one.outcome === "refused") known.worst = one;
      }
    }
  }
  return listedWorkloads(context).map((workload) => {
    const { worst, ids = [] } = causes.get(workload) ?? {};
    const asked = holdsTemplates(context) ? webhooksAsked(context, workload) : [];
    const answer = answersIn(context).get(workload);
    return {
      kind: workload.kind,
      namespace: workload.metadata.namespace ?? "default",
      name: workload.metadata.name,
      ...outcomeOf(context, workload, worst),
      hasPods: hasPods(workload),
      findings: ids,
      unasked: asked.filter((webhook) => !hasAnswered(context, webhook, workload)).length,
      ...(answer && {
        dryRun: { at: answer.at, outcome: answer.outcome, message: "message" in answer ? answer.message : undefined },
      }),
    };
  });
}

/** What the outcomes leave out, a sentence each. */
export function uncheckedOf(context: Context, entries: WorkloadEntry[]): string[] {
  const unasked = entries.filter((entry) => entry.unasked > 0 && entry.outcome !== "refused").length;
  const unknown = entries.filter(({ outcome }) => outcome === "unknown").length;
  const refusal = entries.find(({ dryRun }) => dryRun?.outcome === "not-asked")?.dryRun?.message;
  const ask = isFiles(context)
    ? "Only a cluster can be asked."
    : refusal
      ? `The dry run was not taken: ${refusal}`
      : context.snapshot.podAnswers
        ? "The dry runs did not reach them all."
        : "A dry run asks them: `--allow-dry-run`.";
  return [
    unknown > 0 && `Whether the pods of ${count(unknown, "workload")} come back.`,
    unasked > 0 && `What webhooks answer for the new pods of ${count(unasked, "workload")}. ${ask}`,
    entries.length > 0 &&
      "Pods that no Deployment, StatefulSet, DaemonSet or CronJob makes, such as an operator's own.",
  ].filter((sentence) => sentence !== false);
}
