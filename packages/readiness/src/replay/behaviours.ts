// What one webhook or policy does to each request of the upgrade. Those that treat requests alike share the work.
import {
  type AdmissionRequest,
  type BoundPolicy,
  canDeny,
  decidingBindings,
  type Environment,
  evaluatePolicy,
  type Match,
  matchesPolicy,
  matchWebhook,
  type PolicyResult,
  type Webhook,
} from "@gatewatch/admission";
import type { Policy } from "@gatewatch/snapshot";
import { kept, perCluster, perKey, perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { environmentAt } from "../cluster/environment.ts";
import { type Interceptor, isWebhook } from "../subject.ts";
import { backendOf } from "../wiring/backend.ts";
import type { Hit } from "./hits.ts";
import { LATE_KIND_REASON, lateParameterKind } from "./late-parameter-kind.ts";
import { passageOf } from "./passage.ts";
import { withUnknownBody } from "./pod-requests.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

/** Gives no Hit for a request that passes whatever happens. */
export type Behaviour = (upgrade: UpgradeRequest) => Hit | undefined;

export function hitsOn(behaviour: Behaviour, requests: UpgradeRequest[]): Hit[] {
  return requests.map(behaviour).filter((hit) => hit !== undefined);
}

/** The environment of the first API server that gets this request. */
export function environmentFor(cluster: Cluster, { hops }: UpgradeRequest): Environment {
  return environmentAt(cluster, hops[0] ?? cluster.target);
}

/** What is certain of a request whose body is only an example. */
const withoutExample = perObject((_cluster, { request }: UpgradeRequest) => withUnknownBody(request));

function matchOf(cluster: Cluster, webhook: Webhook, upgrade: UpgradeRequest): Match {
  return matchWebhook(webhook, passageOf(cluster, upgrade)[webhook.type], environmentFor(cluster, upgrade));
}

function webhookHit(cluster: Cluster, webhook: Webhook, down: boolean, upgrade: UpgradeRequest): Hit | undefined {
  const match = matchOf(cluster, webhook, upgrade);
  const { outcome } = match;
  if (outcome === "skips") return undefined;
  if (webhook.failurePolicy === "Ignore")
    return outcome === "matches" ? { upgrade, match, effect: "delayed" } : undefined;
  if (outcome === "unknown") return { upgrade, match, effect: "unknown", overBudget: match.overBudget };
  if (outcome === "matches")
    return down ? { upgrade, match, effect: "refused", cause: "down" } : { upgrade, match, effect: "depends" };
  const environment = environmentFor(cluster, upgrade);
  const doubtful =
    upgrade.exampleBody && matchWebhook(webhook, withoutExample(cluster, upgrade), environment).outcome !== "error";
  return { upgrade, match, effect: "refused", cause: "condition-error", doubtful };
}

/** A mutating policy has run already, in its place among the others. Of its two runs, one that refuses decides. */
function mutationResult(cluster: Cluster, bound: BoundPolicy, upgrade: UpgradeRequest): PolicyResult | undefined {
  const { steps } = passageOf(cluster, upgrade);
  const results = steps.flatMap((step) => ("policy" in step && step.policy === bound ? step.result : []));
  return (
    results.find(({ outcome }) => outcome === "denies") ?? results.find(({ overBudget }) => overBudget) ?? results[0]
  );
}

function policyBehaviour(cluster: Cluster, bound: BoundPolicy): Behaviour {
  const mutates = cluster.mutations.includes(bound);
  const deciding = mutates ? () => bound : decidingBindings(bound);
  return remembered((upgrade): Hit | undefined => {
    const environment = environmentFor(cluster, upgrade);
    const evaluate = (request: AdmissionRequest): PolicyResult =>
      evaluatePolicy(deciding(request, environment), request, environment);
    const result = mutates ? mutationResult(cluster, bound, upgrade) : evaluate(passageOf(cluster, upgrade).validating);
    if (!result) return undefined;
    const { outcome, match, message, bindings } = result;
    if (outcome === "unknown") return { upgrade, match, message, effect: "unknown", overBudget: result.overBudget };
    if (outcome !== "denies") {
      // The search for the kind is repeated after 30 s, which is just when the API server gives up on its roles.
      const races = upgrade.stage === "start-up" && match.outcome !== "skips" && lateParameterKind(cluster, bound);
      return races ? { upgrade, match, message: LATE_KIND_REASON, effect: "unknown" } : undefined;
    }
    const doubtful = upgrade.exampleBody && evaluate(withoutExample(cluster, upgrade)).outcome !== "denies";
    const binding = bindings.find(({ denial }) => denial);
    const cause = binding?.match.outcome === "error" ? "condition-error" : "denial";
    return { upgrade, match, message, effect: "refused", cause, doubtful, binding };
  });
}

function remembered<T>(judge: (upgrade: UpgradeRequest) => T): (upgrade: UpgradeRequest) => T {
  const known = new Map<UpgradeRequest, T>();
  return (upgrade) => {
    let value = known.get(upgrade);
    if (value === undefined && !known.has(upgrade)) known.set(upgrade, (value = judge(upgrade)));
    return value as T;
  };
}

/** Whether a policy's constraints and conditions plainly take a request in, or leave it out. Null if neither. */
const filterOf = perKey(
  ({ spec }: Policy) => JSON.stringify([spec.matchConstraints, spec.matchConditions]),
  (cluster, policy) =>
    remembered((upgrade): boolean | null => {
      const outcomeOn = (request: AdmissionRequest): string =>
        matchesPolicy(policy, request, environmentFor(cluster, upgrade)).outcome;
      const outcome = outcomeOn(passageOf(cluster, upgrade).validating);
      if (outcome === "skips") return false;
      const isPlain = !upgrade.exampleBody || outcomeOn(withoutExample(cluster, upgrade)) === "matches";
      return (outcome === "matches" && isPlain) || null;
    }),
);

const unfiltered = perKey(JSON.stringify as (bound: BoundPolicy) => string, policyBehaviour);

/** An exclusion changes only which requests reach a policy, so its validations run once for all that are tried. */
function validatingBehaviour(cluster: Cluster, bound: BoundPolicy): Behaviour {
  if (!canDeny(bound)) return () => undefined;
  const { policy, bindings } = bound;
  const { matchConstraints, matchConditions = [], ...rest } = policy.spec;
  const whole = policyBehaviour(cluster, bound);
  // A condition may read the parameter, and a missing parameter denies before any condition is read.
  if (!matchConstraints || (rest.paramKind && matchConditions.length > 0)) return whole;
  const spec = { ...rest, matchConstraints: { ...matchConstraints, namespaceSelector: {}, objectSelector: {} } };
  const [takes, judge] = [filterOf(cluster, policy), unfiltered(cluster, { policy: { ...policy, spec }, bindings })];
  return (upgrade) => {
    const taken = takes(upgrade);
    return taken === false ? undefined : (taken ? judge : whole)(upgrade);
  };
}

/** Whether a webhook with these rules and namespace labels may be called. No exclusion changes that. */
const reachOf = perKey(
  ({ type, rules, matchPolicy, namespaceSelector }: Webhook) =>
    JSON.stringify([type, rules, matchPolicy, namespaceSelector.matchLabels]),
  (cluster, webhook) => {
    const { matchLabels } = webhook.namespaceSelector;
    const wider = { ...webhook, namespaceSelector: { matchLabels }, objectSelector: {}, matchConditions: [] };
    return remembered((upgrade) => matchOf(cluster, wider, upgrade).outcome !== "skips");
  },
);

const webhookBehaviour = perKey(
  (webhook: Webhook, down: boolean) => {
    const { type, rules, matchPolicy, namespaceSelector, objectSelector, matchConditions, failurePolicy } = webhook;
    const matching = [type, rules, matchPolicy, namespaceSelector, objectSelector, matchConditions];
    return JSON.stringify([matching, failurePolicy, down]);
  },
  (cluster, webhook, down): Behaviour => {
    const [reaches, judge] = [reachOf(cluster, webhook), remembered((it) => webhookHit(cluster, webhook, down, it))];
    return (upgrade) => (reaches(upgrade) ? judge(upgrade) : undefined);
  },
);

/** Webhooks that treat every request alike get the same function. */
export const behaviourOf = perObject((cluster, interceptor: Interceptor): Behaviour => {
  if (!isWebhook(interceptor)) {
    return (cluster.mutations.includes(interceptor) ? policyBehaviour : validatingBehaviour)(cluster, interceptor);
  }
  const down = interceptor.failurePolicy === "Fail" && backendOf(cluster, interceptor).health === "down";
  return webhookBehaviour(cluster, interceptor, down);
});

/** Computes once for all that have the same behaviour, so `compute` may read only what decides that. */
export function perBehaviour<Of extends Interceptor, T>(
  compute: (cluster: Cluster, interceptor: Of) => T,
): (cluster: Cluster, interceptor: Of) => T {
  const tables = perCluster(() => new Map<Behaviour, T>());
  return (cluster, interceptor) =>
    kept(tables(cluster), behaviourOf(cluster, interceptor), () => compute(cluster, interceptor));
}
