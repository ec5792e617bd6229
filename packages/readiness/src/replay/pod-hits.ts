// What one webhook or policy does to the pods of the cluster's own workloads.
import { matchesRules } from "@gatewatch/admission";
import type { Workload } from "@gatewatch/snapshot";
import { kept, perKey, perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { environmentAt } from "../cluster/environment.ts";
import type { PodStep } from "../entries.ts";
import { type Interceptor, type Rules, rulesOf } from "../subject.ts";
import { behaviourOf, perBehaviour } from "./behaviours.ts";
import { cohortsOf } from "./cohorts.ts";
import type { Hit } from "./hits.ts";
import { DRAIN_STEPS, modelOf, POD_STEPS, podRequest } from "./pod-life.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

type Stage = UpgradeRequest["stage"];

const stepsIn = perKey(JSON.stringify as (rules: Rules) => string, (cluster, { rules, matchPolicy = "Equivalent" }) => {
  const environment = environmentAt(cluster, cluster.hops[0] ?? cluster.target);
  return POD_STEPS.filter((step) => matchesRules(rules, matchPolicy, modelOf(step), environment));
});

/** The steps of a pod's life that its rules name. */
export const stepsNamedBy = perObject((cluster, interceptor: Interceptor): PodStep[] =>
  stepsIn(cluster, rulesOf(interceptor)),
);

/** A Hit on the first of some workloads, which stands for all of them. */
export interface PodHit {
  hit: Hit;
  workloads: Workload[];
}

/** Step by step, and only as far as they are asked for. */
export function* eachPodHit(cluster: Cluster, interceptor: Interceptor, stage: Stage): Generator<PodHit> {
  const behaviour = behaviourOf(cluster, interceptor);
  for (const step of stepsNamedBy(cluster, interceptor)) {
    if (DRAIN_STEPS.has(step) !== (stage === "drain")) continue;
    for (const workloads of cohortsOf(cluster, interceptor, stage, step)) {
      const hit = behaviour(podRequest(cluster, workloads[0] as Workload, step) as UpgradeRequest);
      if (hit) yield { hit, workloads };
    }
  }
}

const hitsByStage = perBehaviour(() => new Map<Stage, PodHit[]>());

export function podHits(cluster: Cluster, interceptor: Interceptor, stage: Stage): PodHit[] {
  return kept(hitsByStage(cluster, interceptor), stage, () => [...eachPodHit(cluster, interceptor, stage)]);
}
