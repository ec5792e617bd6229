import type { Webhook } from "@gatewatch/admission";
import { type KubeObject, type Pod, type Service, withFields, type Workload } from "@gatewatch/snapshot";
import { isFiles } from "../cluster/absence.ts";
import { perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Health } from "../entries.ts";
import { count, list, qualified } from "../text.ts";
import { type Calls, callsOf, sharesFailures } from "./calls.ts";
import { caBundleFault, type Faults, nameOf, routeFaults, serviceName } from "./faults.ts";
import { foreignTo, portMiss } from "./ports.ts";
import { type Route, routeTo } from "./route.ts";

/** What answers a webhook's calls. */
export interface Backend {
  health: Health;
  /** Why, as a clause that can follow "because": "Service `guard/guard` does not exist". */
  reason: string;
  service?: Service;
  /** What the Service selects. */
  workloads: Workload[];
  pods: Pod[];
  /** Absent for a webhook that is called by URL. */
  route?: Route;
  faults: Faults;
  calls?: Calls;
}

/** An admission webhook, or anything else that the API server calls through a `clientConfig`. */
type Callee = Pick<Webhook, "clientConfig"> & Partial<Pick<Webhook, "name" | "type">> & { configuration?: KubeObject };

type Condition = Pick<Backend, "health" | "reason">;

function fromCalls({ outcome, recent, summary }: Calls): Condition {
  if (outcome === "few-failed" && !recent) return { health: "unknown", reason: summary };
  return {
    health: outcome === "answered" ? "healthy" : outcome === "all-failed" ? "down" : "degraded",
    reason: summary,
  };
}

function unknown(reason: string, calls: Calls | undefined): Condition {
  return calls ? fromCalls(calls) : { health: "unknown", reason };
}

function fromRoute(cluster: Cluster, route: Route, webhook: Callee, calls: Calls | undefined): Condition {
  const { service, endpoints } = route;
  const name = serviceName(route);
  if (!service) return unknown(`${name} ${isFiles(cluster) ? "is not in the files" : "could not be read"}`, calls);
  if (service.spec.type === "ExternalName") return unknown(`${name} points outside the cluster`, calls);
  if (!endpoints) {
    return unknown(
      isFiles(cluster) || cluster.snapshot.unseenBackends?.includes(qualified(route.reference))
        ? "files do not show whether pods are ready"
        : "its endpoints could not be read",
      calls,
    );
  }

  const ready = `${name} has ${count(endpoints.ready.length, "ready endpoint")}`;
  // The counters reach back to when the endpoints were not ready, so they cannot show that it is down now.
  if (calls && calls.outcome !== "answered") {
    const { health } = fromCalls(calls);
    return { health: health === "down" ? "degraded" : health, reason: `${ready}, yet ${calls.summary}` };
  }
  if (calls) return { health: "healthy", reason: ready };
  const foreign = typeof route.port?.targetPort === "number" ? foreignTo(route) : [];
  if (foreign.length > 0) return { health: "degraded", reason: `${name} also selects ${list(foreign.map(nameOf))}` };
  if (service.spec.clusterIP === "None") {
    return { health: "unknown", reason: `${name} is headless, which takes \`--enable-aggregator-routing\` to call` };
  }
  if (portMiss(route)) return { health: "unknown", reason: `${ready}, but may forward to the wrong port` };
  if (!webhook.clientConfig.caBundle)
    return { health: "unknown", reason: `${ready}, but no caBundle vouches for them` };
  if (sharesFailures(cluster, webhook)) {
    return {
      health: "unknown",
      reason: `${ready}, but calls have failed under its name, which another configuration uses too`,
    };
  }
  return { health: "healthy", reason: ready };
}

export const backendOf = perObject((cluster, webhook: Callee): Backend => {
  const { clientConfig, configuration } = webhook;
  const route = clientConfig.service && routeTo(cluster, clientConfig.service);
  const calls = callsOf(cluster, webhook);
  const onRoute = route ? routeFaults(cluster, route) : {};
  // Calls that fail before they reach a server say nothing of the caBundle.
  const explained = calls?.outcome === "all-failed" && Object.values(onRoute).some(Boolean);
  const invalid = caBundleFault(cluster, clientConfig, configuration, explained ? undefined : calls);
  const faults: Faults = withFields(onRoute, { "ca-bundle-invalid": invalid });

  const fault = Object.values(faults).find(Boolean);
  const { health, reason }: Condition = fault
    ? { health: "down", reason: fault }
    : route
      ? fromRoute(cluster, route, webhook, calls)
      : unknown("it is called by URL, and no metrics count its calls alone", calls);
  const { service, workloads = [], pods = [] } = route ?? {};
  return { health, reason, service, workloads, pods, route, faults, calls };
});
