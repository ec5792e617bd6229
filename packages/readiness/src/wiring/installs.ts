import type { Webhook } from "@gatewatch/admission";
import { groupBy, type Service, type ServicePort, type Workload } from "@gatewatch/snapshot";
import { isFiles } from "../cluster/absence.ts";
import { perContext } from "../cluster/cache.ts";
import { type Context, inFocus } from "../cluster/context.ts";
import { inNamespace, objectsInFocus, sorted } from "../cluster/objects.ts";
import { webhooksCalling } from "../cluster/webhooks.ts";
import { serversIn } from "../cluster/workloads.ts";
import { qualified } from "../text.ts";
import { accountExists, accountOf } from "./accounts.ts";
import { intendedWorkload } from "./intended-workload.ts";
import { resembles } from "./near-miss.ts";
import { isWebhookPort } from "./ports.ts";
import { allRegistrars, registrarsIn } from "./registrars.ts";
import { type Route, routeTo } from "./route.ts";

const WEBHOOK_NAME = /hook|admission|injector/;

/** The workloads behind a Service or, where it selects nothing, the one it was written for. */
function workloadsBehind(context: Context, route: Route): Workload[] {
  const intended = route.selectsNothing && intendedWorkload(context, route);
  return intended ? [intended] : route.workloads;
}

export const callers = perContext((context): Webhook[] =>
  context.namespaces ? [...context.namespaces].flatMap((it) => webhooksCalling(context, it)) : context.all.webhooks,
);

function registrarNamespaces(context: Context): (string | undefined)[] {
  const namespaces = new Set(allRegistrars(context).map(({ account }) => account.namespace));
  return [...namespaces].filter((namespace) => inFocus(context, namespace));
}

/** Each workload that answers webhooks, with those webhooks. */
export const backends = perContext((context): Map<Workload, Webhook[]> => {
  const pairs = callers(context).flatMap((webhook) => {
    const { service } = webhook.clientConfig;
    return (service ? routeTo(context, service).workloads : []).map((workload) => ({ workload, webhook }));
  });
  const groups = groupBy(pairs, ({ workload }) => workload);
  return new Map([...groups].map(([workload, group]) => [workload, group.map(({ webhook }) => webhook)]));
});

export function hasInitContainer({ spec }: Workload): boolean {
  return Boolean(spec.template.spec.initContainers?.length);
}

/** Whether it runs as an account with rights on webhook configurations, or would but for a mistake in the account. */
function mayRegister(context: Context, workload: Workload): boolean {
  const { namespace, name } = accountOf(workload);
  const starts = hasInitContainer(workload);
  const servers = serversIn(context, namespace);
  return registrarsIn(context, namespace).some(({ account, writes, dedicated }) => {
    if (account.name === name) return writes || (starts && dedicated);
    if (!writes || servers.some((other) => accountOf(other).name === account.name)) return false;
    const slip = resembles(account.name, name) || accountExists(context, account) === false;
    const stranded = name === "default" || accountExists(context, accountOf(workload)) === false;
    const related = servers.length === 1 || resembles(account.name, workload.metadata.name);
    return (
      (slip || stranded) && (related || (starts && (isFiles(context) || WEBHOOK_NAME.test(workload.metadata.name))))
    );
  });
}

function isTlsPort({ name, port }: ServicePort): boolean {
  return isWebhookPort({ name, containerPort: port });
}

/** A Service that looks like a webhook's although no configuration calls it: one is registered at run time. */
export interface Unregistered {
  service: Service;
  route: Route;
  workloads: Workload[];
  /** False when only its port suggests a webhook. */
  likely: boolean;
}

function asUnregistered(context: Context, service: Service, served: Set<Workload>): Unregistered[] {
  const { namespace = "", name } = service.metadata;
  const { ports = [] } = service.spec;
  const port = ports.find((one) => one.port === 443) ?? ports.find(isTlsPort) ?? ports[0];
  if (!port || /metric/.test(name)) return [];
  const route = routeTo(context, { namespace, name, port: port.port });
  const workloads = workloadsBehind(context, route);
  if (workloads.length === 0 || workloads.some((workload) => served.has(workload))) return [];

  const named = WEBHOOK_NAME.test(name);
  const registers = workloads.some(
    (workload) => (named || isTlsPort(port) || hasInitContainer(workload)) && mayRegister(context, workload),
  );
  // Files without any configuration were handed to us for their Services. A cluster is full of ordinary ones.
  const offered = isFiles(context) && isTlsPort(port) && (named || context.all.webhooks.length === 0);
  if (!registers && !offered) return [];
  return [{ service, route, workloads, likely: registers || named || workloads.some(hasInitContainer) }];
}

export const unregistered = perContext((context): Unregistered[] => {
  const routes = callers(context).flatMap(({ clientConfig: { service } }) =>
    service ? routeTo(context, service) : [],
  );
  const called = new Set(routes.map(({ reference }) => qualified(reference)));
  const served = new Set([...new Set(routes)].flatMap((route) => workloadsBehind(context, route)));
  const services = isFiles(context)
    ? objectsInFocus(context, "services")
    : registrarNamespaces(context).flatMap((namespace) => inNamespace(context, "services", namespace));
  return sorted(services)
    .filter(({ metadata }) => !called.has(qualified(metadata)))
    .flatMap((service) => asUnregistered(context, service, served));
});

/** The workloads that answer, register or maintain webhooks: the only ones whose accounts are any of our business. */
export const installed = perContext((context): Workload[] => {
  const registering = registrarNamespaces(context)
    .flatMap((namespace) => inNamespace(context, "workloads", namespace))
    .filter((workload) => !workload.metadata.ownerReferences?.some(({ kind }) => /^(Deployment|CronJob)$/.test(kind)))
    .filter((workload) => workload.kind !== "CronJob" && mayRegister(context, workload));
  const waiting = unregistered(context).flatMap(({ workloads, likely }) => (likely ? workloads : []));
  return sorted([...new Set([...backends(context).keys(), ...waiting, ...registering])]);
});
