import type { Webhook } from "@gatewatch/admission";
import { groupBy } from "@gatewatch/snapshot";
import { kept, perWhole, type Whole } from "../cluster/cache.ts";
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

/** Webhooks that behave alike, and may hold up what a backend needs. */
interface Gatekeepers {
  behaviour: Behaviour;
  webhooks: Webhook[];
}

/** With a fix, only those that it edits. */
const gatekeepers = perWhole((context) => {
  const { webhooks, edits } = context.all;
  const able = (edits ? [...edits.webhooks.values()].flat() : webhooks).filter((it) => canGate(context, it));
  const groups = groupBy(able, (webhook) => behaviourOf(context, webhook));
  return {
    all: [...groups].map(([behaviour, alike]): Gatekeepers => ({ behaviour, webhooks: alike })),
    byRequest: new Map<UpgradeRequest, Gatekeepers[]>(),
  };
});

/** With a fix, these still hold the webhooks that it has replaced. */
function gatekeepersOf(context: Whole, upgrade: UpgradeRequest): Gatekeepers[] {
  const { all, byRequest } = gatekeepers(context);
  const own = kept(byRequest, upgrade, () => all.filter(({ behaviour }) => gate(behaviour, upgrade)));
  return context.all.edits ? gatekeepersOf(context.all.edits.before, upgrade).concat(own) : own;
}

/** The shortest cycle of waiting that `start` is part of, by breadth-first search. `brief` stops once it is found. */
export function cycleThrough(context: Whole, start: Webhook, brief = false): Cycle | undefined {
  if (!canGate(context, start)) return undefined;
  const own = behaviourOf(context, start);
  const met = new Set<Gatekeepers>();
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
      for (const alike of gatekeepersOf(context, upgrade)) {
        if (met.has(alike)) continue;
        met.add(alike);
        const wait = { webhook, hit: alike.behaviour(upgrade) as Hit };
        for (const next of alike.webhooks)
          if (next !== start && !context.all.edits?.webhooks.has(next)) visited.set(next, wait);
      }
    }
  }
  return waits && { waits, gated, cutShort: false };
}

const cyclesByMember = perWhole((context) => {
  const members = context.all.webhooks.flatMap((start) =>
    (cycleThrough(context, start, true)?.waits ?? []).map(({ webhook }) => ({ start, webhook })),
  );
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
