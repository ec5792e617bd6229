// Most webhooks cannot tell one workload's pod from another's, but for the namespaces that they select.
import type { Webhook } from "@gatewatch/admission";
import { groupBy, type Workload } from "@gatewatch/snapshot";
import { kept, perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { hasPods } from "../cluster/drained.ts";
import { type Selection, selectionOf } from "../cluster/selection.ts";
import type { PodStep } from "../entries.ts";
import { type Interceptor, isWebhook, namespaceSelectorOf } from "../subject.ts";
import { creationOf, stageOf, takes } from "./pod-life.ts";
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

const cohortsIn = perObject((_cluster, _selection: Selection) => new Map<string, Workload[][]>());

/** The workloads of one stage that it may see at this step, in groups whose pods fare alike. */
export function cohortsOf(
  cluster: Cluster,
  interceptor: Interceptor,
  stage: UpgradeRequest["stage"],
  step: PodStep,
): Workload[][] {
  // A volume's attachment is in no namespace.
  const selection = selectionOf(cluster, step === "attachment" ? {} : namespaceSelectorOf(interceptor));
  const isBlind = isBlindToPods(cluster, interceptor);
  return kept(cohortsIn(cluster, selection), `${stage} ${step} ${isBlind}`, () => {
    const seen = selection.workloads.filter((it) => stageOf(cluster, it, step) === stage && takes(cluster, it, step));
    return isBlind ? alike(seen, selection) : seen.map((workload) => [workload]);
  });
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
    const selection = selectionOf(cluster, webhook.namespaceSelector);
    if (isBlindToPods(cluster, webhook)) return (workload) => standIns(cluster, selection).get(workload);
    const selected = new Set(selection.workloads);
    return (workload) => (selected.has(workload) ? creationOf(cluster, workload) : undefined);
  },
);
