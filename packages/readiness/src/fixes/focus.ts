// For each thing that a check may read, the part of the cluster whose findings can change when a fix edits only
// webhooks, validating policies or budgets.
import type { Webhook } from "@gatewatch/admission";
import type { DisruptionBudget, KubeObject } from "@gatewatch/snapshot";
import type { Reading } from "../check.ts";
import { budgetsOver, coveredBy } from "../cluster/budgets.ts";
import { type Focus, focusOn } from "../cluster/context.ts";
import { backendNamespace, webhooksCalling } from "../cluster/webhooks.ts";
import { waitingOtherwise } from "../replay/cycles.ts";
import { slowedOtherwise } from "../replay/queues.ts";
import { specOf } from "../subject.ts";
import { mutatesPods } from "../workloads/asked.ts";
import type { Trial } from "./trial.ts";

/** Those of `webhooks` that are not among `others` as they are. */
function differing(webhooks: Webhook[], others: Webhook[]): Webhook[] {
  const same = new Set(others.map(specOf));
  return webhooks.filter((webhook) => !same.has(specOf(webhook)));
}

function isBudget(object: KubeObject): object is DisruptionBudget {
  return object.kind === "PodDisruptionBudget";
}

/** Undefined where nothing that is read has changed. */
export function focusesOf({ before, after, replacements, ...edited }: Trial): Record<Reading, Focus | undefined> {
  const { webhooks, policies } = after.all;
  const made = [...replacements.values()].flat();
  const objects = [...replacements.keys(), ...made];

  const [then, now] = [[...edited.webhooks.keys()], [...edited.webhooks.values()].flat()];
  /** These webhooks as the trial has them, with all that are in the edited configurations. */
  const carried = (some: Webhook[]): Webhook[] => [...some.filter((it) => !edited.webhooks.has(it)), ...now];
  const [earlier, changed] = [differing(then, now), differing(now, then)];
  const versions = [...earlier, ...changed];
  const ofWebhooks = (focus: () => Partial<Focus>): Focus | undefined =>
    versions.length > 0 ? focusOn(focus()) : undefined;
  const along = (others: () => Webhook[]): Focus | undefined =>
    ofWebhooks(() => ({ webhooks: [...new Set([...changed, ...others()])] }));

  const ofPolicies = objects.some(({ kind }) => kind.includes("AdmissionPolicy"));
  const interceptors =
    versions.length > 0 || ofPolicies
      ? focusOn({ webhooks: changed, policies: [...edited.policies.values()].flat() })
      : undefined;
  const installs = new Set(versions.map(backendNamespace));
  // Once the last webhook is gone, any Service in the files may be one that registers its own.
  const namespaces = webhooks.length > 0 || versions.length === 0 ? installs : undefined;

  // The changed budgets, and the others over the workloads that they cover or covered.
  const covered = objects.filter(isBudget).flatMap((budget) => coveredBy(after, budget));
  const budgets = new Set([...made.filter(isBudget), ...covered.flatMap((it) => budgetsOver(after, it))]);
  return {
    interceptors,
    pods: versions.some((webhook) => mutatesPods(after, webhook))
      ? focusOn({ webhooks, policies })
      : interceptors && { ...interceptors, namespaces },
    installs: ofWebhooks(() => ({ webhooks: [...installs].flatMap((it) => webhooksCalling(after, it)), namespaces })),
    timeouts: along(() => carried(slowedOtherwise(before, after, versions))),
    gates: along(() => carried(waitingOtherwise(before, earlier, changed))),
    budgets: objects.some(isBudget) ? focusOn({ budgets: [...budgets] }) : undefined,
    history: undefined,
  };
}
