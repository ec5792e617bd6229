import type { Webhook } from "@gatewatch/admission";
import { perWhole, type Whole } from "./cache.ts";
import type { Cluster } from "./cluster.ts";

/** Lists the webhooks that pass a test, in order. A fix that edits none of them leaves the same list. */
export function webhooksWhere(test: (cluster: Cluster, webhook: Webhook) => boolean): (context: Whole) => Webhook[] {
  const where: (context: Whole) => Webhook[] = perWhole((context) => {
    const { webhooks, edits } = context.all;
    const passes = (webhook: Webhook): boolean => test(context, webhook);
    const isSame = edits && ![...edits.webhooks].some(([was, now]) => passes(was) || now.some(passes));
    return isSame ? where(edits.before) : webhooks.filter(passes);
  });
  return where;
}
