// Which of the upgrade's requests each webhook and policy is tried with. That never depends on any other one.
import { matchesRules } from "@gatewatch/admission";
import { PRECEDENTS } from "@gatewatch/reference/requests";
import { groupBy } from "@gatewatch/snapshot";
import { perCluster, perKey } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { type Interceptor, type Rules, rulesOf } from "../subject.ts";
import { ownDrainNamespaces } from "./drain-namespaces.ts";
import { behaviourOf, environmentFor, hitsOn, perBehaviour } from "./behaviours.ts";
import { fails, type Hit } from "./hits.ts";
import { drainExamples, laterRequests } from "./later-requests.ts";
import { podHits } from "./pod-hits.ts";
import { startUpRequests } from "./start-up-requests.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

/** The requests that every webhook and policy is tried with. */
export const commonRequests = perCluster((cluster) => [...startUpRequests(cluster), ...laterRequests(cluster)]);

/** Whether the rules alone take the request in. */
function names(cluster: Cluster, { rules, matchPolicy = "Equivalent" }: Rules, upgrade: UpgradeRequest): boolean {
  return matchesRules(rules, matchPolicy, upgrade.request, environmentFor(cluster, upgrade));
}

const commonNamedBy = perKey(JSON.stringify as (rules: Rules) => string, (cluster, rules) =>
  commonRequests(cluster).filter((upgrade) => upgrade.need !== "dispensable" && names(cluster, rules, upgrade)),
);

/** The requests that the upgrade cannot do without and that this one's rules name. */
export function namedBy(cluster: Cluster, interceptor: Interceptor): UpgradeRequest[] {
  const rules = rulesOf(interceptor);
  const common = commonNamedBy(cluster, rules);
  if (!common.some(({ stage }) => stage === "drain" || stage === "user-pods")) return common;
  const own = ownDrainNamespaces(cluster, interceptor).flatMap((namespace) => drainExamples(cluster, namespace));
  return [...common, ...own.filter((upgrade) => names(cluster, rules, upgrade))];
}

function markHabitual(hits: Hit[]): Hit[] {
  const stopping = hits.filter((hit) => hit.upgrade.precedent && fails(hit));
  if (!PRECEDENTS.every(({ to }) => stopping.some(({ upgrade }) => upgrade.precedent === to))) return hits;
  return hits.map((hit) => (stopping.includes(hit) ? { ...hit, habitual: true } : hit));
}

function kindOf({ upgrade: { stage, request }, effect }: Hit): string {
  return [stage, request.operation, request.resource.resource, request.subResource, effect].join();
}

/** The cluster's own pods, with their labels, may fare otherwise than any example. One stands for all that fare alike. */
function beyondExamples(cluster: Cluster, interceptor: Interceptor, examples: Hit[]): Hit[] {
  const own = [...podHits(cluster, interceptor, "drain"), ...podHits(cluster, interceptor, "system-pods")].map(
    ({ hit }) => hit,
  );
  if (own.length === 0) return [];
  const shown = new Set(examples.filter(({ doubtful }) => !doubtful).map(kindOf));
  return [...groupBy(own, kindOf)].flatMap(([kind, alike]) => (shown.has(kind) ? [] : alike.slice(0, 1)));
}

/** Passes every request that the upgrade cannot do without through one webhook or policy. */
export const replay = perBehaviour((cluster, interceptor: Interceptor): Hit[] => {
  const hits = markHabitual(hitsOn(behaviourOf(cluster, interceptor), namedBy(cluster, interceptor)));
  return hits.concat(beyondExamples(cluster, interceptor, hits));
});

export const replayByStage = perBehaviour((cluster, interceptor: Interceptor) =>
  groupBy(replay(cluster, interceptor), ({ upgrade }) => upgrade.stage),
);
