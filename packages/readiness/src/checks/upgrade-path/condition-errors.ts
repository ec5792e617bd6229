import { type BoundPolicy, evaluatePolicy, type Match, matchWebhook, type Webhook } from "@gatewatch/admission";
import type { NamedExpression } from "@gatewatch/snapshot";
import { defineCheck, type Observation, type Proposal } from "../../check.ts";
import { isFromFiles } from "../../cluster/absence.ts";
import { perObject } from "../../cluster/cache.ts";
import type { Context } from "../../cluster/context.ts";
import { environmentAt } from "../../cluster/environment.ts";
import { isExemption } from "../../fixes/exclusion.ts";
import { perBehaviour } from "../../replay/behaviours.ts";
import type { Hit } from "../../replay/hits.ts";
import { type OrdinaryRequest, ordinaryRequests } from "../../replay/ordinary-requests.ts";
import { podHits } from "../../replay/pod-hits.ts";
import { replay } from "../../replay/replay.ts";
import { severityOf } from "../../replay/severity.ts";
import { isOnPath } from "../../replay/upgrade-request.ts";
import type { Fix } from "../../report.ts";
import { conditionsOf, type Interceptor, isWebhook } from "../../subject.ts";
import { code } from "../../text.ts";
import { nameOf } from "./obstructions.ts";

/** A webhook's or policy's conditions, and how they take ordinary requests in any namespace. */
interface Conditions {
  path: string;
  conditions: NamedExpression[];
  refuses: boolean;
  matches: (OrdinaryRequest & { match?: Match })[];
}

/** An exclusion only takes errors away, so what does not err without it need not be tried with it. */
const unexcluded = perObject((_cluster, webhook: Webhook): Webhook => {
  const matchConditions = webhook.matchConditions?.filter((condition) => !isExemption(condition));
  return { ...webhook, matchConditions, namespaceSelector: {} };
});

const ordinaryErrors = perBehaviour((cluster, anywhere: Webhook): Conditions["matches"] => {
  const { rules = [], objectSelector, matchConditions } = anywhere;
  const environment = environmentAt(cluster, cluster.current);
  return ordinaryRequests(cluster, rules, objectSelector, matchConditions)
    .map(({ summary, request }) => ({ summary, request, match: matchWebhook(anywhere, request, environment) }))
    .filter(({ match }) => match.outcome === "error");
});

function ofWebhook(context: Context, webhook: Webhook): Conditions {
  const { matchConditions: conditions = [], failurePolicy, index } = webhook;
  const mayErr = ordinaryErrors(context, unexcluded(context, webhook)).length > 0;
  const matches = mayErr ? ordinaryErrors(context, { ...webhook, namespaceSelector: {} }) : [];
  return { path: `/webhooks/${index}`, conditions, refuses: failurePolicy === "Fail", matches };
}

function ofPolicy(context: Context, { policy, bindings }: BoundPolicy): Conditions {
  const { matchConstraints, matchConditions: conditions = [], failurePolicy } = policy.spec;
  const { resourceRules = [], objectSelector = {} } = matchConstraints ?? {};
  const spec = { ...policy.spec, matchConstraints: matchConstraints && { ...matchConstraints, namespaceSelector: {} } };
  const anywhere = { policy: { ...policy, spec }, bindings };
  const environment = environmentAt(context, context.current);
  const matches = ordinaryRequests(context, resourceRules, objectSelector, conditions).map((ordinary) => {
    const results = evaluatePolicy(anywhere, ordinary.request, environment).bindings;
    return { ...ordinary, match: results.find(({ match }) => match.outcome === "error")?.match };
  });
  const enforced = bindings.some(({ spec: { validationActions = ["Deny"] } }) => validationActions.includes("Deny"));
  return { path: "/spec", conditions, refuses: failurePolicy === "Fail" && enforced, matches };
}

