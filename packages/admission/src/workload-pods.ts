import { minorOf } from "@gatewatch/reference";
import { type KubeObject, withDefaults, withFields, type Workload } from "@gatewatch/snapshot";
import { asPod, isUnknown, mapOf, mapsIn, read, textOf } from "./plugins/pod.ts";
import { type AdmissionRequest, type RequestBody, UNKNOWN } from "./request.ts";

/** Stand for values that differ each time: a template's hash, an owner's uid, a CronJob's minute and a node's name. */
const HASH = "5d78c9869d";
const UID = "6f1c2a4e-8b3d-4e5f-9a70-1c2d3e4f5a6b";
const MINUTE = "29000000";
const NODE = "node-1";

/** What a controller adds to the template. */
interface Making {
  controller: string;
  /** The pod's direct owner. */
  owner: { apiVersion: string; kind: string; name: string };
  metadata?: RequestBody;
  labels?: RequestBody;
  annotations?: RequestBody;
  spec?: RequestBody;
}

interface Source {
  name: string;
  /** The workload's spec, or for a CronJob that of its Jobs. */
  spec: RequestBody;
  podSpec: RequestBody;
  minor: number;
}

function replicaSet(name: string, labels?: RequestBody): Making {
  return { controller: "replicaset-controller", owner: { apiVersion: "apps/v1", kind: "ReplicaSet", name }, labels };
}

function statefulSet({ name, spec, podSpec, minor }: Source): Making {
  const ordinal = textOf(read(spec, "ordinals", "start")) || "0";
  const podName = `${name}-${ordinal}`;
  const claims = mapsIn(spec.volumeClaimTemplates).map((claim) => String(read(claim, "metadata", "name")));
  const volumes = [
    ...claims.map((claim) => ({ name: claim, persistentVolumeClaim: { claimName: `${claim}-${podName}` } })),
    ...mapsIn(podSpec.volumes).filter((volume) => !claims.includes(String(volume.name))),
  ];
  return {
    controller: "statefulset-controller",
    owner: { apiVersion: "apps/v1", kind: "StatefulSet", name },
    metadata: { name: podName },
    labels: {
      "controller-revision-hash": `${name}-${HASH}`,
      "statefulset.kubernetes.io/pod-name": podName,
      ...(minor >= 28 && { "apps.kubernetes.io/pod-index": ordinal }),
    },
    spec: { hostname: podName, subdomain: spec.serviceName || undefined, volumes },
  };
}

function daemonSet({ name, podSpec }: Source): Making {
  const unscheduled = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
  if (podSpec.hostNetwork) unscheduled.push("network-unavailable");
  const tolerations = mapsIn(podSpec.tolerations);
  for (const taint of ["not-ready", "unreachable", ...unscheduled]) {
    const effect = unscheduled.includes(taint) ? "NoSchedule" : "NoExecute";
    const wanted = { key: `node.kubernetes.io/${taint}`, operator: "Exists", effect };
    const index = tolerations.findIndex(
      (it) => it.key === wanted.key && it.effect === effect && it.operator === "Exists",
    );
    tolerations[index < 0 ? tolerations.length : index] = wanted;
  }
  const onNode = { nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: [NODE] }] }] };
  const nodeAffinity = {
    ...mapOf(read(podSpec, "affinity", "nodeAffinity")),
    requiredDuringSchedulingIgnoredDuringExecution: onNode,
  };
  return {
    controller: "daemon-set-controller",
    owner: { apiVersion: "apps/v1", kind: "DaemonSet", name },
    labels: { "controller-revision-hash": HASH, "pod-template-generation": "1" },
    spec: { tolerations, affinity: { ...mapOf(podSpec.affinity), nodeAffinity } },
  };
}

