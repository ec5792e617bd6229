// What the model shows to refuse, or perhaps to refuse, the pods that replace a workload's evicted ones.
import {
  type Doubt,
  isPlainPod,
  type PluginName,
  type PluginRun,
  type Refusal,
  type Webhook,
} from "@gatewatch/admission";
import type { Minor } from "@gatewatch/reference";
import type { KubeObject, Workload } from "@gatewatch/snapshot";
import { perCluster } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { hasPods, replayedWorkloads } from "../cluster/drained.ts";
import { environmentAt } from "../cluster/environment.ts";
import type { Severity } from "../entries.ts";
import { behaviourOf, hitsOn } from "../replay/behaviours.ts";
import { type Hit, wordsOf } from "../replay/hits.ts";
import { passageAt, passageOf } from "../replay/passage.ts";
import { eachPodHit, stepsNamedBy } from "../replay/pod-hits.ts";
import { creationAsRunning, creationOf } from "../replay/pod-life.ts";
import type { UpgradeRequest } from "../replay/upgrade-request.ts";
import { type Interceptor, isWebhook } from "../subject.ts";
import { backendOf } from "../wiring/backend.ts";

/** A refusal that only a dry run showed, as when a webhook adds something that a built-in plugin refuses. */
export interface Unexplained {
  cause: "dry-run";
  reason: string;
  object: KubeObject;
}

export type Setback = {
  workload: Workload;
  /** That workload first, and then those whose pods fare the same. */
  workloads: Workload[];
  upgrade: UpgradeRequest;
  hops: Minor[];
  /** It comes after the mutating webhooks, and turns on what the pod holds. */
  mendable: boolean;
  /** It is about a pod like the one that runs now, and not about the template's. */
  asRunning?: boolean;
  /** What sees the pod first, where nothing shows what that does to it. */
  mutators?: Interceptor[];
  /** A dry run showed it. `suspected`: that may turn on who sent the request. */
  asked?: "certain" | "suspected";
} & ({ refusal: Refusal | Unexplained; plugin?: PluginName } | { interceptor: Interceptor; hit: Hit });

/** In the server's words, where it has any. */
export function messageOf(setback: Setback): string {
  return "refusal" in setback ? setback.refusal.reason : wordsOf(setback.interceptor, setback.hit);
}

export function isUnknown(setback: Setback): boolean {
  return "hit" in setback && setback.hit.effect === "unknown";
}

export function isDoubtful({ mutators, asked }: Setback): boolean {
  return mutators !== undefined || asked === "suspected";
}

export function severityOf(setback: Setback): Severity {
  if ("hit" in setback && setback.hit.overBudget) return "warning";
  // A policy needs no backend. When its verdict is unknown, a denial is merely possible.
  if (isUnknown(setback)) return "info";
  return isDoubtful(setback) || !hasPods(setback.workload) ? "warning" : "blocker";
}

/** Whether Pod Security admits the pod today, so that the upgrade alone strands it. */
export function isNewStandard(cluster: Cluster, setback: Setback): boolean {
  if (!("refusal" in setback) || setback.refusal.cause !== "pod-security") return false;
  const { steps } = passageAt(cluster, setback.upgrade.request, cluster.current);
  return !steps.some((step) => "plugin" in step && step.plugin === "PodSecurity" && step.outcome === "denies");
}

const runningCreations = perCluster((cluster) =>
  replayedWorkloads(cluster).flatMap((workload) => creationAsRunning(cluster, workload) ?? []),
);

function pluginRuns(cluster: Cluster, upgrade: UpgradeRequest, hop: Minor): PluginRun[] {
  const { steps } = hop === cluster.hops[0] ? passageOf(cluster, upgrade) : passageAt(cluster, upgrade.request, hop);
  return steps.filter((step) => "plugin" in step);
}

