import type { Webhook } from "@gatewatch/admission";
import { groupBy } from "@gatewatch/snapshot";
import { perWhole, type Whole } from "../cluster/cache.ts";
import { replaced } from "../cluster/edits.ts";
import { canGate, needsOf } from "./backend-needs.ts";
import { type Behaviour, behaviourOf } from "./behaviours.ts";
import type { Hit } from "./hits.ts";
import { isNarrower } from "./narrowing.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

/** `webhook` cannot answer until the request of `hit` passes the next webhook in the cycle. */
export interface Wait {
  webhook: Webhook;
  hit: Hit;
}

export interface Cycle {
  /** Starts at the webhook that was asked about. */
  waits: Wait[];
  /** The requests by which that webhook holds up a backend that it waits for in turn. */
  gated: Hit[];
  /** There are too many to list, or for an exclusion to name. */
  cutShort: boolean;
}

/** About 25 backends. */
const MOST_GATED = 100;

/** The Hit, if the request certainly cannot pass while the webhook is down. */
function gate(behaviour: Behaviour, upgrade: UpgradeRequest): Hit | undefined {
  const hit = behaviour(upgrade);
  return hit?.effect === "depends" || hit?.cause === "down" ? hit : undefined;
}

const gatekeepers: (context: Whole) => Map<Behaviour, Webhook[]> = perWhole((context) => {
  const { webhooks, edits } = context.all;
  const able = (webhook: Webhook): boolean => canGate(context, webhook);
  const behaviour = (webhook: Webhook): Behaviour => behaviourOf(context, webhook);
  if (!edits) return groupBy(webhooks.filter(able), behaviour);
  const groups = new Map(gatekeepers(edits.before));
  for (const [was, now] of edits.webhooks) {
    if (able(was)) groups.set(behaviour(was), replaced(groups.get(behaviour(was)) ?? [], new Map([[was, []]])));
    for (const one of now.filter(able)) groups.set(behaviour(one), (groups.get(behaviour(one)) ?? []).concat(one));
  }
  return groups;
});

/** The shortest cycle of waiting that `start` is part of, by breadth-first search. `brief` stops once it is found. */
export function cycleThrough(context: Whole, start: Webhook, brief = false): Cycle | undefined {
  if (!canGate(context, start)) return undefined;
  const own = behaviourOf(context, start);
  const unvisited = new Map(gatekeepers(context));
  /** Each webhook that is waited for, with the wait that leads to it. */
  const visited = new Map<Webhook, Wait | undefined>([[start, undefined]]);
  const pathTo = (last: Wait | undefined): Wait[] => (last ? [...pathTo(visited.get(last.webhook)), last] : []);
  const followed = new Set<UpgradeRequest>();
  const gated: Hit[] = [];
  let waits: Wait[] | undefined;
  for (const webhook of visited.keys()) {
    if (waits && gated.length > MOST_GATED) return { waits, gated, cutShort: true };
    for (const upgrade of needsOf(context, webhook)) {
      if (followed.has(upgrade)) continue;
      followed.add(upgrade);
      const closing = gate(own, upgrade);
      if (closing) gated.push(closing);
      if (closing) waits ??= pathTo({ webhook, hit: closing });
      if (waits && brief) return { waits, gated, cutShort: true };
      for (const [behaviour, alike] of unvisited) {
        const hit = gate(behaviour, upgrade);
        if (!hit) continue;
        unvisited.delete(behaviour);
        for (const next of alike) if (next !== start) visited.set(next, { webhook, hit });
      }
    }
  }
  return waits && { waits, gated, cutShort: false };
}

const cyclesByMember = perWhole((context) => {
  const members = [...gatekeepers(context).values()]
    .flat()
    .flatMap((start) => (cycleThrough(context, start, true)?.waits ?? []).map(({ webhook }) => ({ start, webhook })));
  return groupBy(members, ({ webhook }) => webhook);
});

/** Whether a changed webhook waits for the same backend as it did, and holds up nothing that it did not. */
function addsNoWait(before: Whole, now: Webhook, earlier: Webhook[]): boolean {
  if (!canGate(before, now)) return true;
  const then = earlier.find(({ clientConfig }) => clientConfig === now.clientConfig);
  return then !== undefined && canGate(before, then) && isNarrower(now, then);
}

/** The webhooks whose cycle may differ once `earlier` have become `changed`, or are gone. */
export function waitingOtherwise(before: Whole, earlier: Webhook[], changed: Webhook[]): Webhook[] {
  if (!changed.every((webhook) => addsNoWait(before, webhook, earlier))) return before.all.webhooks;
  return earlier.flatMap((webhook) => cyclesByMember(before).get(webhook) ?? []).map(({ start }) => start);
}
