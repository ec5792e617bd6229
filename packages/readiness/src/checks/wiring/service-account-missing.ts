import { groupBy, type RoleBinding, type Workload } from "@gatewatch/snapshot";
import { defineCheck, type Observation } from "../../check.ts";
import { isFiles } from "../../cluster/absence.ts";
import { perCluster } from "../../cluster/cache.ts";
import { type Context, inFocus } from "../../cluster/context.ts";
import { hasPods } from "../../cluster/drained.ts";
import { inNamespace, sorted } from "../../cluster/objects.ts";
import { kubectl } from "../../kubectl.ts";
import type { Fix } from "../../report.ts";
import { code, qualified } from "../../text.ts";
import { type Account, accountExists, accountOf } from "../../wiring/accounts.ts";
import { backendOf } from "../../wiring/backend.ts";
import { nameOf } from "../../wiring/faults.ts";
import { accountNamedBy, bindingsOf, isBuiltIn, roleOf } from "../../wiring/grants.ts";
import { backends, installed } from "../../wiring/installs.ts";
import { isSlipFor, nearest, resembles } from "../../wiring/near-miss.ts";
import { writesConfigurations } from "../../wiring/registrars.ts";
import { refusalsOf } from "../../workloads/setbacks.ts";
import { advice, command, propose, runAs } from "./edits.ts";
import { atMostWarning, fact, severityWithout } from "./observations.ts";

function create({ snapshot }: Context, account: Account): Fix {
  const run = (verb: string): string[] => [
    kubectl(snapshot, verb, "serviceaccount", account.name, `--namespace=${account.namespace}`),
  ];
  return { title: `Create ServiceAccount ${code(qualified(account))}`, commands: run("create"), undo: run("delete") };
}

function meantAccount(context: Context, { namespace, name }: Account): string | undefined {
  const names = inNamespace(context, "serviceAccounts", namespace)
    .map(({ metadata }) => metadata.name)
    .filter((other) => other !== "default");
  return nearest(name, names, String) ?? (names.length === 1 ? names[0] : undefined);
}

function inTemplate(context: Context, workload: Workload): Observation {
  const account = accountOf(workload);
  // Where bindings use this name too, it is the ServiceAccount that is misnamed or was left out.
  const meant = meantAccount(context, account);
  const rename = meant && bindingsOf(context, account).length === 0 ? [runAs(meant)] : [];
  const webhooks = backends(context).get(workload) ?? [];
  const down = webhooks.some((webhook) => backendOf(context, webhook).health === "down");
  const severity = severityWithout(context, workload);
  const refusal = refusalsOf(context, workload).find(
    (it) => it.cause === "missing" && it.missing.kind === "ServiceAccount",
  );
  return {
    subject: workload,
    severity: refusal && hasPods(workload) ? "blocker" : down ? severity : atMostWarning(severity),
    stranded: refusal && [{ workloads: [workload], outcome: "refused", message: refusal.reason }],
    title: `${nameOf(workload)} cannot create pods, because ServiceAccount ${code(account.name)} does not exist.`,
    detail:
      `Pods that a drain evicts are not replaced, so ${webhooks.length > 0 ? "the webhook goes down" : "nothing registers or maintains its webhook"}.` +
      (meant ? ` There is a ServiceAccount ${code(meant)}.` : ""),
    evidence: webhooks.map((webhook) => fact(`it answers ${code(webhook.name)}`, webhook)),
    fixes: [...rename, create(context, account)],
  };
}

