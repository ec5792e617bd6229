import type { DisruptionBudget, Workload } from "@gatewatch/snapshot";
import { defineCheck, type Observation, type Stranded } from "../../check.ts";
import { budgetsOver, coveredBy } from "../../cluster/budgets.ts";
import type { Context } from "../../cluster/context.ts";
import { hasPods } from "../../cluster/drained.ts";
import type { Change } from "../../fixes/change.ts";
import { code, list } from "../../text.ts";
import { nameOf } from "../../wiring/faults.ts";
import { advice, command } from "../wiring/edits.ts";
import { nameWorkloads, workloadEvidence } from "./evidence.ts";

const MESSAGE = "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.";

/** The overlap is laid to the budget that covers most, as one for a whole namespace does, or else to the first by name. */
function widest(context: Context, budgets: DisruptionBudget[]): DisruptionBudget | undefined {
  return budgets.toSorted((a, b) => coveredBy(context, b).length - coveredBy(context, a).length)[0];
}

function deletion(budgets: DisruptionBudget[]): Change {
  return {
    title: `Back up and delete ${list(budgets.map(nameOf), 3)}`,
    description: "Restore it only with a selector that leaves out the pods of other budgets.",
    givesUp: "Pods that no other budget covers can all be evicted at once.",
    edits: budgets.map((object) => ({ object })),
  };
}

function observation(context: Context, budget: DisruptionBudget, workloads: Workload[]): Observation {
  const others = [...new Set(workloads.flatMap((it) => budgetsOver(context, it)))].filter((other) => other !== budget);
  const stranded: Stranded[] = [{ workloads, outcome: "refused", message: MESSAGE }];
  const names = list([budget, ...others], 3, "and", ({ metadata }) => code(metadata.name));
  return {
    subject: budget,
    severity: workloads.some(hasPods) ? "blocker" : "warning",
    title: `Node drains will stall on the pods of ${nameWorkloads(workloads)}, which are under more than one disruption budget.`,
    detail: `They are selected by ${names}. The API server refuses to evict such a pod, whatever the budgets allow.`,
    evidence: workloadEvidence(stranded),
    stranded,
    fixes: [
      deletion([budget]),
      deletion(others),
      advice("Narrow a selector", "Each pod may be under one budget.", command(context, "edit", budget)),
    ],
  };
}

export const disruptionBudgetsOverlap = defineCheck({
  id: "disruption-budgets-overlap",
  group: "Workloads",
  phase: "drain",
  guide: "pods-do-not-come-back",
  reads: ["budgets"],
  sees: "A workload whose pods are under two PodDisruptionBudgets, and so can never be evicted.",
  cannotSee: "Labels that a pod gains after it is made, such as the role that a database operator gives it.",
  *run(context) {
    for (const budget of context.budgets) {
      const workloads = coveredBy(context, budget).filter((workload) => {
        const budgets = budgetsOver(context, workload);
        // A drain leaves the pods of a DaemonSet alone.
        return workload.kind !== "DaemonSet" && budgets.length > 1 && widest(context, budgets) === budget;
      });
      if (workloads.length > 0) yield observation(context, budget, workloads);
    }
  },
});