function guard({ path, conditions }: Conditions, { condition }: Match): Proposal[] {
  const index = conditions.findIndex(({ name }) => name === condition);
  const expression = conditions[index]?.expression ?? "";
  const optional = /\brequest\.(name|namespace|subResource)\b/g;
  if (!optional.test(expression) || /has\(\s*request\./.test(expression)) return [];
  return [
    {
      title: "Read the missing field as empty",
      description:
        "The API server leaves empty fields out of `request`. The condition keeps its meaning for every request that has them.",
      change: [
        {
          op: "replace",
          path: `${path}/matchConditions/${index}/expression`,
          value: expression.replace(optional, "(has($&) ? $& : '')"),
        },
      ],
    },
  ];
}

const ADVICE: Fix = {
  title: "Test for the field before reading it",
  description:
    "Use `has(object.metadata.labels) && 'key' in object.metadata.labels`, or `object.metadata.?labels['key'].orValue('')`. On a DELETE, `object` is null; on a CREATE, `oldObject` is.",
  commands: [],
  undo: [],
};

function erring({ cause }: Hit): boolean {
  return cause === "condition-error";
}

const erringPods = perBehaviour((cluster, interceptor: Interceptor): Hit[] =>
  podHits(cluster, interceptor, "user-pods")
    .map(({ hit }) => hit)
    .filter(erring),
);

function firstErringPod(context: Context, interceptor: Interceptor): Hit[] {
  if (isWebhook(interceptor)) {
    if (interceptor.failurePolicy !== "Fail" || erringPods(context, unexcluded(context, interceptor)).length === 0)
      return [];
  }
  return erringPods(context, interceptor).slice(0, 1);
}

/** Only files can hold such a condition. A policy's is left to `policy-expression-invalid`. */
function uncompiled(context: Context, interceptor: Interceptor): Observation | undefined {
  const { behaviour, compiler } = environmentAt(context, context.current);
  if (!isWebhook(interceptor) || !behaviour.matchConditions || !isFromFiles(context, interceptor.configuration))
    return undefined;
  for (const { name, expression } of conditionsOf(interceptor)) {
    const compiled = compiler.condition(expression);
    if (compiled.ok) continue;
    return {
      subject: interceptor,
      severity: "warning",
      title: `${nameOf(interceptor)} has a matchCondition that ${context.current} cannot compile.`,
      detail: `The API server will refuse to store its configuration. ${code(name)}: ${compiled.error.message}.`,
    };
  }
  return undefined;
}

function observation(context: Context, interceptor: Interceptor): Observation | undefined {
  const tried = isWebhook(interceptor) ? ofWebhook(context, interceptor) : ofPolicy(context, interceptor);
  const errors = tried.matches.flatMap(({ summary, match }) =>
    match?.outcome === "error" ? [{ summary, match }] : [],
  );
  const refused = [...replay(context, interceptor).filter(erring), ...firstErringPod(context, interceptor)];
  const own = refused.flatMap(({ upgrade: { workload, summary }, match, binding }) =>
    workload && match ? { summary, match: binding?.match ?? match } : [],
  );
  const [first] = [...errors, ...own];
  if (!first) return undefined;
  const blocks = refused.some((hit) => isOnPath(hit.upgrade) && severityOf(hit) === "blocker");
  return {
    subject: interceptor,
    severity: blocks ? "blocker" : tried.refuses ? "warning" : "info",
    title: `A matchCondition of ${nameOf(interceptor)} errors on ordinary requests, which ${tried.refuses ? "are then refused" : "then bypass it"}.`,
    detail: `It errors on ${errors.length > 0 ? "a plain" : "the"} request to ${first.summary}. ${first.match.reason}`,
    evidence: errors.map(({ summary, match }) => ({
      type: "fact" as const,
      summary: `To ${summary}: ${match.reason}`,
    })),
    hits: refused,
    fixes: [...guard(tried, first.match), ADVICE],
  };
}

export const conditionErrors = defineCheck({
  id: "condition-errors",
  group: "Upgrade path",
  phase: "before",
  guide: "match-conditions",
  reads: ["interceptors"],
  sees: "A matchCondition of a webhook or policy errors on a request that its rules match: one of the upgrade's, one for a workload's own pod, or a plain one with no labels or annotations, such as a pod made with `generateName`. In files, a webhook's matchCondition that does not compile.",
  cannotSee: "Errors that depend on the spec of an object other than a pod.",
  run: (context) =>
    [...context.webhooks, ...context.policies]
      .filter((interceptor) => !conditionsOf(interceptor).every(isExemption))
      .flatMap((interceptor) => uncompiled(context, interceptor) ?? observation(context, interceptor) ?? []),
});
