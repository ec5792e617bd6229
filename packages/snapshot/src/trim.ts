import { at, type Fields } from "./defaults/fields.ts";
import { heldKindOf } from "./kinds.ts";
import type { AnyObject, Condition, ObjectMeta } from "./objects.ts";
import { type Mentions, mentionsOf, NO_MENTIONS, type Rules } from "./redaction/mentions.ts";
import { redact, redactParameter } from "./redaction/redact.ts";

const METADATA_IN_USE = [
  "name",
  "namespace",
  "labels",
  "annotations",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "ownerReferences",
];

function pick(value: unknown, ...keys: string[]): Fields {
  const picked: Fields = {};
  for (const key of keys) {
    const field = (value as Fields | undefined)?.[key];
    if (field !== undefined && field !== null) picked[key] = field;
  }
  return picked;
}

function trimMetadata(metadata: ObjectMeta, whole: boolean): ObjectMeta {
  if (!whole) return pick(metadata, ...METADATA_IN_USE) as unknown as ObjectMeta;
  const managedFields = metadata.managedFields?.map((entry) =>
    pick(entry, "manager", "operation", "apiVersion", "time", "subresource"),
  );
  if (managedFields) return { ...metadata, managedFields };
  const { managedFields: _null, ...rest } = metadata;
  return rest;
}

function trimPodSpec(spec: unknown): Fields {
  const containers = at(spec, "containers").map((container) => pick(container, "name", "image", "ports"));
  const scalars = pick(spec, "serviceAccountName", "hostNetwork", "nodeName", "priorityClassName");
  return { ...scalars, ...pick(spec, "volumes"), containers };
}

function readyCondition(status: unknown): Fields[] {
  const conditions = at(status, "conditions") as Partial<Condition>[];
  return conditions.filter(({ type }) => type === "Ready").map((ready) => pick(ready, "type", "status", "reason"));
}

/** The fields in use, for kinds that are many or large. */
const TRIMMED: Record<string, (object: AnyObject) => Fields> = {
  Namespace: ({ spec, status }) => ({ ...pick({ spec }, "spec"), status: pick(status, "phase") }),
  Service: ({ spec }) => ({
    spec: pick(spec, "type", "selector", "ports", "clusterIP", "externalName", "publishNotReadyAddresses"),
  }),
  EndpointSlice: (slice) => ({ endpoints: [], ...pick(slice, "ports", "endpoints") }),
  ServiceAccount: (account) => pick(account, "automountServiceAccountToken", "imagePullSecrets"),
  Role: (role) => pick(role, "rules"),
  ClusterRole: (role) => pick(role, "rules", "aggregationRule"),
  RoleBinding: (binding) => pick(binding, "roleRef", "subjects"),
  ClusterRoleBinding: (binding) => pick(binding, "roleRef", "subjects"),
  HorizontalPodAutoscaler: ({ spec }) => ({
    spec: { minReplicas: 1, ...pick(spec, "scaleTargetRef", "minReplicas", "maxReplicas") },
  }),
  Node: ({ spec, status }) => ({
    spec: pick(spec, "providerID", "podCIDR", "unschedulable", "taints"),
    status: {
      ...pick(status, "addresses"),
      nodeInfo: pick(at(status, "nodeInfo")[0], "kubeletVersion", "operatingSystem"),
      conditions: readyCondition(status),
    },
  }),
  CustomResourceDefinition: ({ spec, status }) => ({
    spec: {
      ...pick(spec, "group", "scope", "names", "conversion"),
      versions: at(spec, "versions").map((version) => pick(version, "name", "served", "storage", "subresources")),
    },
    status: pick(status, "storedVersions"),
  }),
  PersistentVolume: ({ spec, status }) => ({
    // A CSI volume's attributes are the driver's own, and some drivers put credentials there.
    spec: { ...at(spec)[0], ...(at(spec, "csi")[0] && { csi: pick(at(spec, "csi")[0], "driver") }) },
    status: pick(status, "phase"),
  }),
  StorageClass: (storageClass) => pick(storageClass, "provisioner"),
  LimitRange: ({ spec }) => ({ spec: pick(spec, "limits") }),
  ResourceQuota: (quota) => ({ spec: {}, ...pick(quota, "spec", "status") }),
  PriorityClass: (priorityClass) => pick(priorityClass, "value", "globalDefault", "preemptionPolicy"),
  RuntimeClass: (runtimeClass) => pick(runtimeClass, "handler", "overhead", "scheduling"),
  // Its triggers hold queries and connection strings.
  ScaledObject: ({ spec }) => ({
    spec: pick(spec, "scaleTargetRef", "minReplicaCount", "maxReplicaCount", "idleReplicaCount"),
  }),
};

function liftCronTemplate(object: AnyObject): AnyObject {
  const [template] = object.kind === "CronJob" ? at(object, "spec.jobTemplate.spec.template") : [];
  return template ? { ...object, spec: { ...pick(object.spec, "schedule", "suspend"), template } } : object;
}

/** A parameter as a Snapshot holds it beside these rules: every field stays, but only the text that they mention. */
export function parameterFor(object: AnyObject, rules: Rules): AnyObject {
  return redactParameter({ ...object, metadata: trimMetadata(object.metadata, true) }, mentionsOf(rules));
}

/** An object of one of Kubernetes' own kinds with every field, but without free text. */
export function keepWhole(object: AnyObject): AnyObject {
  const whole = { ...object, metadata: trimMetadata(object.metadata, true) };
  return object.kind === "Secret" ? redactParameter(whole, NO_MENTIONS) : redact(whole, NO_MENTIONS);
}

export function trimWith(object: AnyObject, mentions: Mentions): AnyObject {
  const { apiVersion, kind, metadata } = object;
  const fields = TRIMMED[kind]?.(object);
  if (fields)
    return redact({ apiVersion, kind, metadata: trimMetadata(metadata, kind === "Namespace"), ...fields }, mentions);
  const held = heldKindOf(object);
  // These are restored from a Snapshot, so all but their annotations stays as it is.
  if (held?.group === "admissionregistration.k8s.io") {
    return { ...object, metadata: redact(trimMetadata(metadata, true), NO_MENTIONS) };
  }
  if (!held) return keepWhole(object);
  const { managedFields: _unread, ...rest } = metadata;
  const whole = { ...object, metadata: held.collection === "workloads" ? rest : trimMetadata(metadata, true) };
  return redact(liftCronTemplate(whole), mentions);
}

/** An object as a Snapshot without expressions holds it. Pods, workloads and admission's own objects keep every field. */
export function trim(object: AnyObject): AnyObject {
  return trimWith(object, NO_MENTIONS);
}

/** A workload cut down to its size, labels, images and volumes. */
export function outline(workload: AnyObject): AnyObject {
  const { apiVersion, kind, metadata, spec, status } = liftCronTemplate(workload);
  const template = {
    metadata: pick(at(spec, "template.metadata")[0], "labels"),
    spec: trimPodSpec(at(spec, "template.spec")[0]),
  };
  const fields = {
    spec: { ...pick(spec, "replicas", "selector"), template },
    status: pick(status, "readyReplicas", "numberReady", "desiredNumberScheduled"),
  };
  return redact({ apiVersion, kind, metadata: trimMetadata(metadata, false), ...fields }, NO_MENTIONS);
}