function job({ name, spec, podSpec, minor }: Source): Making {
  const prefixes = spec.manualSelector ? [] : minor >= 27 ? ["", "batch.kubernetes.io/"] : [""];
  const labels = Object.fromEntries(
    prefixes.flatMap((it) => [
      [`${it}controller-uid`, UID],
      [`${it}job-name`, name],
    ]),
  );
  const metadata = { finalizers: ["batch.kubernetes.io/job-tracking"] };
  const making = {
    controller: "job-controller",
    owner: { apiVersion: "batch/v1", kind: "Job", name },
    metadata,
    labels,
  };
  if (spec.completionMode !== "Indexed") return making;

  const key = "batch.kubernetes.io/job-completion-index";
  const fieldPath = `metadata.${minor >= 28 ? "labels" : "annotations"}['${key}']`;
  const variable = { name: "JOB_COMPLETION_INDEX", valueFrom: { fieldRef: { fieldPath } } };
  const indexed = (list: unknown): RequestBody[] =>
    mapsIn(list).map((it) => ({ ...it, env: [...mapsIn(it.env), variable] }));
  return {
    ...making,
    metadata: { ...metadata, generateName: `${name}-0-` },
    labels: { ...labels, ...(minor >= 28 && { [key]: "0" }) },
    annotations: { [key]: "0" },
    spec: {
      hostname: `${name}-0`,
      containers: indexed(podSpec.containers),
      initContainers: indexed(podSpec.initContainers),
    },
  };
}

const MAKERS: Record<Workload["kind"], (source: Source) => Making> = {
  Deployment: ({ name }) => replicaSet(`${name}-${HASH}`, { "pod-template-hash": HASH }),
  ReplicaSet: ({ name }) => replicaSet(name),
  StatefulSet: statefulSet,
  DaemonSet: daemonSet,
  Job: job,
  CronJob: (source) => job({ ...source, name: `${source.name}-${MINUTE}` }),
};

/** The workload that a request writes, if it has a pod template. */
export function workloadIn({
  resource,
  kind,
  subResource,
  object,
}: AdmissionRequest): KubeObject<Workload["kind"]> | undefined {
  const isWorkload = Object.hasOwn(MAKERS, kind.kind) && ["apps", "batch"].includes(resource.group) && !subResource;
  const template = read(object, "spec", "jobTemplate", "spec", "template") ?? read(object, "spec", "template");
  return isWorkload && read(template, "spec", "containers", 0) ? (object as unknown as Workload) : undefined;
}

function merged(own: unknown, added: RequestBody | undefined): unknown {
  return isUnknown(own) ? own : withFields(mapOf(own), added ?? {});
}

/** The request by which a workload's controller makes a pod, before any plugin. The workload may be a manifest. */
export function podCreation(workload: KubeObject<Workload["kind"]>, version: string): AdmissionRequest {
  const { namespace, generateName } = workload.metadata;
  const name = workload.metadata.name || `${generateName}x7k2p`;
  const spec = mapOf(read(workload, "spec", "jobTemplate", "spec") ?? read(workload, "spec"));
  const template = asPod(spec.template ?? read(workload, "spec", "template"));
  const making = MAKERS[workload.kind]({ name, spec, podSpec: template?.spec ?? {}, minor: minorOf(version) });
  const { labels, annotations, finalizers } = mapOf(template?.metadata);
  const metadata: RequestBody = {
    generateName: `${making.owner.name}-`,
    namespace,
    labels: merged(labels, making.labels),
    annotations: merged(annotations, making.annotations),
    finalizers,
    ownerReferences: [withFields(making.owner, { uid: UID, controller: true, blockOwnerDeletion: true })],
    ...making.metadata,
  };
  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata,
    spec: template ? { ...template.spec, ...making.spec } : UNKNOWN,
  };
  return {
    operation: "CREATE",
    resource: { group: "", version: "v1", resource: "pods" },
    kind: { group: "", version: "v1", kind: "Pod" },
    name: metadata.name as string | undefined,
    namespace,
    userInfo: {
      username: `system:serviceaccount:kube-system:${making.controller}`,
      groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"],
    },
    object: withDefaults(pod).object,
  };
}
