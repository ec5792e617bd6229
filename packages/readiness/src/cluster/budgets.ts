// Which disruption budgets cover which workloads.
import { type DisruptionBudget, selects, type Workload } from "@gatewatch/snapshot";
import { kept, perWhole, perObject, type Whole } from "./cache.ts";
import { sorted } from "./objects.ts";
import { podLabels, selected, serversIn } from "./workloads.ts";

/** A budget without a selector covers nothing, and one with an empty selector its whole namespace. */
export const coveredBy = perObject((cluster, { metadata, spec: { selector } }: DisruptionBudget): Workload[] => {
  if (!selector) return [];
  const servers = serversIn(cluster, metadata.namespace);
  const { matchLabels = {} } = selector;
  const candidates = Object.keys(matchLabels).length > 0 ? selected(cluster, servers, matchLabels) : servers;
  return candidates.filter((workload) => selects(selector, podLabels(workload)));
});

const byWorkload = perWhole((context) => {
  const budgets = new Map<Workload, DisruptionBudget[]>();
  for (const budget of context.all.budgets) {
    for (const workload of coveredBy(context, budget)) kept(budgets, workload, () => []).push(budget);
  }
  return budgets;
});

export function budgetsOver(context: Whole, workload: Workload): DisruptionBudget[] {
  const { edits } = context.all;
  if (!edits) return sorted(byWorkload(context).get(workload) ?? []);
  const unedited = budgetsOver(edits.before, workload).filter((budget) => !edits.budgets.has(budget));
  const edited = [...edits.budgets.values()].flat().filter((budget) => coveredBy(context, budget).includes(workload));
  return sorted([...unedited, ...edited]);
}
