// How long each request waits when all the fail-open webhooks that it calls hang.
import type { Webhook } from "@gatewatch/admission";
import { groupBy } from "@gatewatch/snapshot";
import { kept, perWhole, perObject, type Whole } from "../cluster/cache.ts";
import { type Behaviour, behaviourOf, perBehaviour } from "./behaviours.ts";
import type { Hit } from "./hits.ts";
import { type OrdinaryRequest, ordinaryRequests } from "./ordinary-requests.ts";
import { replay } from "./replay.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

/** Measured: kube-controller-manager gives up a lease renewal, and exits, at this delay. */
export const LEASE_DEADLINE_SECONDS = 5;
/** Measured: the API server fails a write at this delay. */
export const REQUEST_DEADLINE_SECONDS = 34;

/**
 * The fail-open webhooks that one request calls: mutating ones run in turn, and validating ones together. One that
 * overruns the deadline by itself is not counted, so that it takes no others with it.
 */
export class Queue {
  readonly #mutatingSeconds: number = 0;
  readonly #longestMutating: number = 0;
  readonly #slowestValidating?: Webhook;
  #alike?: Webhook[][];

  constructor(
    readonly called: Webhook[],
    readonly deadline: number,
  ) {
    for (const webhook of called) {
      const { type, timeoutSeconds } = webhook;
      if (timeoutSeconds >= deadline) continue;
      if (type === "mutating") {
        this.#mutatingSeconds += timeoutSeconds;
        this.#longestMutating = Math.max(this.#longestMutating, timeoutSeconds);
      } else if (timeoutSeconds > (this.#slowestValidating?.timeoutSeconds ?? 0)) this.#slowestValidating = webhook;
    }
  }

  /** How long the request waits on account of a webhook that it calls, were that to fail open after `seconds`. */
  secondsWith({ type, failurePolicy, timeoutSeconds }: Webhook, seconds = timeoutSeconds): number {
    if (seconds >= this.deadline) return seconds;
    if (type === "validating") return this.#mutatingSeconds + seconds;
    const counted = failurePolicy === "Ignore" && timeoutSeconds < this.deadline ? timeoutSeconds : 0;
    return this.#mutatingSeconds - counted + seconds + (this.#slowestValidating?.timeoutSeconds ?? 0);
  }

  /** The other webhooks whose timeouts are in `secondsWith`. */
  othersWith(webhook: Webhook): Webhook[] {
    if (webhook.timeoutSeconds >= this.deadline) return [];
    const others = this.called.filter(
      (other) => other !== webhook && other.type === "mutating" && other.timeoutSeconds < this.deadline,
    );
    return webhook.type === "mutating" && this.#slowestValidating ? [...others, this.#slowestValidating] : others;
  }

  /** Its part in an overrun. Beside a far longer timeout it is `minor`: not the one that an operator would change. */
  partOf(webhook: Webhook): "none" | "minor" | "major" {
    if (this.secondsWith(webhook) < this.deadline) return "none";
    const validating = webhook.type === "mutating" ? this.#slowestValidating?.timeoutSeconds : 0;
    return Math.max(this.#longestMutating, validating ?? 0) > 4 * webhook.timeoutSeconds ? "minor" : "major";
  }

  /** Those whose part would be another in that Queue. */
  otherwiseIn(other: Queue): Webhook[] {
    this.#alike ??= [...groupBy(this.called, ({ type, timeoutSeconds }) => `${type} ${timeoutSeconds}`).values()];
    return this.#alike.filter(([first]) => first && this.partOf(first) !== other.partOf(first)).flat();
  }
}

export function deadlineOf({ stage }: UpgradeRequest): number {
  return stage === "leader-election" ? LEASE_DEADLINE_SECONDS : REQUEST_DEADLINE_SECONDS;
}

function failsOpen({ failurePolicy }: Webhook): boolean {
  return failurePolicy === "Ignore";
}

const queues = perWhole((context) => {
  const { webhooks, edits } = context.all;
  // With a fix, each Queue is the one before it, but for the edited webhooks.
  const candidates = (edits ? [...edits.webhooks.values()].flat() : webhooks).filter(failsOpen);
  return {
    candidates,
    behaviours: [...new Set(candidates.map((webhook) => behaviourOf(context, webhook)))],
    byRequest: new Map<UpgradeRequest, Queue>(),
    byCalled: new Map<Queue | number, Map<string, Queue>>(),
  };
});

/** Requests that call the same webhooks, and have the same deadline, share a Queue. */
export function queueOf(context: Whole, upgrade: UpgradeRequest): Queue {
  const { candidates, behaviours, byRequest, byCalled } = queues(context);
  const known = byRequest.get(upgrade);
  if (known) return known;
  const { edits } = context.all;
  const earlier = edits && queueOf(edits.before, upgrade);
  const deadline = deadlineOf(upgrade);
  const key = behaviours.reduce((calls, behaviour) => calls + (behaviour(upgrade) ? "y" : "n"), "");
  const queue = kept(
    kept(byCalled, earlier ?? deadline, () => new Map<string, Queue>()),
    key,
    () => {
      const unedited = earlier?.called.filter((webhook) => !edits?.webhooks.has(webhook)) ?? [];
      return new Queue(
        unedited.concat(candidates.filter((webhook) => behaviourOf(context, webhook)(upgrade))),
        deadline,
      );
    },
  );
  byRequest.set(upgrade, queue);
  return queue;
}

const asUpgrade = perObject(({ current }, { request, summary }: OrdinaryRequest): UpgradeRequest => ({
  id: "ordinary",
  summary,
  stage: "user-pods",
  phase: "before",
  basis: "modelled",
  hops: [current],
  request,
  need: "occasional",
}));

/** For a webhook that no request of the upgrade calls, the plain requests for what its rules name that do. */
export const offPathCalls = perBehaviour((cluster, webhook: Webhook): UpgradeRequest[] => {
  if (replay(cluster, webhook).length > 0) return [];
  return ordinaryRequests(cluster, webhook.rules ?? [], webhook.objectSelector)
    .map((ordinary) => asUpgrade(cluster, ordinary))
    .filter(behaviourOf(cluster, webhook));
});

const queuesMet = perWhole(() => new Map<Hit[], Queue[]>());

/** Whether a webhook could fail open with this timeout and hold no request of the upgrade until its deadline. */
export function fitsDeadlines(context: Whole, webhook: Webhook, seconds: number): boolean {
  const hits = replay(context, webhook);
  const met = kept(queuesMet(context), hits, () => [...new Set(hits.map(({ upgrade }) => queueOf(context, upgrade)))]);
  return met.every((queue) => queue.secondsWith(webhook, seconds) < queue.deadline);
}

/** Every request by which some fail-open webhook is judged, and of these, the ones that call each behaviour. */
const judged = perWhole((context) => {
  const requests = context.all.webhooks
    .filter(failsOpen)
    .flatMap((webhook) => [
      ...replay(context, webhook).map(({ upgrade }) => upgrade),
      ...offPathCalls(context, webhook),
    ]);
  return { requests: [...new Set(requests)], calling: new Map<Behaviour, UpgradeRequest[]>() };
});

/** The webhooks whose part in some overrun differs once others have changed. `versions` are those, old and new. */
export function slowedOtherwise(before: Whole, after: Whole, versions: Webhook[]): Webhook[] {
  const { requests, calling } = judged(before);
  const compared = new Map<Queue, Queue>();
  for (const behaviour of new Set(versions.filter(failsOpen).map((webhook) => behaviourOf(before, webhook)))) {
    for (const upgrade of kept(calling, behaviour, () => requests.filter(behaviour))) {
      compared.set(queueOf(after, upgrade), queueOf(before, upgrade));
    }
  }
  return [...compared].flatMap(([now, then]) => then.otherwiseIn(now));
}
