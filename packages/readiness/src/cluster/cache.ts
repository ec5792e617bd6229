// Every fix that is tried asks the same questions again. What is kept for a Cluster is computed from a Cluster, whose
// type holds nothing that such a fix changes, so it cannot go stale.
import type { Cluster } from "./cluster.ts";
import type { Context, Focus } from "./context.ts";

/** What the table has for the key, which is computed if it has nothing yet. */
export function kept<Key, T>(table: Map<Key, T>, key: Key, compute: () => T): T {
  const known = table.get(key);
  if (known !== undefined || table.has(key)) return known as T;
  const value = compute();
  table.set(key, value);
  return value;
}

/** Each function that is made here has a place of its own in the lists that serve as caches. */
let slots = 0;

/** Computes an index once for a Cluster. */
export function perCluster<T>(compute: (cluster: Cluster) => T): (cluster: Cluster) => T {
  const slot = slots++;
  return (cluster) => (cluster.cache[slot] ??= compute(cluster)) as T;
}

/** Computes once for a Cluster and all arguments that have the same key. */
export function perKey<Args extends unknown[], T>(
  keyOf: (...args: Args) => unknown,
  compute: (cluster: Cluster, ...args: Args) => T,
): (cluster: Cluster, ...args: Args) => T {
  const tables = perCluster(() => new Map<unknown, T>());
  return (cluster, ...args) => kept(tables(cluster), keyOf(...args), () => compute(cluster, ...args));
}

/** Computes once for a Cluster and an object or name. A changed webhook or policy is another object. */
export function perObject<Key, T>(compute: (cluster: Cluster, key: Key) => T): (cluster: Cluster, key: Key) => T {
  const slot = slots++;
  return (cluster, key) => {
    const table = (cluster.cache[slot] ??= new Map()) as Map<Key, T>;
    let value = table.get(key);
    if (value === undefined && !table.has(key)) table.set(key, (value = compute(cluster, key)));
    return value as T;
  };
}

/** A Context whatever its focus. */
export type Whole = Omit<Context, keyof Focus | "focusCache">;

/** Computes once for a set of webhooks, policies and budgets, and so again for each fix that is tried. */
export function perWhole<T>(compute: (context: Whole) => T): (context: Whole) => T {
  const slot = slots++;
  return (context) => (context.all.cache[slot] ??= compute(context)) as T;
}

/** Computes once for a Context with its focus. */
export function perContext<T>(compute: (context: Context) => T): (context: Context) => T {
  const slot = slots++;
  return (context) => (context.focusCache[slot] ??= compute(context)) as T;
}
