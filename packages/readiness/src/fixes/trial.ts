// The cluster as a fix would leave it.
import { type BoundPolicy, listPolicies, type Webhook, webhooksOf } from "@gatewatch/admission";
import {
  createSnapshot,
  type DisruptionBudget,
  groupBy,
  type KubeObject,
  type WebhookConfiguration,
} from "@gatewatch/snapshot";
import { perWhole } from "../cluster/cache.ts";
import { type Context, createContext, type Replacements, snapshotOf } from "../cluster/context.ts";
import { systemNamespaces } from "../cluster/system-workloads.ts";
import { backendNamespace } from "../cluster/webhooks.ts";
import { type Edit, edited } from "./change.ts";

export interface Trial {
  before: Context;
  /** It shares the Cluster of `before`, and every webhook and policy that the edits leave alone, where it can. */
  after: Context;
  replacements: Replacements<KubeObject>;
  /** Of the edited objects, where the Cluster is shared. */
  webhooks: Replacements<Webhook>;
  policies: Replacements<BoundPolicy>;
}

/** A copy of the list with the replacements made, or the list itself if it holds none of the edited items. */
function replaced<T>(items: T[], replacements: Replacements<T>): T[] {
  let list = items;
  for (const [item, next] of replacements) {
    const at = list.indexOf(item);
    if (at >= 0) list = list.slice(0, at).concat(next, list.slice(at + 1));
  }
  return list;
}

/** Collections that hold none of the edited objects are shared. */
function replaceIn<Holder extends object>(holder: Holder, replacements: Replacements<KubeObject>): Holder {
  const copy = { ...holder } as Record<string, unknown>;
  for (const name in copy) if (Array.isArray(copy[name])) copy[name] = replaced(copy[name], replacements);
  return copy as Holder;
}

const webhooksByObject = perWhole(({ all }) => groupBy(all.webhooks, ({ configuration }): KubeObject => configuration));

const policiesByObject = perWhole(
  ({ all }) =>
    new Map(all.policies.flatMap((bound) => [bound.policy, ...bound.bindings].map((it: KubeObject) => [it, bound]))),
);

function editedWebhooks(before: Context, replacements: Replacements<KubeObject>): Replacements<Webhook> {
  return new Map(
    [...replacements].flatMap(([object, next]) =>
      (webhooksByObject(before).get(object) ?? []).map((webhook) => [
        webhook,
        webhook.index === 0 ? (next as WebhookConfiguration[]).flatMap(webhooksOf) : [],
      ]),
    ),
  );
}

function editedPolicies(before: Context, replacements: Replacements<KubeObject>): Replacements<BoundPolicy> {
  const earlier = new Set([...replacements.keys()].flatMap((object) => policiesByObject(before).get(object) ?? []));
  return new Map(
    [...earlier].map((bound) => {
      const objects = replaceIn({ policies: [bound.policy], policyBindings: bound.bindings }, replacements);
      return [bound, listPolicies(createSnapshot(objects))];
    }),
  );
}

function leavesClusterAlone({ object: { kind } }: Edit): boolean {
  return /WebhookConfiguration$|^ValidatingAdmissionPolicy|^PodDisruptionBudget$/.test(kind);
}

/** The edits' namespaces, unless what runs there serves other namespaces too. */
function confinement(after: Context, edits: Edit[]): Context["confinedTo"] {
  const namespaces = new Set(
    edits.map(({ object: { kind, metadata } }) => (kind === "Namespace" ? metadata.name : metadata.namespace)),
  );
  const called = after.all.webhooks.flatMap((webhook) => backendNamespace(webhook) ?? []);
  const ofAccess = edits.some(({ object }) => object.kind.includes("Role"));
  const serves = [undefined, ...systemNamespaces(after), ...called].some((namespace) => namespaces.has(namespace));
  return ofAccess || serves ? undefined : namespaces;
}

export function tryEdits(before: Context, edits: Edit[]): Trial {
  const replacements = new Map(edits.map((edit) => [edit.object, [edited(edit) ?? []].flat()]));
  if (!edits.every(leavesClusterAlone)) {
    const context = createContext(replaceIn(snapshotOf(before), replacements), before);
    const confinedTo = confinement(context, edits);
    const after = { ...context, confinedTo, namespaces: confinedTo };
    return { before, after, replacements, webhooks: new Map(), policies: new Map() };
  }
  const [webhooks, policies] = [editedWebhooks(before, replacements), editedPolicies(before, replacements)];
  const objects = replaceIn(before.all.objects, replacements);
  const focus = {
    webhooks: replaced(before.all.webhooks, webhooks),
    policies: replaced(before.all.policies, policies),
    budgets: objects.disruptionBudgets,
  };
  const budgets = new Map([...replacements].filter(([{ kind }]) => kind === "PodDisruptionBudget"));
  const all = {
    objects,
    cache: [],
    edits: { before, webhooks, budgets: budgets as Replacements<DisruptionBudget> },
    ...focus,
  };
  return { before, after: { ...before, ...focus, all, focusCache: [] }, replacements, webhooks, policies };
}
