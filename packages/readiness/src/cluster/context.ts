import { type BoundPolicy, listPolicies, listWebhooks, type Webhook } from "@gatewatch/admission";
import { hopsBetween } from "@gatewatch/reference";
import { type DisruptionBudget, groupBy, type Snapshot } from "@gatewatch/snapshot";
import type { Cluster, Replaceable } from "./cluster.ts";

/** What a check is asked to judge: everything, or while a fix is proved, only what that fix can affect. */
export interface Focus {
  webhooks: Webhook[];
  policies: BoundPolicy[];
  budgets: DisruptionBudget[];
  /** Whose workloads and installs to look at. Undefined for all. */
  namespaces?: ReadonlySet<string | undefined>;
  /** Only which findings there are, and how severe, is asked. A check may stop at a subject's first blocker. */
  brief?: boolean;
}

/** Each edited item with what takes its place, which is nothing if it is deleted. */
export type Replacements<T> = Map<T, T[]>;

/** All that a check may look at. */
export interface Context extends Cluster, Focus {
  /** Whatever the focus is, for checks on how these combine. */
  all: Pick<Focus, "webhooks" | "policies" | "budgets"> & {
    objects: Pick<Snapshot, Replaceable>;
    cache: unknown[];
    /** While a fix is tried, what it changes, so that an index of the rest need not be made again. */
    edits?: { before: Context; webhooks: Replacements<Webhook>; budgets: Replacements<DisruptionBudget> };
  };
  focusCache: unknown[];
}

export function createContext(
  snapshot: Snapshot,
  { now, current, target, previous }: Pick<Cluster, "now" | "current" | "target" | "previous">,
): Context {
  const { webhookConfigurations, policies, policyBindings, disruptionBudgets, ...fixed } = snapshot;
  const focus = { webhooks: listWebhooks(snapshot), policies: listPolicies(snapshot), budgets: disruptionBudgets };
  const byName = groupBy(focus.webhooks, ({ type, name }) => `${type}/${name}`);
  return {
    snapshot: fixed,
    mutations: focus.policies.filter(({ policy }) => policy.kind === "MutatingAdmissionPolicy"),
    now,
    current,
    target,
    hops: hopsBetween(current, target),
    previous,
    namesakes: new Set([...byName].flatMap(([key, webhooks]) => (webhooks.length > 1 ? key : []))),
    confinedTo: undefined,
    cache: [],
    ...focus,
    namespaces: undefined,
    brief: false,
    all: { objects: { webhookConfigurations, policies, policyBindings, disruptionBudgets }, cache: [], ...focus },
    focusCache: [],
  };
}

export function focusOn({ webhooks = [], policies = [], budgets = [], namespaces }: Partial<Focus>): Focus {
  return { webhooks, policies, budgets, namespaces };
}

export function focused(context: Context, { webhooks, policies, budgets, namespaces }: Focus, brief = false): Context {
  return { ...context, webhooks, policies, budgets, namespaces, brief, focusCache: [] };
}

export function snapshotOf({ snapshot, all }: Context): Snapshot {
  return { ...snapshot, ...all.objects };
}

export function inFocus({ namespaces }: Focus, namespace: string | undefined): boolean {
  return namespaces?.has(namespace) ?? true;
}
