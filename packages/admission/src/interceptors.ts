import {
  groupBy,
  type Policy,
  type PolicyBinding,
  type Snapshot,
  type WebhookConfiguration,
  type WebhookSpec,
  withFields,
} from "@gatewatch/snapshot";

/** One webhook of either kind. */
export interface Webhook extends WebhookSpec {
  type: "mutating" | "validating";
  configuration: WebhookConfiguration;
  /** Its place in the configuration's `webhooks`. */
  index: number;
}

/** A policy with the bindings that put it in force. */
export interface BoundPolicy {
  policy: Policy;
  bindings: PolicyBinding[];
}

function byName<T extends { metadata: { name: string } }>(objects: T[]): T[] {
  return objects.toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
}

export function webhooksOf(configuration: WebhookConfiguration): Webhook[] {
  const type = configuration.kind === "MutatingWebhookConfiguration" ? "mutating" : "validating";
  return (configuration.webhooks ?? []).map((spec, index) => withFields(spec, { type, configuration, index }));
}

/** In the order the API server calls them: mutating before validating, then by configuration name. */
export function listWebhooks({ webhookConfigurations }: Snapshot): Webhook[] {
  const webhooks = byName(webhookConfigurations).flatMap(webhooksOf);
  return [
    ...webhooks.filter(({ type }) => type === "mutating"),
    ...webhooks.filter(({ type }) => type === "validating"),
  ];
}

export function listPolicies({ policies, policyBindings }: Snapshot): BoundPolicy[] {
  const bindings = groupBy(byName(policyBindings), ({ kind, spec }) => `${kind}/${spec.policyName}`);
  return byName(policies).map((policy) => ({
    policy,
    bindings: bindings.get(`${policy.kind}Binding/${policy.metadata.name}`) ?? [],
  }));
}

export function stageOf({ kind }: Policy): Webhook["type"] {
  return kind === "MutatingAdmissionPolicy" ? "mutating" : "validating";
}
