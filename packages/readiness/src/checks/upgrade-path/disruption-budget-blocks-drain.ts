import { type DisruptionBudget, selects, type Workload } from "@gatewatch/snapshot";
import { defineCheck, type Observation, type Proposal } from "../../check.ts";
import { isFiles } from "../../cluster/absence.ts";
import { coveredBy } from "../../cluster/budgets.ts";
import type { Context } from "../../cluster/context.ts";
import { autoscaledMinimum } from "../../cluster/drained.ts";
import { inNamespace } from "../../cluster/objects.ts";
import { podLabels } from "../../cluster/workloads.ts";
import { kubectl, objectArguments } from "../../kubectl.ts";
import type { Fix } from "../../report.ts";
import { subjectOf } from "../../subject.ts";
import { code, count, list, qualified } from "../../text.ts";

const REFUSAL = "Cannot evict pod as it would violate the pod's disruption budget.";
const MANY_PODS = 1_000_000;

/** Percentages round up, as they do in the disruption controller. */
function amount(value: number | string, pods: number): number {
  return typeof value === "number" ? value : Math.ceil((Number.parseInt(value, 10) * pods) / 100);
}

/** How many of `pods` may be evicted at once when all are healthy. */
function allowance({ spec: { minAvailable, maxUnavailable } }: DisruptionBudget, pods: number): number {
  return maxUnavailable === undefined ? pods - amount(minAvailable ?? 0, pods) : amount(maxUnavailable, pods);
}

function limitOf({ spec: { minAvailable, maxUnavailable } }: DisruptionBudget): string {
  return code(maxUnavailable === undefined ? `minAvailable: ${minAvailable}` : `maxUnavailable: ${maxUnavailable}`);
}

/** The fewest pods that a workload runs, or undefined where files leave that to an autoscaler that they lack. */
function fewestPods(context: Context, workload: Workload): number | undefined {
  return autoscaledMinimum(context, workload) ?? workload.spec.replicas;
}

/** Files may hold pods without what made them. A cluster's pods are read only in part, so they are not counted. */
function loosePods(context: Context, { metadata, spec: { selector } }: DisruptionBudget): number {
  if (!selector || !isFiles(context)) return 0;
  return inNamespace(context, "pods", metadata.namespace).filter(
    (pod) =>
      selects(selector, podLabels(pod)) && !pod.metadata.ownerReferences?.some(({ kind }) => kind === "DaemonSet"),
  ).length;
}

function fixesFor(context: Context, budget: DisruptionBudget, workloads: Workload[]): (Fix | Proposal)[] {
  const [only] = workloads.length === 1 ? workloads : [];
  const replicas = only?.spec.replicas;
  const scale = (to: number): string[] =>
    only ? [kubectl(context.snapshot, "scale", ...objectArguments(subjectOf(only)), `--replicas=${to}`)] : [];
  const scaling =
    replicas !== undefined && allowance(budget, replicas + 1) > 0 && fewestPods(context, only as Workload) === replicas;
  return [
    ...(scaling
      ? [
          {
            title: "Run one more replica",
            description: "The budget then has a pod to spare. Raise an autoscaler's minimum too.",
            commands: scale(replicas + 1),
            undo: scale(replicas),
          },
        ]
      : []),
    {
      title: "Allow one pod to be unavailable",
      givesUp: "The application runs one pod short while that pod moves. With one replica, it is down for that time.",
      change: [
        ...(budget.spec.minAvailable === undefined ? [] : [{ op: "remove" as const, path: "/spec/minAvailable" }]),
        { op: "add", path: "/spec/maxUnavailable", value: 1 },
      ],
    },
  ];
}

