// Weighs the setbacks of the model against what running pods and dry runs show of the webhooks.
import type { Webhook } from "@gatewatch/admission";
import { groupBy, type PodAnswer, type Workload } from "@gatewatch/snapshot";
import { perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Context } from "../cluster/context.ts";
import { runningPodOf } from "../cluster/drained.ts";
import { inNamespace, named } from "../cluster/objects.ts";
import { passageOf } from "../replay/passage.ts";
import { creationOf } from "../replay/pod-life.ts";
import { answersIn, passed, readsSender } from "./answers.ts";
import { podMutators, webhooksAsked } from "./asked.ts";
import {
  isNewStandard,
  mayRefuse,
  messageOf,
  pluginSetbacks,
  pluginSetbacksAsRunning,
  type Setback,
  setbacksBy,
  severityOf,
} from "./setbacks.ts";

/** A pod that is older than a webhook's configuration never met that webhook. */
function showsWorkOf(cluster: Cluster, workload: Workload, mutators: Webhook[]): boolean {
  const pod = runningPodOf(cluster, workload);
  const made = pod?.metadata.creationTimestamp;
  const predates = ({ configuration }: Webhook): boolean =>
    made !== undefined && made < (configuration.metadata.creationTimestamp ?? "");
  return pod !== undefined && !mutators.some(predates);
}

/** A dry run meets today's API server, comes from another sender, and cannot show that a quota will have room. */
function dryRunCovers(cluster: Cluster, setback: Setback): boolean {
  if ("hit" in setback) return !readsSender(setback.interceptor);
  return setback.refusal.cause !== "quota-exceeded" && !isNewStandard(cluster, setback);
}

/** The refusal in a dry run, for as long as what refused would still be asked about the controller's own request. */
function answered(context: Context, workload: Workload, answer: PodAnswer): Setback[] {
  if (!("namesSender" in answer) || answer.explained) return [];
  const { outcome, by, message, namesSender } = answer;
  const upgrade = creationOf(context, workload);
  const base = { workload, workloads: [workload], upgrade, hops: context.hops, mendable: false };
  const asked = namesSender ? "suspected" : "certain";
  if (outcome !== "refused") {
    const failed = outcome === "call-failed";
    const interceptor = webhooksAsked(context, workload).find(({ name }) => name === by);
    if (!interceptor || !context.webhooks.includes(interceptor) || (failed && interceptor.failurePolicy !== "Fail"))
      return [];
    return [
      { ...base, asked, interceptor, hit: { upgrade, effect: "refused", cause: failed ? "down" : "denial", message } },
    ];
  }
  if (by !== undefined) {
    // The model admits the controller's request, so the difference is the sender or a webhook's doing.
    const interceptor = context.policies.find(({ policy }) => policy.metadata.name === by);
    if (!interceptor) return [];
    const hit = { upgrade, effect: "refused", cause: "denial", message } as const;
    return [{ ...base, asked: readsSender(interceptor) ? "suspected" : asked, interceptor, hit }];
  }
  const namespace = named(context, inNamespace(context, "namespaces", undefined), workload.metadata.namespace ?? "");
  return [{ ...base, asked, refusal: { cause: "dry-run", reason: message, object: namespace ?? workload } }];
}

/** Where mutating webhooks see a pod first, a dry run or a running pod shows what they make of it. Otherwise the template decides. */
function settled(context: Context, setback: Setback): Setback | undefined {
  const { workload, mendable, asRunning } = setback;
  if (!mendable) return asRunning ? undefined : setback;
  const webhooks = webhooksAsked(context, workload).filter(({ type }) => type === "mutating");
  const answer = answersIn(context).get(workload);
  if (webhooks.length > 0 && passed(answer) && dryRunCovers(context, setback)) return undefined;
  if (webhooks.length > 0 && showsWorkOf(context, workload, webhooks)) return asRunning ? setback : undefined;
  if (asRunning) return undefined;
  if (answer?.outcome === "refused" && answer.message.includes(messageOf(setback)))
    return { ...setback, asked: "certain" };
  const { steps } = passageOf(context, creationOf(context, workload));
  const policies = steps.flatMap((step) => ("policy" in step && step.result.mayChange ? step.policy : []));
  const mutators = [...new Set(policies), ...webhooks];
  return mutators.length > 0 ? { ...setback, mutators } : setback;
}

const pluginSetbacksByNamespace = perObject((_cluster, setbacks: Setback[]) =>
  groupBy(setbacks, ({ workload }) => workload.metadata.namespace),
);

/** Those that the built-in plugins cause in the namespaces in focus, and those of the webhooks and policies in focus. */
export function setbacksIn(context: Context): Setback[] {
  const { namespaces, brief } = context;
  // A running pod adds to what the template shows only where a webhook may have changed it.
  const alsoAsRunning = podMutators(context).length > 0;
  const found = [pluginSetbacks(context), ...(alsoAsRunning ? [pluginSetbacksAsRunning(context)] : [])]
    .flatMap((all) =>
      namespaces ? [...namespaces].flatMap((it) => pluginSetbacksByNamespace(context, all).get(it) ?? []) : all,
    )
    .flatMap((setback) => settled(context, setback) ?? []);
  for (const interceptor of [...context.webhooks.filter((it) => mayRefuse(context, it)), ...context.policies]) {
    for (const setback of setbacksBy(context, interceptor, alsoAsRunning)) {
      const left = settled(context, setback);
      if (left) found.push(left);
      if (left && brief && severityOf(left) === "blocker") break;
    }
  }
  for (const [workload, answer] of answersIn(context)) found.push(...answered(context, workload, answer));
  return found;
}