/** Pod Security's standards change, so each hop's API server is asked. */
function byPlugins(cluster: Cluster, upgrade: UpgradeRequest, asRunning: boolean): Setback[] {
  const found = new Map<string, Setback>();
  for (const hop of cluster.hops) {
    for (const { plugin, stage, refusals } of pluginRuns(cluster, upgrade, hop)) {
      for (const refusal of refusals) {
        const key = `${plugin} ${refusal.cause} ${"object" in refusal ? refusal.object?.metadata.name : ""}`;
        const hops = [...(found.get(key)?.hops ?? []), hop];
        const workload = upgrade.workload as Workload;
        found.set(key, {
          workload,
          workloads: [workload],
          upgrade,
          hops,
          plugin,
          refusal,
          asRunning,
          mendable: stage !== "mutating",
        });
      }
    }
  }
  return [...found.values()];
}

/** The workloads whose pods a built-in plugin may refuse. A mutating policy may give any pod a reason. */
const judgedByPlugins = perCluster((cluster): Set<Workload> => {
  const environment = environmentAt(cluster, cluster.target);
  const isPlain = ({ spec, metadata }: Workload): boolean =>
    cluster.mutations.length === 0 && isPlainPod(spec.template, metadata.namespace ?? "", environment);
  return new Set(replayedWorkloads(cluster).filter((workload) => !isPlain(workload)));
});

export const pluginSetbacks = perCluster((cluster) =>
  [...judgedByPlugins(cluster)].flatMap((workload) => byPlugins(cluster, creationOf(cluster, workload), false)),
);

export const pluginSetbacksAsRunning = perCluster((cluster) =>
  runningCreations(cluster).flatMap((upgrade) => byPlugins(cluster, upgrade, true)),
);

export function refusalsOf(cluster: Cluster, workload: Workload): Refusal[] {
  return pluginRuns(cluster, creationOf(cluster, workload), cluster.target).flatMap(({ refusals }) => refusals);
}

/** Why a built-in plugin's answer to this workload's pod is not known. */
export function doubtsOn(cluster: Cluster, workload: Workload): Doubt[] {
  if (!judgedByPlugins(cluster).has(workload)) return [];
  return passageOf(cluster, creationOf(cluster, workload)).steps.flatMap(
    (step) => ("doubt" in step && step.doubt) || [],
  );
}

/** A webhook that answers is taken to admit, so only one that is down or has conditions can be seen to refuse. */
export function mayRefuse(cluster: Cluster, webhook: Webhook): boolean {
  if (webhook.failurePolicy !== "Fail") return false;
  return Boolean(webhook.matchConditions?.length) || backendOf(cluster, webhook).health === "down";
}

/** Made as they are asked for. System pods are left to the check that has their examples too. */
export function* setbacksBy(cluster: Cluster, interceptor: Interceptor, alsoAsRunning: boolean): Generator<Setback> {
  const answers = isWebhook(interceptor) && backendOf(cluster, interceptor).health !== "down";
  const validates = isWebhook(interceptor)
    ? interceptor.type === "validating"
    : interceptor.policy.kind === "ValidatingAdmissionPolicy";
  const counts = ({ effect, overBudget }: Hit): boolean =>
    effect === "refused" || Boolean(overBudget) || (effect === "unknown" && !answers);
  const setback = (hit: Hit, workloads: Workload[], asRunning: boolean): Setback => {
    const { upgrade } = hit;
    const mendable = validates && upgrade.step === "creation" && hit.cause !== "down";
    const workload = workloads[0] as Workload;
    return { workload, workloads, upgrade, hops: upgrade.hops, interceptor, hit, mendable, asRunning };
  };

  for (const { hit, workloads } of eachPodHit(cluster, interceptor, "user-pods")) {
    if (!counts(hit)) continue;
    const all = setback(hit, workloads, false);
    // Whether it is mended turns on each workload's own pod.
    if (!all.mendable || workloads.length === 1) yield all;
    else for (const one of workloads) yield setback({ ...hit, upgrade: creationOf(cluster, one) }, [one], false);
  }
  if (!alsoAsRunning || !validates || !stepsNamedBy(cluster, interceptor).includes("creation")) return;
  for (const hit of hitsOn(behaviourOf(cluster, interceptor), runningCreations(cluster))) {
    const { stage, workload } = hit.upgrade;
    if (stage === "user-pods" && counts(hit)) yield setback(hit, [workload as Workload], true);
  }
}
