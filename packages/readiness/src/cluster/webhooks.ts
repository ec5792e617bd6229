import type { Webhook } from "@gatewatch/admission";
import { groupBy } from "@gatewatch/snapshot";
import { perWhole, type Whole } from "./cache.ts";
import type { Cluster } from "./cluster.ts";

/** A list from before a fix, without the webhooks that it edits, and with those of their successors that belong in it. */
function afterEdits({ all }: Whole, earlier: Webhook[], belongs: (webhook: Webhook) => boolean): Webhook[] {
  let found = earlier;
  for (const [was, now] of all.edits?.webhooks ?? []) {
    const [at, successors] = [found.indexOf(was), now.filter(belongs)];
    if (at >= 0) found = found.toSpliced(at, 1, ...successors);
    else if (successors.length > 0) {
      const wanted = new Set([...found, ...successors]);
      found = all.webhooks.filter((webhook) => wanted.has(webhook));
    }
  }
  return found;
}

/** Lists the webhooks that pass a test, in order. */
export function webhooksWhere(test: (cluster: Cluster, webhook: Webhook) => boolean): (context: Whole) => Webhook[] {
  const where: (context: Whole) => Webhook[] = perWhole((context) => {
    const { webhooks, edits } = context.all;
    const passes = (webhook: Webhook): boolean => test(context, webhook);
    return edits ? afterEdits(context, where(edits.before), passes) : webhooks.filter(passes);
  });
  return where;
}

export function backendNamespace({ clientConfig }: Webhook): string | undefined {
  return clientConfig.service?.namespace;
}

const byBackendNamespace = perWhole(({ all }) => groupBy(all.webhooks, backendNamespace));

/** The webhooks that call a Service in this namespace or, without one, a URL. */
export function webhooksCalling(context: Whole, namespace: string | undefined): Webhook[] {
  const { edits } = context.all;
  if (!edits) return byBackendNamespace(context).get(namespace) ?? [];
  return afterEdits(context, webhooksCalling(edits.before, namespace), (it) => backendNamespace(it) === namespace);
}
