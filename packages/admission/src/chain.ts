import type { Environment } from "./environment.ts";
import { type BoundPolicy, stageOf, type Webhook } from "./interceptors.ts";
import { matchWebhook } from "./matching.ts";
import { runMutatingPolicies } from "./mutations/chain-step.ts";
import { withCustomDefaults } from "./mutations/custom-resources.ts";
import { mutatingPlugins, quotaPlugin, validatingPlugins } from "./plugins/index.ts";
import { withPodPrepared } from "./plugins/new-pod.ts";
import type { Replaced } from "./plugins/plugin.ts";
import { evaluatePolicy } from "./policies.ts";
import type { AdmissionRequest } from "./request.ts";
import { type ChainStep, forbidden, type PluginRun, type PolicyRun, requestAfter, type WebhookRun } from "./runs.ts";

export interface ChainOptions {
  /** In the server's order, as `listWebhooks` and `listPolicies` give them. */
  webhooks: Webhook[];
  policies: BoundPolicy[];
  isDown?: (webhook: Webhook) => boolean;
  /** The pod replaces an evicted one, whose share of each quota is free again. Give that pod if it may differ. */
  replaces?: Replaced;
}

export interface Chain {
  /** The chain does not stop at a refusal, so that every cause is seen. The first is the server's answer. */
  steps: ChainStep[];
  /** The object as it would be stored, but for what mutating webhooks do to it. */
  object: AdmissionRequest["object"];
  /** The request as the validating stage sees it. */
  validating: AdmissionRequest;
}

function runWebhook(webhook: Webhook, request: AdmissionRequest, environment: Environment, down: boolean): WebhookRun {
  const match = matchWebhook(webhook, request, environment);
  const run: WebhookRun = {
    stage: webhook.type,
    webhook,
    request,
    object: request.object,
    match,
    down,
    outcome: "skips",
  };
  if (match.outcome === "skips") return run;
  if (match.outcome === "unknown") return { ...run, outcome: "unknown" };
  if (match.error === undefined && !down) return { ...run, outcome: "called" };
  if (webhook.failurePolicy !== "Fail") return { ...run, outcome: "fails-open" };
  const message =
    match.error === undefined
      ? `Internal error occurred: failed calling webhook "${webhook.name}"`
      : forbidden(request, match.error);
  return { ...run, outcome: "denies", message };
}

function runValidatingPolicy(policy: BoundPolicy, request: AdmissionRequest, environment: Environment): PolicyRun {
  const result = evaluatePolicy(policy, request, environment);
  const { outcome, message = "" } = result;
  const words = outcome === "denies" ? forbidden(request, message) : outcome === "warns" ? message : undefined;
  return { stage: "validating", policy, request, object: request.object, result, outcome, message: words };
}

/** Every validating webhook's conditions are evaluated before any of them is called, so an error there comes first. */
export function firstDenial(steps: ChainStep[]): ChainStep | undefined {
  const denials = steps.filter(({ outcome }) => outcome === "denies");
  const [first] = denials;
  if (!first || !("webhook" in first) || first.stage === "mutating") return first;
  return denials.find((step) => "webhook" in step && step.match.error !== undefined) ?? first;
}

function requestAfterAll(steps: ChainStep[], request: AdmissionRequest): AdmissionRequest {
  const last = steps.at(-1);
  return last ? requestAfter(last) : request;
}

/** The request as the built-in mutating plugins leave it: a pod gains its token, priority, tolerations and limits. */
export function withPluginDefaults(request: AdmissionRequest, environment: Environment): AdmissionRequest {
  return requestAfterAll(mutatingPlugins(request, environment), request);
}

/** Passes a request through admission in the server's order, each step on the object as the one before left it. */
export function runChain(
  sent: AdmissionRequest,
  environment: Environment,
  { webhooks, policies, isDown, replaces }: ChainOptions,
): Chain {
  const plugins = mutatingPlugins(sent, environment);
  const defaulted = requestAfterAll(plugins, sent);
  let rerun: PluginRun[] = [];
  const mutating = policies.filter(({ policy }) => stageOf(policy) === "mutating");
  const mutations = runMutatingPolicies(mutating, defaulted, environment, (request) => {
    rerun = mutatingPlugins(request, environment, plugins);
    return requestAfterAll(rerun, request);
  });
  const [firstPass, secondPass] = [mutations.filter(({ again }) => !again), mutations.filter(({ again }) => again)];
  const called = (type: Webhook["type"], request: AdmissionRequest): WebhookRun[] =>
    webhooks
      .filter((webhook) => webhook.type === type)
      .map((webhook) => runWebhook(webhook, request, environment, isDown?.(webhook) ?? false));

  const mutatedOnce = requestAfterAll(firstPass, defaulted);
  const again = [...rerun, ...secondPass];
  const mutated = requestAfterAll(again, mutatedOnce);
  const { request } = environment.view(withPodPrepared(mutated, environment), "validating");
  const steps = [
    ...plugins,
    ...firstPass,
    ...called("mutating", mutatedOnce),
    ...again,
    ...validatingPlugins(request, environment, [...plugins, ...rerun]),
    ...policies
      .filter(({ policy }) => stageOf(policy) === "validating")
      .map((policy) => runValidatingPolicy(policy, request, environment)),
    ...called("validating", request),
    ...quotaPlugin(request, environment, replaces),
  ];
  const object = withCustomDefaults(request.object, environment.definitionOf(request.resource));
  return { steps, object, validating: object === request.object ? request : { ...request, object } };
}
