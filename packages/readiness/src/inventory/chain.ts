import type { Webhook } from "@gatewatch/admission";
import { isFiles } from "../cluster/absence.ts";
import type { Context } from "../cluster/context.ts";
import type { Link } from "../entries.ts";
import { capitalise, code, count, list, qualified } from "../text.ts";
import { accountExists, accountOf } from "../wiring/accounts.ts";
import type { Backend } from "../wiring/backend.ts";
import { describeCertificate, lastToExpire, readCaBundle } from "../wiring/ca-bundle.ts";
import { nameOf } from "../wiring/faults.ts";
import { foreignTo, portMiss } from "../wiring/ports.ts";
import type { Route } from "../wiring/route.ts";

type State = [Link["status"], string];

const NOT_FOLLOWED: State = ["unknown", "not reached"];

function unseen(context: Context): State {
  return ["unknown", isFiles(context) ? "not in the files" : "could not be read"];
}

function configurationState(context: Context, { clientConfig }: Webhook, { faults }: Backend): State {
  if (faults["ca-bundle-invalid"]) return ["broken", faults["ca-bundle-invalid"]];
  const { status, certificates } = readCaBundle(context, clientConfig.caBundle);
  const last = lastToExpire(certificates);
  if (last) return [status === "valid" ? "ok" : "weak", describeCertificate(last)];
  if (isFiles(context)) return ["unknown", "no CA yet; one is usually injected at run time"];
  return [clientConfig.url ? "ok" : "weak", "no caBundle, so the API server's own trust store decides"];
}

function serviceState(context: Context, route: Route, { faults }: Backend): State {
  const fault = faults["service-missing"] ?? faults["service-port-mismatch"] ?? faults["service-selects-nothing"];
  if (fault) return ["broken", fault];
  if (!route.service) return unseen(context);
  if (!route.port) return ["unknown", `an alias of ${code(route.service.spec.externalName ?? "")}`];
  return ["ok", `port ${route.port.port} forwards to ${code(route.port.targetPort)}`];
}

function endpointsState(context: Context, { port, endpoints }: Route, { faults }: Backend): State {
  if (faults["no-ready-endpoints"]) return ["broken", "none is ready"];
  if (!endpoints) return port ? unseen(context) : NOT_FOLLOWED;
  return [
    endpoints.ready.length < endpoints.total ? "weak" : "ok",
    `${endpoints.ready.length} of ${endpoints.total} ready`,
  ];
}

function podsState(context: Context, route: Route, { faults }: Backend): State {
  const { service, workloads, pods, endpoints } = route;
  if (faults["target-port-mismatch"]) return ["broken", faults["target-port-mismatch"]];
  if (route.selectsNothing || !service) return NOT_FOLLOWED;
  if (!service.spec.selector) return ["unknown", "the Service has no selector"];
  if (workloads.length + pods.length === 0) return unseen(context);
  if (faults["no-ready-endpoints"])
    return ["broken", pods.length > 0 ? `${count(pods.length, "pod")}, none ready` : "no pod answers"];
  const foreign = foreignTo(route);
  if (foreign.length > 0) return ["weak", `${list(foreign.map(nameOf))} may not serve the webhook`];
  if (portMiss(route)) return ["weak", `the pods may not serve port ${code(route.port?.targetPort ?? "")}`];
  if (!endpoints) return ["ok", "the labels and the port match"];
  return endpoints.ready.length > 1 ? ["ok", count(endpoints.ready.length, "ready pod")] : ["weak", "only 1 ready pod"];
}

function link(step: Link["step"], name: string | undefined, [status, detail]: State): Link {
  return { step, status, ...(name && { name }), detail: `${capitalise(detail)}.` };
}

function accountLink(context: Context, { workloads, pods }: Route): Link {
  const accounts = [...workloads, ...pods].map(accountOf);
  const account = accounts.find((one) => accountExists(context, one) === false) ?? accounts[0];
  if (!account) return link("serviceAccount", undefined, NOT_FOLLOWED);
  const exists = accountExists(context, account);
  const state: State = exists ? ["ok", "exists"] : ["broken", "does not exist, so no new pod can be created"];
  return link("serviceAccount", qualified(account), exists === undefined ? unseen(context) : state);
}

/** Each link from the configuration to the account that the answering pods run as. */
export function chainOf(context: Context, webhook: Webhook, backend: Backend): Link[] {
  const { route, health, reason } = backend;
  const first = link(
    "configuration",
    webhook.configuration.metadata.name,
    configurationState(context, webhook, backend),
  );
  if (!route) {
    const status = ({ healthy: "ok", degraded: "weak", down: "broken", unknown: "unknown" } as const)[health];
    const state: State = first.status === "broken" ? NOT_FOLLOWED : [status, reason];
    return [first, link("url", webhook.clientConfig.url, state)];
  }
  const sources = route.workloads.length > 0 ? route.workloads : route.pods;
  return [
    first,
    link("service", qualified(route.reference), serviceState(context, route, backend)),
    link("endpoints", undefined, endpointsState(context, route, backend)),
    link("pods", list(sources.map(({ metadata }) => metadata.name)), podsState(context, route, backend)),
    accountLink(context, route),
  ];
}
