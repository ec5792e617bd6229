import type { Webhook } from "@gatewatch/admission";
import type { Workload } from "@gatewatch/snapshot";
import type { Cluster } from "../cluster/cluster.ts";
import type { Context } from "../cluster/context.ts";
import { webhooksWhere } from "../cluster/webhooks.ts";
import { behaviourOf } from "../replay/behaviours.ts";
import { creationsSeenBy } from "../replay/cohorts.ts";
import { stepsNamedBy } from "../replay/pod-hits.ts";
import { backendOf } from "../wiring/backend.ts";

/** Whether its rules name a new pod, and it is not known to be down. */
function isLiveOnPods(cluster: Cluster, webhook: Webhook): boolean {
  return stepsNamedBy(cluster, webhook).includes("creation") && backendOf(cluster, webhook).health !== "down";
}

export function mutatesPods(cluster: Cluster, webhook: Webhook): boolean {
  return webhook.type === "mutating" && isLiveOnPods(cluster, webhook);
}

export const podMutators = webhooksWhere(mutatesPods);
const liveOnPods = webhooksWhere(isLiveOnPods);

/** The webhooks that are not known to be down, and are or may be asked about this workload's new pod. */
export function webhooksAsked(context: Context, workload: Workload): Webhook[] {
  return liveOnPods(context).filter((webhook) => {
    const creation = creationsSeenBy(context, webhook)(workload);
    const hit = creation && behaviourOf(context, webhook)(creation);
    return hit && hit.effect !== "refused";
  });
}
