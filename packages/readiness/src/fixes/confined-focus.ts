// The same as focus.ts for a fix within namespaces that serve no others, such as a change to a quota or a template. It
// changes only the pods there, so it can change findings only of the webhooks and policies that see those.
import { selects } from "@gatewatch/snapshot";
import type { Reading } from "../check.ts";
import { perWhole } from "../cluster/cache.ts";
import { type Context, type Focus, focusOn } from "../cluster/context.ts";
import { environmentAt } from "../cluster/environment.ts";
import { isBlindToPods } from "../replay/cohorts.ts";
import { stepsNamedBy } from "../replay/pod-hits.ts";
import { DRAIN_STEPS } from "../replay/pod-life.ts";
import { conditionsOf, type Interceptor, namespaceSelectorOf } from "../subject.ts";
import type { Trial } from "./trial.ts";

const readsNamespaces = perWhole(({ all }) => /\bnamespaceObject\b/.test(JSON.stringify(all.objects.policies)));

/** Whether some webhook, policy or binding may take an edited Namespace otherwise than it did. */
function isSeenOtherwise({ before, replacements }: Trial): boolean {
  const relabelled = before.snapshot.namespaces.filter((namespace) => replacements.has(namespace));
  if (relabelled.length === 0) return false;
  const { webhooks, policies } = before.all;
  if (readsNamespaces(before)) return true;
  const selectors = [
    ...[...webhooks, ...policies].map(namespaceSelectorOf),
    ...policies.flatMap(({ bindings }) => bindings.map(({ spec }) => spec.matchResources?.namespaceSelector ?? {})),
  ];
  return relabelled.some((namespace) => {
    const [then, now] = [namespace, replacements.get(namespace)?.[0]].map((it) => it?.metadata.labels);
    return selectors.some((selector) => selects(selector, then) !== selects(selector, now));
  });
}

function seesPodsIn(context: Context, namespaces: (string | undefined)[], interceptor: Interceptor): boolean {
  const environment = environmentAt(context, context.target);
  return (
    stepsNamedBy(context, interceptor).length > 0 &&
    namespaces.some((name = "") => environment.selects(namespaceSelectorOf(interceptor), name) !== false)
  );
}

/** Whether what a pod holds can stop a drain at this one, or make one of its conditions error. */
function bearsOnPath(context: Context, interceptor: Interceptor): boolean {
  if (isBlindToPods(context, interceptor)) return false;
  return conditionsOf(interceptor).length > 0 || stepsNamedBy(context, interceptor).some((it) => DRAIN_STEPS.has(it));
}

/** Undefined if all must be judged again. */
export function confinedFocusesOf(trial: Trial): Record<Reading, Focus | undefined> | undefined {
  const { before, after } = trial;
  const { confinedTo: namespaces, mutations } = after;
  if (!namespaces || mutations.length > 0 || isSeenOtherwise(trial)) return undefined;
  // Such a fix edits no webhook or policy, so both Contexts list the same ones, and `before` knows them already.
  const among = (wanted: (interceptor: Interceptor) => boolean): Focus => {
    const isWanted = (one: Interceptor | undefined): boolean =>
      one !== undefined && seesPodsIn(before, [...namespaces], one) && wanted(one);
    return focusOn({
      webhooks: after.all.webhooks.filter((_, at) => isWanted(before.all.webhooks[at])),
      policies: after.all.policies.filter((_, at) => isWanted(before.all.policies[at])),
      namespaces,
    });
  };
  const interceptors = among((interceptor) => bearsOnPath(before, interceptor));
  return {
    interceptors,
    pods: among(() => true),
    installs: focusOn({ namespaces }),
    timeouts: interceptors.webhooks.some(({ failurePolicy }) => failurePolicy === "Ignore") ? after : undefined,
    gates: undefined,
    budgets: focusOn({ budgets: after.all.budgets.filter(({ metadata }) => namespaces.has(metadata.namespace)) }),
    history: undefined,
  };
}
