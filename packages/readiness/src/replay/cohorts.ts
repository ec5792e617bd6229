// Most webhooks cannot tell one workload's pod from another's, but for the namespaces that they select.
import type { Webhook } from "@gatewatch/admission";
import { groupBy, type Workload } from "@gatewatch/snapshot";
import { kept, perCluster, perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { hasPods, replayedWorkloads } from "../cluster/drained.ts";
import { type Selection, selectionOf } from "../cluster/selection.ts";
import type { PodStep } from "../entries.ts";
import { type Interceptor, isWebhook, namespaceSelectorOf } from "../subject.ts";
import { creationOf, hasClaims, stageOf, takes } from "./pod-life.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

/** The parts of a request that one step has in common for all workloads of one kind. */
const COMMON = /\brequest\s*\.\s*(userInfo|operation|resource|subResource|kind|dryRun)\b/g;
const ANY_INPUT = /\b(request|object|oldObject|authorizer)\b/;

export const isBlindToPods = perObject((_cluster, interceptor: Interceptor): boolean => {
  if (!isWebhook(interceptor)) return false;
  const { objectSelector, matchConditions = [] } = interceptor;
  const { matchLabels = {}, matchExpressions = [] } = objectSelector;
  const selects = Object.keys(matchLabels).length + matchExpressions.length > 0;
  return !selects && !matchConditions.some(({ expression }) => ANY_INPUT.test(expression.replace(COMMON, "")));
});

function alike(workloads: Workload[], { unsure }: Selection): Workload[][] {
  const keyOf = (workload: Workload): unknown =>
    unsure.has(workload) ? workload : hasPods(workload) ? workload.kind : `idle ${workload.kind}`;
  return [...groupBy(workloads, keyOf).values()];
}

const byStage = perCluster((cluster) => groupBy(replayedWorkloads(cluster), (it) => stageOf(cluster, it, "creation")));

const workloadsIn = perObject((cluster, stage: UpgradeRequest["stage"]): Workload[] =>
  stage === "drain" ? replayedWorkloads(cluster) : (byStage(cluster).get(stage) ?? []),
);

const withVolumes = perCluster((cluster) => replayedWorkloads(cluster).filter(hasClaims));

const cohortsIn = perObject((_cluster, _selection: Selection) => new Map<PodStep, Workload[][]>());

/** The workloads of one stage that it may see at this step, in groups whose pods fare alike. */
export function* cohortsOf(
  cluster: Cluster,
  interceptor: Interceptor,
  stage: UpgradeRequest["stage"],
  step: PodStep,
): Generator<Workload[]> {
  // A volume's attachment is in no namespace.
  const selection =
    step === "attachment"
      ? selectionOf(cluster, {}, withVolumes(cluster))
      : selectionOf(cluster, namespaceSelectorOf(interceptor), workloadsIn(cluster, stage));
  if (!isBlindToPods(cluster, interceptor)) {
    for (const workload of selection.workloads) if (takes(cluster, workload, step)) yield [workload];
    return;
  }
  yield* kept(cohortsIn(cluster, selection), step, () =>
    alike(
      selection.workloads.filter((workload) => takes(cluster, workload, step)),
      selection,
    ),
  );
}

const standIns = perObject((cluster, selection: Selection) => {
  const creations = new Map<Workload, UpgradeRequest>();
  for (const workloads of alike(selection.workloads, selection)) {
    const creation = creationOf(cluster, workloads[0] as Workload);
    for (const workload of workloads) creations.set(workload, creation);
  }
  return creations;
});

/** For each workload, a pod's creation that the webhook takes as it would that workload's own, if it may see any. */
export const creationsSeenBy = perObject(
  (cluster, webhook: Webhook): ((workload: Workload) => UpgradeRequest | undefined) => {
    const selection = selectionOf(cluster, webhook.namespaceSelector, replayedWorkloads(cluster));
    if (isBlindToPods(cluster, webhook)) return (workload) => standIns(cluster, selection).get(workload);
    const selected = new Set(selection.workloads);
    return (workload) => (selected.has(workload) ? creationOf(cluster, workload) : undefined);
  },
);