function inBinding(
  context: Context,
  binding: RoleBinding,
  account: Account,
  index: number,
  install: Workload[],
): Observation[] {
  const role = roleOf(context, binding);
  const registers = Boolean(role && writesConfigurations(role));
  const runners = install.map((workload) => accountOf(workload).name);
  const meant = meantAccount(context, account);
  const forRunner = meant !== undefined && runners.includes(meant);
  // An added word marks a mistake in one install's files. In a cluster it as often marks a neighbour that has left.
  const stranded = isFiles(context) || bindingsOf(context, { ...account, name: meant ?? "" }).length === 0;
  const slip = forRunner && (isSlipFor(account.name, meant) || (stranded && resembles(account.name, meant)));
  // Clusters collect bindings to accounts that are long gone, and charts bind the accounts of optional parts.
  if (!registers && !slip && !(isFiles(context) && meant && install.length > 0)) return [];

  // An account with another name may come from another chart, and renaming the subject would take its role away.
  const rename = meant &&
    (slip || isSlipFor(account.name, meant)) && {
      title: `Bind ServiceAccount ${code(meant)}`,
      change: [{ op: "replace" as const, path: `/subjects/${index}/name`, value: meant }],
    };
  const needed = slip || (registers && (isFiles(context) || forRunner));
  const loss = registers ? "cannot register its webhook or write its caBundle" : "is refused what the role allows";
  return [
    {
      subject: binding,
      severity: needed ? "warning" : "info",
      title: `${nameOf(binding)} grants nothing to ServiceAccount ${code(qualified(account))}, which does not exist.`,
      detail: `The API server accepts any name in a binding. The account that was meant${meant ? `, probably ${code(meant)},` : ""} lacks ${binding.roleRef.kind} ${code(binding.roleRef.name)}, and so ${loss}.`,
      fixes: [...(rename ? [rename] : []), create(context, account)],
    },
  ];
}

const byName = perCluster(({ snapshot }) => groupBy(snapshot.serviceAccounts, ({ metadata }) => metadata.name));

/** A binding that kept its namespace when the install moved to another, where the account now lacks the role. */
function inOtherNamespace(context: Context, binding: RoleBinding, account: Account, index: number): Observation[] {
  const role = roleOf(context, binding);
  const [namesake, ...others] = byName(context).get(account.name) ?? [];
  if (!role || !writesConfigurations(role) || !namesake || others.length > 0) return [];
  const meant = { name: account.name, namespace: namesake.metadata.namespace };
  if (bindingsOf(context, meant).some((other) => roleOf(context, other) === role)) return [];
  return [
    {
      subject: binding,
      severity: "warning",
      title: `${nameOf(binding)} names ServiceAccount ${code(qualified(account))}, but the account is ${code(qualified(meant))}.`,
      detail: `Without ${nameOf(role)} it cannot register its webhook or write its caBundle.`,
      fixes: [
        propose({
          title: `Bind ${code(qualified(meant))}`,
          path: `/subjects/${index}/namespace`,
          from: account.namespace,
          to: meant.namespace,
        }),
        advice(
          "Check the binding's subjects",
          "Each needs the namespace that its account is in.",
          command(context, "describe", binding),
        ),
      ],
    },
  ];
}

/** The subjects of bindings that are not known to exist. */
const strays = perCluster((cluster) =>
  sorted(cluster.snapshot.roleBindings.filter((binding) => !isBuiltIn(binding))).flatMap((binding) =>
    (binding.subjects ?? []).flatMap((subject, index) => {
      const account = accountNamedBy(binding, subject);
      const exists = subject.kind !== "ServiceAccount" || accountExists(cluster, account);
      return exists ? [] : { binding, account, index, exists };
    }),
  ),
);

export const serviceAccountMissing = defineCheck({
  id: "service-account-missing",
  group: "Wiring",
  phase: "before",
  guide: "webhook-deployment-pitfalls",
  sees: "A pod template or a binding of a webhook's install that names a ServiceAccount which does not exist.",
  cannotSee: "In files, an account is missing only if they hold other accounts in its namespace.",
  reads: ["installs"],
  *run(context) {
    for (const workload of installed(context)) {
      if (accountExists(context, accountOf(workload)) === false) yield inTemplate(context, workload);
    }
    const installs = groupBy(installed(context), ({ metadata }) => metadata.namespace);
    for (const { binding, account, index, exists } of strays(context)) {
      if (!inFocus(context, account.namespace)) continue;
      yield* inOtherNamespace(context, binding, account, index);
      if (exists === undefined) continue;
      const install = installs.get(account.namespace) ?? [];
      // Where a pod template uses the name too, its finding covers this one.
      if (install.some((workload) => accountOf(workload).name === account.name)) continue;
      yield* inBinding(context, binding, account, index, install);
    }
  },
});
