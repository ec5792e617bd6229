import type { Workload } from "@gatewatch/snapshot";
import type { Stranded } from "../../check.ts";
import type { FactEvidence } from "../../report.ts";
import { subjectOf } from "../../subject.ts";
import { count } from "../../text.ts";
import { nameOf } from "../../wiring/faults.ts";

/** The Report's `workloads` has all of them. */
const MOST_EVIDENCE = 50;

/** "Deployment `shop/cart`", or "3 workloads". */
export function nameWorkloads(workloads: Workload[]): string {
  return workloads.length === 1 ? nameOf(workloads[0] as Workload) : count(workloads.length, "workload");
}

/** The workloads of all of these, each once. */
export function workloadsIn(all: { workloads: Workload[] }[]): Workload[] {
  const distinct = new Set<Workload>();
  for (const { workloads } of all) for (const workload of workloads) distinct.add(workload);
  return [...distinct];
}

export function workloadEvidence(stranded: Stranded[], distinct = workloadsIn(stranded)): FactEvidence[] {
  const shown = distinct.slice(0, MOST_EVIDENCE).map((workload): FactEvidence => ({
    type: "fact",
    summary: `${nameOf(workload)}: ${stranded.find(({ workloads }) => workloads.includes(workload))?.message}`,
    subject: subjectOf(workload),
  }));
  const rest = distinct.length - shown.length;
  return rest > 0 ? [...shown, { type: "fact", summary: `And ${count(rest, "more workload")}.` }] : shown;
}
