// Each backend's pods take a request of their own, which among many backends is mostly spent on what is known already.
import { type EndpointSlice, groupBy, selects, type Service, type Snapshot, type Workload } from "@gatewatch/snapshot";
import { serviceKeyOf } from "../backends.ts";

/** Up to this many backends, the pods of all are read. */
export const FEW_BACKENDS = 20;

function podCount({ kind, status }: Workload): number {
  return (kind === "DaemonSet" ? status?.currentNumberScheduled : status?.replicas) ?? 0;
}

function isAllReady(workload: Workload): boolean {
  const { readyReplicas, numberReady } = workload.status ?? {};
  return (readyReplicas ?? numberReady ?? 0) === podCount(workload);
}

function declares({ spec }: Workload, target: number | string): boolean {
  return spec.template.spec.containers.some(({ ports = [] }) =>
    ports.some(({ name, containerPort }) => target === name || target === containerPort),
  );
}

/** Whether its endpoints are just the pods that its workloads count, all ready, on ports that the templates declare. */
function isAccountedFor({ spec }: Service, slices: EndpointSlice[], neighbours: Workload[]): boolean {
  const workloads = neighbours.filter((it) =>
    selects({ matchLabels: spec.selector }, it.spec.template.metadata?.labels),
  );
  const endpoints = slices.flatMap((slice) => slice.endpoints);
  // A dual-stack pod is in two slices.
  const pods = new Set(endpoints.map(({ targetRef, addresses }) => targetRef?.name ?? addresses[0]));
  return (
    workloads.length > 0 &&
    pods.size === workloads.reduce((sum, workload) => sum + podCount(workload), 0) &&
    workloads.every(isAllReady) &&
    endpoints.every(({ conditions }) => conditions?.ready !== false) &&
    workloads.every((workload) => spec.ports?.every(({ targetPort }) => declares(workload, targetPort)))
  );
}

/** The Services of which only their pods can tell what is behind them, or why it does not answer. */
export function notAccountedFor(services: Service[], { endpointSlices, workloads }: Snapshot): Service[] {
  const slices = groupBy(endpointSlices, serviceKeyOf);
  const neighbours = groupBy(workloads, ({ metadata }) => metadata.namespace);
  return services.filter(
    (service) =>
      !isAccountedFor(
        service,
        slices.get(serviceKeyOf(service)) ?? [],
        neighbours.get(service.metadata.namespace) ?? [],
      ),
  );
}
