// Which workloads a namespaceSelector takes in.
import type { LabelSelector, Workload } from "@gatewatch/snapshot";
import { kept, perObject } from "./cache.ts";
import type { Cluster } from "./cluster.ts";
import { environmentAt } from "./environment.ts";

export interface Selection {
  /** All but those that it certainly leaves out. */
  workloads: Workload[];
  /** Those of them whose namespace's labels are not known. */
  unsure: ReadonlySet<Workload>;
}

const selections = perObject((_cluster, _among: Workload[]) => new Map<string, Selection>());

/** Equal selectors get the same Selection. */
export function selectionOf(cluster: Cluster, selector: LabelSelector, among: Workload[]): Selection {
  return kept(selections(cluster, among), JSON.stringify(selector), () => {
    const { matchLabels, matchExpressions } = selector;
    const unsure = new Set<Workload>();
    if (!matchLabels && !matchExpressions) return { workloads: among, unsure };
    // An exclusion adds an expression, and so has only to narrow what the labels select.
    const wider = matchExpressions ? selectionOf(cluster, { matchLabels }, among).workloads : among;
    const environment = environmentAt(cluster, cluster.hops[0] ?? cluster.target);
    // A namespace's workloads follow one another.
    let last: { namespace?: string; answer?: boolean } = {};
    const workloads = wider.filter((workload) => {
      const { namespace = "" } = workload.metadata;
      if (namespace !== last.namespace) last = { namespace, answer: environment.selects(selector, namespace) };
      if (last.answer === undefined) unsure.add(workload);
      return last.answer !== false;
    });
    return { workloads, unsure };
  });
}
