// The workloads whose pods an upgrade makes again, and what is known of the pods that they have now.
import { type Pod, selects, type Workload } from "@gatewatch/snapshot";
import { compareText } from "../text.ts";
import { perCluster, perObject } from "./cache.ts";
import type { Cluster } from "./cluster.ts";
import { inNamespace, sorted } from "./objects.ts";
import { podLabels } from "./workloads.ts";

const KINDS = new Set(["Deployment", "StatefulSet", "DaemonSet", "CronJob"]);

export const listedWorkloads = perCluster(({ snapshot, confinedTo }): Workload[] =>
  sorted(
    snapshot.workloads.filter(
      ({ kind, metadata }) =>
        KINDS.has(kind) && !metadata.deletionTimestamp && (confinedTo?.has(metadata.namespace) ?? true),
    ),
  ),
);

/** An older Snapshot of a cluster holds most templates in outline, and a pod made from that would be wrongly refused. */
export function holdsTemplates({ snapshot }: Cluster): boolean {
  return snapshot.wholeTemplates === true || snapshot.source.type === "files";
}

export const replayedWorkloads = perCluster((cluster) => (holdsTemplates(cluster) ? listedWorkloads(cluster) : []));

/** By its controller's count or, where there is none, as in a manifest, by what it asks for. */
export function hasPods({ kind, spec, status }: Workload): boolean {
  if (kind === "CronJob") return Boolean(status?.active?.length);
  if (!status?.observedGeneration) return spec.replicas !== 0;
  return Boolean(kind === "DaemonSet" ? status.currentNumberScheduled : status.replicas);
}

function isRollingOut({ kind, metadata, status }: Workload): boolean {
  if (!status?.observedGeneration) return false;
  const [all = 0, updated = 0] =
    kind === "DaemonSet"
      ? [status.currentNumberScheduled, status.updatedNumberScheduled]
      : [status.replicas, status.updatedReplicas];
  return updated < all || status.observedGeneration < (metadata.generation ?? 0);
}

function isOwnedBy({ metadata }: Pod, { kind, metadata: { name } }: Workload): boolean {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  if (!owner) return true;
  return kind === "Deployment" ? owner.name.replace(/-[^-]+$/, "") === name : owner.name === name;
}

/** The newest pod of the workload that the Snapshot holds, unless it may have been made from an earlier template. */
export const runningPodOf = perObject((cluster, workload: Workload): Pod | undefined => {
  const { selector } = workload.spec;
  if (!selector || isRollingOut(workload)) return undefined;
  return inNamespace(cluster, "pods", workload.metadata.namespace)
    .filter((pod) => selects(selector, podLabels(pod)) && isOwnedBy(pod, workload))
    .sort((a, b) => compareText(b.metadata.creationTimestamp ?? "", a.metadata.creationTimestamp ?? ""))[0];
});

/** The fewest pods that an autoscaler keeps while the workload has any, or undefined if none scales it. */
export function autoscaledMinimum(
  cluster: Cluster,
  { kind, metadata: { namespace, name } }: Workload,
): number | undefined {
  const scales = (target: { kind?: string; name: string }): boolean =>
    (target.kind ?? "Deployment") === kind && target.name === name;
  const own = inNamespace(cluster, "autoscalers", namespace).find(({ spec }) => scales(spec.scaleTargetRef));
  if (own) return own.spec.minReplicas;
  const keda = inNamespace(cluster, "scaledObjects", namespace).find(({ spec }) => scales(spec.scaleTargetRef));
  return keda && Math.max(1, keda.spec.minReplicaCount ?? 0);
}
