import type { EndpointSlice, Pod, Service, ServicePort, ServiceReference, Workload } from "@gatewatch/snapshot";
import { absenceCounts } from "../cluster/absence.ts";
import { perKey } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { inNamespace, named } from "../cluster/objects.ts";
import { selected, serversIn } from "../cluster/workloads.ts";
import { qualified } from "../text.ts";

/** What is known of the way from a Service reference to its containers. */
export interface Route {
  reference: ServiceReference;
  service?: Service;
  /** The Service is known not to exist. */
  missing: boolean;
  port?: ServicePort;
  workloads: Workload[];
  pods: Pod[];
  /** The selector is known to match no pod, now or once every workload has started. */
  selectsNothing: boolean;
  /** The endpoints for `port`, where they are known. */
  endpoints?: { ready: EndpointSlice["endpoints"]; total: number };
}

const POD_SOURCES = ["pods", "deployments", "statefulsets", "daemonsets"];

function endpointsOf(cluster: Cluster, { metadata }: Service, port?: ServicePort): Route["endpoints"] {
  const slices = inNamespace(cluster, "endpointSlices", metadata.namespace).filter(
    (slice) => slice.metadata.labels?.["kubernetes.io/service-name"] === metadata.name,
  );
  if (!absenceCounts(cluster, slices, "endpointslices")) return undefined;

  // A Service port is served by the slices that have a port of its name.
  const forPort = slices.filter(
    ({ ports }) => !port || !ports || ports.some(({ name = "" }) => name === (port.name ?? "")),
  );
  // A dual-stack pod is in two slices.
  const endpoints = new Map(
    forPort.flatMap((slice) => slice.endpoints).map((one) => [one.targetRef?.name ?? one.addresses[0], one]),
  );
  const ready = [...endpoints.values()].filter(({ conditions }) => conditions?.ready !== false);
  return { ready, total: endpoints.size };
}

function follow(cluster: Cluster, reference: ServiceReference): Route {
  const { namespace } = reference;
  const services = inNamespace(cluster, "services", namespace);
  const service = named(cluster, services, reference.name);
  const route: Route = {
    reference,
    service,
    missing: false,
    port: undefined,
    workloads: [],
    pods: [],
    selectsNothing: false,
    endpoints: undefined,
  };
  if (!service) {
    const builtIn = qualified(reference) === "default/kubernetes";
    return { ...route, missing: !builtIn && absenceCounts(cluster, services, "services") };
  }
  if (service.spec.type === "ExternalName") return route;

  const port = service.spec.ports?.find((offered) => offered.port === reference.port);
  const unseen = cluster.snapshot.unseenBackends?.includes(qualified(reference));
  const endpoints = unseen ? undefined : endpointsOf(cluster, service, port);
  const { selector = {} } = service.spec;
  if (Object.keys(selector).length === 0) return { ...route, port, endpoints };

  const allWorkloads = serversIn(cluster, namespace);
  const allPods = inNamespace(cluster, "pods", namespace);
  const workloads = selected(cluster, allWorkloads, selector);
  const pods = selected(cluster, allPods, selector).filter(
    ({ status }) => status?.phase !== "Succeeded" && status?.phase !== "Failed",
  );
  // Its pods may not have been read, but the workloads show whether it would have any.
  const allSeen = unseen
    ? Boolean(cluster.snapshot.wholeTemplates) && allWorkloads.length > 0
    : absenceCounts(cluster, allWorkloads.length > 0 ? allWorkloads : allPods, ...POD_SOURCES);
  const selectsNothing = allSeen && workloads.length + pods.length === 0 && !endpoints?.total;
  return { ...route, port, endpoints, workloads, pods, selectsNothing };
}

export const routeTo = perKey((reference: ServiceReference) => `${qualified(reference)}:${reference.port}`, follow);
