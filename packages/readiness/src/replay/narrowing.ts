import type { Webhook } from "@gatewatch/admission";
import type { LabelSelector } from "@gatewatch/snapshot";

function selectsNoMore(now: LabelSelector, then: LabelSelector): boolean {
  const stillHolds = (was: NonNullable<LabelSelector["matchExpressions"]>[number]): boolean =>
    now.matchExpressions?.some(
      (it) =>
        it === was ||
        (it.key === was.key &&
          it.operator === "NotIn" &&
          was.operator === "NotIn" &&
          was.values?.every((value) => it.values?.includes(value))),
    ) ?? false;
  return now.matchLabels === then.matchLabels && (then.matchExpressions ?? []).every(stillHolds);
}

/** Whether a patched webhook is certain to be called for no request that it was not called for before. */
export function isNarrower(now: Webhook, then: Webhook): boolean {
  return (
    now.rules === then.rules &&
    now.matchPolicy === then.matchPolicy &&
    selectsNoMore(now.namespaceSelector, then.namespaceSelector) &&
    selectsNoMore(now.objectSelector, then.objectSelector) &&
    (then.matchConditions ?? []).every((condition) => now.matchConditions?.includes(condition))
  );
}
