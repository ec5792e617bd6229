import { compareMinors } from "@gatewatch/reference";
import { PROVIDER_IDENTITIES } from "@gatewatch/reference/requests";
import {
  groupBy,
  type KubeObject,
  type Labels,
  type LabelSelector,
  type NamedExpression,
  type Workload,
} from "@gatewatch/snapshot";
import type { Context } from "../cluster/context.ts";
import { systemNamespaces } from "../cluster/system-workloads.ts";
import type { UpgradeRequest } from "../replay/upgrade-request.ts";
import type { PatchOperation } from "../report.ts";
import { describeSubject, type Interceptor, isWebhook, subjectOf } from "../subject.ts";
import { code, list } from "../text.ts";
import type { Change } from "./change.ts";
import {
  type Exemption,
  exemptionsFor,
  identifyingLabel,
  isFromAnyone,
  isSentBy,
  providerExemption,
} from "./exemptions.ts";

const MOST_CONDITIONS = 64;
export const PLAN_CONDITION = "gatewatch-skip-plan";
const NAME_LABEL = "kubernetes.io/metadata.name";
/** Labels that Kubernetes puts on the objects that it writes for itself. */
const MARKERS = [
  "kubernetes.io/bootstrapping",
  "kube-aggregator.kubernetes.io/automanaged",
  "ipaddress.kubernetes.io/managed-by",
];

interface Exclusion {
  namespaces: string[];
  labels: [key: string, value: string][];
  conditions: Exemption[];
}

function inSystemNamespace(context: Context, { request }: UpgradeRequest): string | undefined {
  return request.namespace && systemNamespaces(context).has(request.namespace) ? request.namespace : undefined;
}

/** By sender where that is safe. Pods and add-ons come from senders that also act for users, so go by namespace. */
function bySender(context: Context, requests: UpgradeRequest[]): Exclusion {
  const shared = requests.filter(({ stage }) => stage === "system-pods" || stage === "addons");
  const namespaces = [...new Set(shared.flatMap((upgrade) => inSystemNamespace(context, upgrade) ?? []))];
  const rest = requests.filter(({ request }) => !namespaces.includes(request.namespace ?? ""));

  const provider = PROVIDER_IDENTITIES[context.snapshot.provider];
  const fromProvider = (upgrade: UpgradeRequest): boolean =>
    !isFromAnyone(upgrade) && [provider?.addonManager, provider?.drainer].includes(upgrade.request.userInfo.username);
  // While its API server starts, a provider writes objects of the same kinds under identities of its own.
  if (!provider || !rest.some((upgrade) => upgrade.stage === "start-up" || fromProvider(upgrade))) {
    return { namespaces, labels: [], conditions: exemptionsFor(rest) };
  }
  const others = rest.filter((upgrade) => isFromAnyone(upgrade) || !isSentBy(provider, upgrade));
  return { namespaces, labels: [], conditions: [providerExemption(provider), ...exemptionsFor(others)] };
}

function markerOf({ stage, request }: UpgradeRequest): [string, string] | undefined {
  if (stage === "backend-pods") return identifyingLabel(request);
  const body = request.object ?? request.oldObject;
  const { labels = {} } = typeof body === "object" ? (body.metadata as { labels?: Labels }) : {};
  return Object.entries(labels).find(([key]) => MARKERS.includes(key));
}

/** Without matchConditions: by namespace, and otherwise by a label that the objects carry. */
function bySelectors(context: Context, requests: UpgradeRequest[]): Exclusion {
  const exclusion: Exclusion = { namespaces: [], labels: [], conditions: [] };
  for (const upgrade of requests) {
    const { namespace } = upgrade.request;
    const ownNamespace = upgrade.stage === "backend-pods" && namespace !== "default" ? namespace : undefined;
    const excluded = inSystemNamespace(context, upgrade) ?? ownNamespace;
    const marker = markerOf(upgrade);
    if (excluded && !exclusion.namespaces.includes(excluded)) exclusion.namespaces.push(excluded);
    else if (!excluded && marker && !exclusion.labels.some((label) => label.join() === marker.join()))
      exclusion.labels.push(marker);
  }
  return exclusion;
}

/** The selector with `key notin (values)` merged into what is there. */
function excluding(selector: LabelSelector, key: string, values: string[]): LabelSelector {
  const { matchExpressions = [] } = selector;
  const index = matchExpressions.findIndex((it) => it.key === key && it.operator === "NotIn");
  const merged = {
    key,
    operator: "NotIn" as const,
    values: [...new Set([...(matchExpressions[index]?.values ?? []), ...values])],
  };
  return {
    ...selector,
    matchExpressions: index < 0 ? [...matchExpressions, merged] : matchExpressions.with(index, merged),
  };
}

const ours = new WeakSet<NamedExpression>();

/** Whether a fix that is being tried added this condition. Those guard every field that they read, and never error. */
export function isExemption(condition: NamedExpression): boolean {
  return ours.has(condition);
}

