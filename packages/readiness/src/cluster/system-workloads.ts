import type { Workload } from "@gatewatch/snapshot";
import { perCluster } from "./cache.ts";
import { sorted } from "./objects.ts";

export type SystemRole = "the CNI" | "cluster DNS" | "kube-proxy" | "konnectivity" | "a node agent";

const CNI_NAMES =
  /^(calico-node|canal|cilium|anetd|netd|aws-node|azure-cn[is]|terway|kube-flannel|flannel|weave-net|kube-router|antrea-agent|kindnet|ovnkube-node|kube-ovn-cni)\b/;

function installsCni({ volumes = [], hostNetwork }: Workload["spec"]["template"]["spec"]): boolean {
  const paths = volumes.map(({ hostPath }) => (hostPath as { path?: string } | undefined)?.path ?? "");
  // A mesh's chained plugin mounts the same folders, but from the pod network.
  return hostNetwork === true && paths.some((path) => /\/cni\/(net\.d|bin)/.test(path));
}

function roleOf({ kind, metadata: { name, namespace }, spec: { template } }: Workload): SystemRole | undefined {
  const app = template.metadata?.labels?.["k8s-app"];
  const named = (pattern: RegExp): boolean => pattern.test(name) || (app !== undefined && pattern.test(app));
  if (kind !== "Deployment" && kind !== "DaemonSet") return undefined;
  if (kind === "DaemonSet" && (named(CNI_NAMES) || installsCni(template.spec))) return "the CNI";
  if (named(/^kube-proxy/)) return "kube-proxy";
  if (named(/^konnectivity-agent$/)) return "konnectivity";
  if (namespace === "kube-system" && named(/^(coredns|kube-dns|node-local-dns)$/)) return "cluster DNS";
  return kind === "DaemonSet" && template.spec.priorityClassName === "system-node-critical"
    ? "a node agent"
    : undefined;
}

/** The cluster's own workloads without which a new node is of no use. */
export const systemWorkloads = perCluster(({ snapshot }) =>
  sorted(snapshot.workloads.filter(roleOf)).map((workload) => ({ workload, role: roleOf(workload) as SystemRole })),
);

export const systemNamespaces = perCluster(
  (cluster) =>
    new Set(
      [
        "kube-system",
        "kube-node-lease",
        ...systemWorkloads(cluster).flatMap(({ workload }) => workload.metadata.namespace ?? []),
      ].filter((namespace) => namespace !== "default"),
    ),
);
