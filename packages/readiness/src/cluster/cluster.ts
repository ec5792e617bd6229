import type { BoundPolicy } from "@gatewatch/admission";
import type { Minor } from "@gatewatch/reference";
import type { Metrics, Snapshot, WebhookConfiguration } from "@gatewatch/snapshot";

/** Where workarounds are looked for, besides the webhook configurations. */
export const REMEMBERED = [
  "policies",
  "policyBindings",
  "namespaces",
  "disruptionBudgets",
  "resourceQuotas",
  "limitRanges",
] as const;

/** Objects as an earlier scan of the same cluster found them. It may hold only some. */
export interface PastScan extends Partial<Pick<Snapshot, (typeof REMEMBERED)[number]>> {
  takenAt: string;
  serverVersion?: string;
  webhookConfigurations: WebhookConfiguration[];
  /** Its webhook counters, from which those of a later scan tell what has happened since. */
  metrics?: Metrics;
}

/** The collections that most fixes change. They are in a Context's `all`. */
export type Replaceable = "webhookConfigurations" | "policies" | "policyBindings" | "disruptionBudgets";

/** What stays as it is while fixes to webhooks, validating policies and budgets are tried. */
export interface Cluster {
  snapshot: Omit<Snapshot, Replaceable>;
  /** Mutating policies shape the requests that everything else sees, so a change to one makes another Cluster. */
  mutations: BoundPolicy[];
  now: Date;
  current: Minor;
  target: Minor;
  hops: Minor[];
  /** Oldest first. */
  previous: PastScan[];
  /** While a fix within some namespaces is proved, the workloads of others are not replayed. */
  confinedTo?: ReadonlySet<string | undefined>;
  /** As `type/name`, the webhooks that shared their name, and so their counters, when the scan was made. */
  namesakes: ReadonlySet<string>;
  /** See cache.ts. */
  cache: unknown[];
}
