// Which workloads a namespaceSelector takes in.
import type { LabelSelector, Workload } from "@gatewatch/snapshot";
import { perKey } from "./cache.ts";
import type { Cluster } from "./cluster.ts";
import { replayedWorkloads } from "./drained.ts";
import { environmentAt } from "./environment.ts";

export interface Selection {
  /** All but those that it certainly leaves out. */
  workloads: Workload[];
  /** Those of them whose namespace's labels are not known. */
  unsure: ReadonlySet<Workload>;
}

/** Equal selectors get the same Selection. */
export const selectionOf: (cluster: Cluster, selector: LabelSelector) => Selection = perKey(
  JSON.stringify as (selector: LabelSelector) => string,
  (cluster, selector) => {
    const { matchLabels, matchExpressions } = selector;
    const unsure = new Set<Workload>();
    if (!matchLabels && !matchExpressions) return { workloads: replayedWorkloads(cluster), unsure };
    // An exclusion adds an expression, and so has only to narrow what the labels select.
    const wider = selectionOf(cluster, matchExpressions ? { matchLabels } : {});
    const environment = environmentAt(cluster, cluster.hops[0] ?? cluster.target);
    const workloads = wider.workloads.filter((workload) => {
      const answer = environment.selects(selector, workload.metadata.namespace ?? "");
      if (answer === undefined) unsure.add(workload);
      return answer !== false;
    });
    return { workloads, unsure };
  },
);
