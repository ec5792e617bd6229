import {
  groupBy,
  isUnread,
  type KubeObject,
  type LimitRange,
  type Namespace,
  type PriorityClass,
  type ResourceQuota,
  type RuntimeClass,
  type Snapshot,
} from "@gatewatch/snapshot";
import type { Doubt, Reference } from "./answers.ts";
import { type Configuration, configurationIn } from "./pod-security/configuration.ts";

interface Kinds {
  Namespace: Namespace;
  ServiceAccount: KubeObject<"ServiceAccount"> & {
    automountServiceAccountToken?: boolean;
    imagePullSecrets?: unknown[];
  };
  PriorityClass: PriorityClass;
  RuntimeClass: RuntimeClass;
}

/** With neither `found` nor `doubt`, the object is missing. */
export interface Lookup<T> {
  found?: T;
  doubt?: Doubt;
}

const COLLECTIONS = {
  Namespace: "namespaces",
  ServiceAccount: "serviceAccounts",
  PriorityClass: "priorityClasses",
  RuntimeClass: "runtimeClasses",
  LimitRange: "limitRanges",
  ResourceQuota: "resourceQuotas",
} as const;

type Kind = keyof typeof COLLECTIONS;

const SYSTEM_CLASSES = Object.entries({
  "system-cluster-critical": 2_000_000_000,
  "system-node-critical": 2_000_001_000,
}).map(([name, value]): PriorityClass => ({
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name },
  value,
}));

type Name = Pick<Reference, "namespace" | "name">;

function keyOf({ namespace, name }: Name): string {
  return namespace ? `${namespace}/${name}` : name;
}

function byNamespace<T extends KubeObject>(objects: T[] = []): Map<string | undefined, T[]> {
  const sorted = objects.toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  return groupBy(sorted, ({ metadata }) => metadata.namespace);
}

/** The objects that the built-in plugins look up, and what it means when one is not there. */
export class PodRules {
  readonly podSecurity?: Configuration;
  /** Of several that claim to be the default, the lowest is. */
  readonly defaultPriorityClass?: PriorityClass;
  readonly #snapshot: Snapshot;
  readonly #byName = new Map<keyof Kinds, Map<string, KubeObject>>();
  readonly #unread = new Map<Kind, Doubt>();
  readonly #limitRanges: Map<string | undefined, LimitRange[]>;
  readonly #quotas: Map<string | undefined, ResourceQuota[]>;

  constructor(snapshot: Snapshot) {
    const { priorityClasses = [] } = snapshot;
    this.#snapshot = snapshot;
    this.#limitRanges = byNamespace(snapshot.limitRanges);
    this.#quotas = byNamespace(snapshot.resourceQuotas);
    this.podSecurity = configurationIn(snapshot.componentConfigs);
    [this.defaultPriorityClass] = priorityClasses
      .filter(({ globalDefault }) => globalDefault)
      .toSorted((a, b) => (a.value ?? 0) - (b.value ?? 0));
    for (const kind of Object.keys(COLLECTIONS) as Kind[]) {
      const resource = COLLECTIONS[kind].toLowerCase();
      const failed = snapshot.coverage.some((read) => read.resource === resource && isUnread(read));
      const absent = snapshot.source.type === "cluster" && !snapshot[COLLECTIONS[kind]];
      if (failed || absent) this.#unread.set(kind, { cause: "unread", resource });
    }
  }

  unread(kind: Kind): Doubt | undefined {
    return this.#unread.get(kind);
  }

  limitRangesIn(namespace: string | undefined): LimitRange[] {
    return this.#limitRanges.get(namespace) ?? [];
  }

  quotasIn(namespace: string | undefined): ResourceQuota[] {
    return this.#quotas.get(namespace) ?? [];
  }

  find<K extends keyof Kinds>(wanted: Reference & { kind: K }): Lookup<Kinds[K]> {
    const found = this.#stored(wanted.kind, wanted) ?? this.#alwaysThere(wanted);
    if (found) return { found: found as Kinds[K] };
    if (this.#snapshot.source.type !== "files") return { doubt: this.unread(wanted.kind) };
    return this.#filesHoldAll(wanted) ? {} : { doubt: { cause: "not-in-files", wanted } };
  }

  #stored(kind: keyof Kinds, name: Name): KubeObject | undefined {
    let objects = this.#byName.get(kind);
    if (!objects) {
      objects = new Map(this.#snapshot[COLLECTIONS[kind]]?.map((object) => [keyOf(object.metadata), object]));
      this.#byName.set(kind, objects);
    }
    return objects.get(keyOf(name));
  }

  #alwaysThere({ kind, namespace, name }: Reference): KubeObject | undefined {
    if (kind === "PriorityClass") return SYSTEM_CLASSES.find(({ metadata }) => metadata.name === name);
    const isDefault = kind === "ServiceAccount" && name === "default";
    return isDefault ? { apiVersion: "v1", kind, metadata: { namespace, name } } : undefined;
  }

  /** A chart ships only its own objects. An export also holds those that Kubernetes made, or the marks of a server. */
  #filesHoldAll({ kind, namespace }: Reference): boolean {
    if (kind === "ServiceAccount") return Boolean(this.#stored(kind, { namespace, name: "default" }));
    const hasSystemClass = SYSTEM_CLASSES.some(({ metadata }) => this.#stored("PriorityClass", metadata));
    if (kind === "PriorityClass") return hasSystemClass;
    // A cluster has no RuntimeClass of its own, so an export of both kinds of class may hold none.
    const exported = (this.#snapshot.runtimeClasses ?? []).some(({ metadata }) => metadata.resourceVersion);
    return kind === "RuntimeClass" && (hasSystemClass || exported);
  }
}
