// The replayed requests with their bodies, for the simulator. A finding's evidence names them by `id`.
import type { Snapshot } from "@gatewatch/snapshot";
import type { Context } from "./cluster/context.ts";
import { replayedWorkloads } from "./cluster/drained.ts";
import { contextOn, type Versions } from "./path.ts";
import { canGate, needsOf } from "./replay/backend-needs.ts";
import { podHits } from "./replay/pod-hits.ts";
import { requestsOf } from "./replay/pod-life.ts";
import { commonRequests, namedBy, replay } from "./replay/replay.ts";
import type { UpgradeRequest } from "./replay/upgrade-request.ts";
import type { Interceptor } from "./subject.ts";
import { qualified } from "./text.ts";

const MOST_PODS = 20;

function triedWith(context: Context, interceptor: Interceptor): UpgradeRequest[] {
  const refused = podHits(context, interceptor, "user-pods")
    .map(({ hit }) => hit)
    .filter(({ effect }) => effect === "refused");
  const hits = [...replay(context, interceptor), ...refused.slice(0, MOST_PODS)];
  return [...namedBy(context, interceptor), ...hits.map(({ upgrade }) => upgrade)];
}

function listed(context: Context): UpgradeRequest[] {
  const { webhooks, policies } = context;
  const requests = [
    ...commonRequests(context),
    ...[...webhooks, ...policies].flatMap((interceptor) => triedWith(context, interceptor)),
    ...webhooks.flatMap((webhook) => (canGate(context, webhook) ? needsOf(context, webhook) : [])),
  ];
  return [...new Set(requests)];
}

/** Every request that is replayed for this upgrade. Of those for workloads' own pods, it has some that are refused. */
export function upgradeRequests(snapshot: Snapshot, versions: Versions = {}): UpgradeRequest[] {
  return listed(contextOn(snapshot, versions));
}

/** One of `upgradeRequests`, or any request for a workload's own pod. */
export function findRequest(snapshot: Snapshot, versions: Versions, id: string): UpgradeRequest | undefined {
  const context = contextOn(snapshot, versions);
  const named = replayedWorkloads(context).filter(({ metadata }) => id.includes(qualified(metadata)));
  const isWanted = (request: UpgradeRequest): boolean => request.id === id;
  return named.flatMap((workload) => requestsOf(context, workload)).find(isWanted) ?? listed(context).find(isWanted);
}
