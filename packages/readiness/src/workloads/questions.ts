// What only the cluster can tell about replacement pods. The scanner asks; this decides about which.
import { podCreation } from "@gatewatch/admission";
import { type AnyObject, groupBy, objectKey, type PodAnswer, type Snapshot, type Workload } from "@gatewatch/snapshot";
import type { Context } from "../cluster/context.ts";
import { hasPods, replayedWorkloads, runningPodOf } from "../cluster/drained.ts";
import { inNamespace, named } from "../cluster/objects.ts";
import { contextOn, type Versions } from "../path.ts";
import { isWebhook } from "../subject.ts";
import { podMutators, webhooksAsked } from "./asked.ts";
import { messageOf } from "./setbacks.ts";
import { setbacksIn } from "./settle.ts";

/** Each is one more request. Past this, a workload stays unknown until a dry run. */
const MOST_PODS = 300;

/** A sidecar can break a standard that the template meets, so one mutated pod stands for each such namespace. */
function injectedUnderPodSecurity(context: Context): Workload[] {
  const namespaces = inNamespace(context, "namespaces", undefined);
  const found = new Map<string, Workload>();
  for (const workload of replayedWorkloads(context)) {
    const { namespace = "" } = workload.metadata;
    const level = named(context, namespaces, namespace)?.metadata.labels?.["pod-security.kubernetes.io/enforce"];
    if (found.has(namespace) || !level || level === "privileged" || !hasPods(workload)) continue;
    if (webhooksAsked(context, workload).some(({ type }) => type === "mutating")) found.set(namespace, workload);
  }
  return [...found.values()];
}

/** The workloads of which a running pod would show what a mutating webhook does, where that can decide. */
export function podsWanted(snapshot: Snapshot, versions?: Versions): Workload[] {
  const context = contextOn(snapshot, versions);
  if (podMutators(context).length === 0) return [];
  const mendable = setbacksIn(context).flatMap(({ workload, mutators }) => (mutators?.some(isWebhook) ? workload : []));
  return [...new Set([...mendable, ...injectedUnderPodSecurity(context)])]
    .filter((workload) => hasPods(workload) && !runningPodOf(context, workload))
    .slice(0, MOST_PODS);
}

/** The pod to send. A StatefulSet's takes the next ordinal, since one that exists would be refused for its name. */
function podOf(context: Context, given: AnyObject): Record<string, unknown> {
  const spec = given.spec as { replicas?: number; ordinals?: { start?: number } };
  const ordinals = { start: (spec.ordinals?.start ?? 0) + (spec.replicas ?? 1) };
  const workload = { ...given, spec: { ...spec, ordinals } } as unknown as Workload;
  const pod = podCreation(workload, context.current).object as AnyObject;
  // To block the owner's deletion takes rights on that owner.
  const ownerReferences = pod.metadata.ownerReferences?.map((owner) => ({ ...owner, blockOwnerDeletion: undefined }));
  return { ...pod, metadata: { ...pod.metadata, ownerReferences } };
}

/** Sends the dry runs. */
export type Ask = (
  workloads: PodAnswer["workload"][],
  podOf: (workload: AnyObject) => Record<string, unknown>,
) => Promise<PodAnswer[]>;

/** Asks about each replacement pod that a live webhook sees. The answers belong in the Snapshot's `podAnswers`. */
export async function askWebhooks(snapshot: Snapshot, ask: Ask): Promise<PodAnswer[]> {
  const context = contextOn({ ...snapshot, podAnswers: undefined });
  const seen = replayedWorkloads(context).filter((workload) => webhooksAsked(context, workload).length > 0);
  const answers = await ask(
    seen.map(({ kind, metadata: { namespace, name, generation } }) => ({ kind, namespace, name, generation })),
    (workload) => podOf(context, workload),
  );
  const each = setbacksIn(context).flatMap((setback) => setback.workloads.map((workload) => ({ workload, setback })));
  const known = groupBy(each, ({ workload }) => objectKey(workload.kind, workload.metadata));
  return answers.map((answer) => {
    if (answer.outcome !== "refused") return answer;
    const own = known.get(objectKey(answer.workload.kind, answer.workload)) ?? [];
    return { ...answer, explained: own.some(({ setback }) => answer.message.includes(messageOf(setback))) };
  });
}
