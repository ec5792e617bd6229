import type { Webhook } from "@gatewatch/admission";
import type { Observation } from "../../check.ts";
import type { Context } from "../../cluster/context.ts";
import type { Hit } from "../../replay/hits.ts";
import { deadlineOf, type Queue, queueOf } from "../../replay/queues.ts";
import { replay } from "../../replay/replay.ts";
import { code, list } from "../../text.ts";
import { hopsOf } from "./ranking.ts";

export type Slowdown = Omit<Observation, "title"> & { subject: Webhook };

/** Says how `webhook` and the others in the queue hold a request until its deadline. */
export function slowdown(webhook: Webhook, queue: Queue, summary: string): Slowdown {
  const others = queue.othersWith(webhook);
  const effect =
    others.length > 0
      ? `. Together with ${list(others, 3, "and", ({ name }) => code(name))}, it holds the request to ${summary} for ${queue.secondsWith(webhook)} s.`
      : `, and the request to ${summary} waits for that.`;
  return {
    subject: webhook,
    severity: queue.partOf(webhook) === "minor" ? "info" : "warning",
    detail: `It fails open, but only after its ${webhook.timeoutSeconds} s timeout${effect}`,
    remedies: true,
  };
}

/** Each fail-open webhook whose hanging would hold a request until its deadline, where that is `deadline`. */
export function* slowdowns(context: Context, deadline: number): Generator<Slowdown> {
  for (const webhook of context.webhooks) {
    if (webhook.failurePolicy === "Fail") continue;
    const isSlowed = ({ upgrade }: Hit): boolean =>
      deadlineOf(upgrade) === deadline && queueOf(context, upgrade).partOf(webhook) !== "none";
    const hits = replay(context, webhook);
    const slowed = context.brief ? [hits.find(isSlowed) ?? []].flat() : hits.filter(isSlowed);
    const first = slowed[0]?.upgrade;
    if (!first) continue;
    yield {
      ...slowdown(webhook, queueOf(context, first), first.summary),
      hops: hopsOf(context, slowed),
      hits: slowed,
      requests: slowed.map(({ upgrade }) => upgrade),
    };
  }
}
