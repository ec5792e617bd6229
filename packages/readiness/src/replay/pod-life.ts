// The requests that take one workload's pod off a drained node, and bring its replacement to Ready.
import { type AdmissionRequest, podCreation, type RequestBody, UNKNOWN } from "@gatewatch/admission";
import { type Labels, type Pod, selects, type Service, type Workload } from "@gatewatch/snapshot";
import { kept, perCluster, perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { hasPods, runningPodOf } from "../cluster/drained.ts";
import { inNamespace } from "../cluster/objects.ts";
import { systemWorkloads } from "../cluster/system-workloads.ts";
import { podLabels } from "../cluster/workloads.ts";
import type { PodStep } from "../entries.ts";
import { code, qualified } from "../text.ts";
import { asSentIn } from "./fitting.ts";
import { passageOf } from "./passage.ts";
import { recording } from "./pod-requests.ts";
import { PHASES, type UpgradeRequest } from "./upgrade-request.ts";

/** In order, each with the recorded request that it is modelled on. */
const STEPS: Record<PodStep, { model: string; verb: string }> = {
  eviction: { model: "evict-pod", verb: "evict" },
  deletion: { model: "kubelet-delete-pod", verb: "delete" },
  creation: { model: "coredns-pod", verb: "create" },
  binding: { model: "bind-pod", verb: "schedule" },
  attachment: { model: "attach-volume", verb: "attach a volume of" },
  token: { model: "kubelet-pod-token", verb: "issue a token to" },
  status: { model: "app-pod-status", verb: "update the status of" },
  endpoints: { model: "app-update-endpointslice", verb: "update the EndpointSlice for" },
};

export const POD_STEPS = Object.keys(STEPS) as PodStep[];

export const DRAIN_STEPS: ReadonlySet<PodStep> = new Set(["eviction", "deletion", "attachment"]);

/** Enough of a step's request to tell whether a rule names it. */
export function modelOf(step: PodStep): AdmissionRequest {
  return recording(STEPS[step].model).request;
}

const roles = perCluster((cluster) => new Map(systemWorkloads(cluster).map(({ workload, role }) => [workload, role])));

export function stageOf(cluster: Cluster, workload: Workload, step: PodStep): UpgradeRequest["stage"] {
  if (DRAIN_STEPS.has(step)) return "drain";
  return roles(cluster).has(workload) ? "system-pods" : "user-pods";
}

function asUpgrade(cluster: Cluster, workload: Workload, step: PodStep, request: AdmissionRequest): UpgradeRequest {
  const { kind, metadata } = workload;
  const stage = stageOf(cluster, workload, step);
  return {
    id: `${stage}/${kind.toLowerCase()}/${qualified(metadata)}${step === "creation" ? "" : `/${step}`}`,
    summary: `${STEPS[step].verb} a Pod of ${kind} ${code(qualified(metadata))}`,
    stage,
    phase: PHASES[stage],
    basis: "modelled",
    hops: cluster.hops,
    need: "needed",
    role: roles(cluster).get(workload),
    workload,
    step,
    request,
  };
}

export const creationOf = perObject((cluster, workload: Workload) =>
  asUpgrade(cluster, workload, "creation", podCreation(workload, cluster.hops[0] ?? cluster.target)),
);

/** The creation of a pod like the one that runs now, and so with whatever mutating webhooks did to that one. */
export const creationAsRunning = perObject((cluster, workload: Workload): UpgradeRequest | undefined => {
  const pod = runningPodOf(cluster, workload);
  if (!pod) return undefined;
  const creation = creationOf(cluster, workload);
  const made = creation.request.object as RequestBody;
  const { labels, annotations } = pod.metadata;
  // These are set after the pod is sent, or by a plugin that refuses a pod which has them already.
  const later = ["nodeName", "priority", "preemptionPolicy", "overhead", "ephemeralContainers"];
  const spec = Object.fromEntries(Object.entries(pod.spec).filter(([field]) => !later.includes(field)));
  const metadata = { ...(made.metadata as object), labels, ...(annotations && { annotations }) };
  return { ...creation, request: { ...creation.request, object: { ...made, metadata, spec } } };
});

/** The pod as it is stored, but for what mutating webhooks do to it. */
export function storedPod(cluster: Cluster, workload: Workload): Pod {
  const pod = passageOf(cluster, creationOf(cluster, workload)).validating.object;
  // What a mutating policy makes of the pod may be unknown.
  return (typeof pod === "object" ? pod : creationOf(cluster, workload).request.object) as unknown as Pod;
}

const serviceOf = perObject((cluster, workload: Workload): Service | undefined =>
  inNamespace(cluster, "services", workload.metadata.namespace).find(
    ({ spec: { selector = {} } }) =>
      selects({ matchLabels: selector }, podLabels(workload)) && Object.keys(selector).length > 0,
  ),
);

export function hasClaims({ spec }: Workload): boolean {
  const volumes = spec.template.spec.volumes ?? [];
  return Boolean(spec.volumeClaimTemplates?.length) || volumes.some((it) => it.persistentVolumeClaim ?? it.ephemeral);
}

function mountsToken({ spec }: Pod): boolean {
  const sources = (spec.volumes ?? []).flatMap(({ projected }) => (projected as { sources?: object[] })?.sources ?? []);
  return sources.some((source) => "serviceAccountToken" in source);
}

/** The model's request, about another object. */
function about(
  model: AdmissionRequest,
  namespace: string | undefined,
  name: string,
  labels?: Labels,
): AdmissionRequest {
  const renamed = (body: AdmissionRequest["object"]): AdmissionRequest["object"] =>
    typeof body === "object"
      ? { ...body, metadata: { ...(body.metadata as object), name, namespace, ...(labels && { labels }) } }
      : body;
  return { ...model, namespace, name, object: renamed(model.object), oldObject: renamed(model.oldObject) };
}

function onPod(model: AdmissionRequest, pod: Pod): AdmissionRequest {
  const scheduled = (body: AdmissionRequest["object"]): AdmissionRequest["object"] => {
    if (typeof body !== "object") return body;
    const { spec, status, metadata } = body as unknown as Pod;
    const { deletionTimestamp, resourceVersion } = metadata;
    return {
      ...pod,
      metadata: { ...pod.metadata, resourceVersion, ...(deletionTimestamp && { deletionTimestamp }) },
      spec: { ...pod.spec, nodeName: spec.nodeName },
      status: { ...status, containerStatuses: UNKNOWN },
    };
  };
  const { namespace, name } = pod.metadata;
  return { ...model, namespace, name, object: scheduled(model.object), oldObject: scheduled(model.oldObject) };
}

/** The update of a Service's EndpointSlice, which carries that Service's labels. */
export function endpointsUpdate({ namespace, name, labels }: Service["metadata"]): AdmissionRequest {
  const model = modelOf("endpoints");
  const own = ((model.object as RequestBody).metadata as Service["metadata"]).labels;
  return about(model, namespace, `${name}-x7k2p`, { ...labels, ...own, "kubernetes.io/service-name": name });
}

/** Whether this workload's pods take the step. */
export function takes(cluster: Cluster, workload: Workload, step: PodStep): boolean {
  switch (step) {
    case "eviction":
    case "deletion":
      // A drain leaves the pods of a DaemonSet alone.
      return workload.kind !== "DaemonSet" && hasPods(workload);
    case "binding":
      return !storedPod(cluster, workload).spec.nodeName;
    case "attachment":
      return hasClaims(workload) && hasPods(workload);
    case "token":
      return mountsToken(storedPod(cluster, workload));
    case "endpoints":
      return serviceOf(cluster, workload) !== undefined;
    default:
      return true;
  }
}

function requestFor(cluster: Cluster, workload: Workload, step: PodStep): AdmissionRequest {
  if (step === "endpoints") return endpointsUpdate((serviceOf(cluster, workload) as Service).metadata);
  const model = asSentIn(cluster, recording(STEPS[step].model));
  if (step === "attachment") return model;
  const pod = storedPod(cluster, workload);
  const { namespace, name } = pod.metadata;
  if (step === "token") return about(model, namespace, pod.spec.serviceAccountName || "default");
  return step === "eviction" || step === "binding" ? about(model, namespace, name) : onPod(model, pod);
}

const requestsAt = perObject((_cluster, _step: PodStep) => new Map<Workload, UpgradeRequest | undefined>());

/** Undefined for a step that this workload's pods do not take. */
export function podRequest(cluster: Cluster, workload: Workload, step: PodStep): UpgradeRequest | undefined {
  if (step === "creation") return creationOf(cluster, workload);
  return kept(requestsAt(cluster, step), workload, () =>
    takes(cluster, workload, step)
      ? asUpgrade(cluster, workload, step, requestFor(cluster, workload, step))
      : undefined,
  );
}

export function requestsOf(cluster: Cluster, workload: Workload): UpgradeRequest[] {
  return POD_STEPS.flatMap((step) => podRequest(cluster, workload, step) ?? []);
}