function withConditions(existing: NamedExpression[], added: Exemption[]): NamedExpression[] {
  const conditions = [...existing];
  for (const { name, expression } of added) {
    let unique = name;
    for (let suffix = 2; conditions.some((condition) => condition.name === unique); suffix++)
      unique = `${name}-${suffix}`;
    const condition = { name: unique, expression };
    conditions.push(condition);
    ours.add(condition);
  }
  return conditions;
}

function toChange(interceptor: Interceptor, { namespaces, labels, conditions }: Exclusion): Change | undefined {
  const webhook = isWebhook(interceptor);
  const object = webhook ? interceptor.configuration : interceptor.policy;
  const base = webhook ? `/webhooks/${interceptor.index}` : "/spec";
  const selectors = webhook ? base : "/spec/matchConstraints";
  const { namespaceSelector = {}, objectSelector = {} } =
    (webhook ? interceptor : interceptor.policy.spec.matchConstraints) ?? {};
  const matchConditions = withConditions(
    (webhook ? interceptor : interceptor.policy.spec).matchConditions ?? [],
    conditions,
  );
  if (matchConditions.length > MOST_CONDITIONS) return undefined;

  const patch: PatchOperation[] = [];
  if (conditions.length > 0) patch.push({ op: "add", path: `${base}/matchConditions`, value: matchConditions });
  if (namespaces.length > 0) {
    patch.push({
      op: "add",
      path: `${selectors}/namespaceSelector`,
      value: excluding(namespaceSelector, NAME_LABEL, namespaces),
    });
  }
  if (labels.length > 0) {
    const value = labels.reduce((selector, [key, label]) => excluding(selector, key, [label]), objectSelector);
    patch.push({ op: "add", path: `${selectors}/objectSelector`, value });
  }
  const covered = [
    ...conditions.map(({ covers }) => covers),
    ...(namespaces.length > 0 ? [`everything in ${list(namespaces.map(code), 8)}`] : []),
    ...labels.map((label) => `objects labelled ${code(label.join("="))}`),
  ];
  if (covered.length === 0) return undefined;
  const dodge = labels.length > 0 ? " Anyone who may write such an object can set that label to get past." : "";
  return {
    title: covered.length === 1 ? `Exclude ${covered[0]}` : "Exclude the upgrade's own requests",
    description: "This can stay in place after the upgrade. Every other request is still checked.",
    givesUp: `It no longer sees ${covered.join("; ")}.${dodge}`,
    edits: [{ object, patch }],
  };
}

function hasConditions({ current }: Context): boolean {
  return compareMinors(current, "1.28") >= 0;
}

/** Ways to let these requests past a webhook or policy that are valid on the current version, narrowest first. */
export function* exclusions(context: Context, interceptor: Interceptor, requests: UpgradeRequest[]): Generator<Change> {
  for (const exclude of hasConditions(context) ? [bySender, bySelectors] : [bySelectors]) {
    const change = toChange(interceptor, exclude(context, requests));
    if (change) yield change;
  }
}

/** A longer list is no longer an exception, and nobody would review it. */
const MOST_EXEMPTED = 50;

/** Lets past all that is in the namespaces of these workloads. */
export function exemption(interceptor: Interceptor, workloads: Workload[]): Change[] {
  const distinct = new Set<string>();
  for (const { metadata } of workloads)
    if (distinct.add(metadata.namespace ?? "default").size > MOST_EXEMPTED) return [];
  const namespaces = [...distinct].sort();
  const change = toChange(interceptor, { namespaces, labels: [], conditions: [] });
  const description = "Other namespaces are still checked. Run the undo once the workloads there would pass.";
  return change ? [{ ...change, title: `Exempt ${list(namespaces.map(code))}`, description }] : [];
}

/** Lets past the writes to these objects, which a plan changes. */
export function objectsExemption(
  context: Context,
  interceptor: Interceptor,
  objects: KubeObject[],
): Change | undefined {
  if (!hasConditions(context)) return undefined;
  const subjects = objects.map(subjectOf);
  const tests = groupBy(subjects, ({ kind, namespace }) => {
    const where = namespace ? ` && request.namespace == ${JSON.stringify(namespace)}` : "";
    return `request.kind.kind == ${JSON.stringify(kind)}${where}`;
  });
  const named = [...tests].map(
    ([test, same]) => `(${test} && request.name in ${JSON.stringify(same.map(({ name }) => name))})`,
  );
  const condition = {
    name: PLAN_CONDITION,
    expression: `!(has(request.name) && (${named.join(" || ")}))`,
    covers: `writes to ${list(subjects, 5, "and", describeSubject)}`,
  };
  const change = toChange(interceptor, { namespaces: [], labels: [], conditions: [condition] });
  return change && { ...change, title: "Let the plan's own changes past", description: undefined };
}