function judgeBudget(
  context: Context,
  budget: DisruptionBudget,
): Pick<Observation, "severity" | "title" | "detail" | "fixes"> | undefined {
  const { selector } = budget.spec;
  // A drain leaves the pods of a DaemonSet alone.
  const selected = coveredBy(context, budget);
  const workloads = selected.filter(({ kind }) => kind !== "DaemonSet");
  if (workloads.length === 0 && selected.length > 0) return undefined;

  const { status } = budget;
  const observed = status?.observedGeneration || status?.expectedPods ? status : undefined;
  const floors = workloads.map((workload) => fewestPods(context, workload));
  const fewest = floors.reduce<number>((sum, pods) => sum + (pods ?? 1), 0);
  const replicas = workloads.reduce((sum, it, index) => sum + (it.spec.replicas ?? floors[index] ?? 1), 0);
  const pods = observed?.expectedPods ?? (workloads.length > 0 ? replicas : loosePods(context, budget));
  const name = `PodDisruptionBudget ${code(qualified(budget.metadata))}`;
  const of =
    workloads.length > 0 ? ` of ${list(workloads.map(({ kind, metadata }) => `${kind} ${code(metadata.name)}`))}` : "";
  const fixes = fixesFor(context, budget, workloads);

  if (pods > 0 && allowance(budget, pods) <= 0) {
    const assumed = !observed && floors.includes(undefined) && allowance(budget, MANY_PODS) > 0;
    return {
      severity: assumed ? "warning" : "blocker",
      title: `Node drains ${assumed ? "may" : "will"} stall on ${name}, which allows no disruption.`,
      detail: `With ${limitOf(budget)} and ${count(pods, "pod")}${of}, every eviction is refused.${assumed ? " The files set no replica count, so one is assumed." : ""}`,
      fixes,
    };
  }
  // Without the controller's count, pods that no known workload makes are not known to be absent.
  if (selector && !observed && workloads.length === 0 && allowance(budget, MANY_PODS) <= 0) {
    return {
      severity: "warning",
      title: `Node drains may stall on ${name}, which allows no disruption.`,
      detail: `With ${limitOf(budget)}, every eviction is refused, however many pods it covers. None of them was seen.`,
      fixes,
    };
  }
  if (fewest > 0 && allowance(budget, fewest) <= 0) {
    return {
      severity: "warning",
      title: `Node drains will stall on ${name} when its autoscaler is at its minimum.`,
      detail: `With ${limitOf(budget)} and ${count(fewest, "pod")}${of}, every eviction is refused.`,
      fixes,
    };
  }
  const healthy = observed?.currentHealthy ?? 0;
  const evictable = healthy === 0 && budget.spec.unhealthyPodEvictionPolicy === "AlwaysAllow";
  if (!observed || pods === 0 || observed.disruptionsAllowed || evictable || healthy >= pods) return undefined;
  return {
    severity: "warning",
    title: `Node drains will wait on ${name} until more of its pods are healthy.`,
    detail: `${healthy} of ${count(pods, "pod")}${of} ${healthy === 1 ? "is" : "are"} healthy, so ${limitOf(budget)} allows no eviction now.`,
    fixes: [
      {
        title: "Bring the unhealthy pods back",
        commands: [kubectl(context.snapshot, "get", "pods", `--namespace=${budget.metadata.namespace}`)],
        undo: [],
      },
    ],
  };
}

export const disruptionBudgetBlocksDrain = defineCheck({
  id: "disruption-budget-blocks-drain",
  group: "Upgrade path",
  phase: "drain",
  guide: "timeouts-and-availability",
  reads: ["budgets"],
  sees: "A PodDisruptionBudget that allows no eviction: at its replica count, at the minimum of its HorizontalPodAutoscaler or KEDA ScaledObject, or with the pods that are healthy now.",
  cannotSee:
    "Whether an operator moves the pod itself when its node is cordoned, as some database operators do, and whether the provider forces the drain after a time.",
  *run(context) {
    for (const budget of context.budgets) {
      const judgement = judgeBudget(context, budget);
      if (!judgement) continue;
      const held = judgement.severity === "blocker" ? coveredBy(context, budget) : [];
      const workloads = held.filter(({ kind }) => kind !== "DaemonSet");
      yield { subject: budget, ...judgement, stranded: [{ workloads, outcome: "refused", message: REFUSAL }] };
    }
  },
});
