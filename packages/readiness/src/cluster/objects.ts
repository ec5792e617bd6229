// Finds a Snapshot's objects by namespace and name, in an order that does not depend on how they were read.
import { type Collections, groupBy, type KubeObject, type OptionalCollections } from "@gatewatch/snapshot";
import { qualified } from "../text.ts";
import { perObject } from "./cache.ts";
import type { Cluster, Replaceable } from "./cluster.ts";
import type { Context } from "./context.ts";

type Held = Required<Omit<Collections & OptionalCollections, Replaceable>>;
type Collection = keyof Held;

/** Whatever is picked or listed from a Snapshot goes through this, so that its order cannot change a Report. */
export function sorted<T extends KubeObject>(objects: readonly T[]): T[] {
  return objects
    .map((object) => ({ object, key: `${qualified(object.metadata)} ${object.kind}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ object }) => object);
}

const byNamespace = perObject(({ snapshot }, collection: Collection) =>
  groupBy<KubeObject, string | undefined>(snapshot[collection] ?? [], ({ metadata }) => metadata.namespace),
);
const inOrder = perObject((_cluster, objects: KubeObject[]) => sorted(objects));

export function inNamespace<Name extends Collection>(
  cluster: Cluster,
  collection: Name,
  namespace: string | undefined,
): Held[Name] {
  const objects = byNamespace(cluster, collection).get(namespace) ?? [];
  return (objects.length > 1 ? inOrder(cluster, objects) : objects) as Held[Name];
}

export function objectsInFocus<Name extends Collection>(context: Context, collection: Name): Held[Name] {
  const { namespaces, snapshot } = context;
  const objects = namespaces && [...namespaces].flatMap((it): KubeObject[] => inNamespace(context, collection, it));
  return (objects ?? snapshot[collection] ?? []) as Held[Name];
}

const byName = perObject((_cluster, objects: KubeObject[]) => new Map(objects.map((one) => [one.metadata.name, one])));

/** Looks a name up in what `inNamespace` gave. */
export function named<T extends KubeObject>(cluster: Cluster, objects: T[], name: string): T | undefined {
  return byName(cluster, objects).get(name) as T | undefined;
}
