import { groupBy } from "@gatewatch/snapshot";
import { defineCheck, inBrief, type Observation, type Stranded } from "../../check.ts";
import type { Context } from "../../cluster/context.ts";
import { policyFieldOf } from "../../origin.ts";
import { hasPods } from "../../cluster/drained.ts";
import { evidenceOf } from "../../replay/hits.ts";
import { SEVERITIES } from "../../replay/severity.ts";
import { type About, findingId, subjectOf } from "../../subject.ts";
import { list } from "../../text.ts";
import { installed } from "../../wiring/installs.ts";
import { isDoubtful, isUnknown, messageOf, type Setback, severityOf } from "../../workloads/setbacks.ts";
import { setbacksIn } from "../../workloads/settle.ts";
import { nameOf } from "../upgrade-path/obstructions.ts";
import { causeOf, consequenceOf, notesOn } from "./causes.ts";
import { nameWorkloads, workloadEvidence, workloadsIn } from "./evidence.ts";
import { fixesFor } from "./return-fixes.ts";

function responsible(setback: Setback): About {
  if ("hit" in setback) return setback.interceptor;
  const { refusal, workload } = setback;
  return refusal.cause === "missing" ? refusal.missing : (refusal.object ?? workload);
}

function asStranded(setback: Setback): Stranded {
  const outcome = isUnknown(setback) || isDoubtful(setback) ? "unknown" : "refused";
  return { workloads: setback.workloads, outcome, message: messageOf(setback) };
}

/** `service-account-missing` reports these, and says which account was meant. */
function isInstallsAccount(context: Context, setback: Setback): boolean {
  const missing = "refusal" in setback && setback.refusal.cause === "missing" && setback.refusal.missing;
  return missing && missing.kind === "ServiceAccount" && installed(context).includes(setback.workload);
}

function caveatOn(worst: Setback): string[] {
  if (worst.mutators) {
    const names = list(worst.mutators, 3, "and", nameOf);
    return [`The pod first passes ${names}, which may put it right. A dry run would tell.`];
  }
  if (worst.asked === "suspected") {
    return ["That answer to a dry run may turn on who sent it, and the real pod comes from a controller."];
  }
  if (worst.asked) return ["That was the answer to a dry run."];
  if (worst.asRunning) return ["A running pod shows what the mutating webhooks make of it."];
  return hasPods(worst.workload) ? [] : ["There are no such pods now, so a drain evicts none."];
}

function observation(context: Context, all: Setback[]): Observation {
  const bySeverity = groupBy(all, severityOf);
  const [asBad = [], ...milder] = SEVERITIES.map((severity) => bySeverity.get(severity)).filter((some) => !!some);
  const setbacks = asBad.concat(...milder);
  const worst = setbacks[0] as Setback;
  const severity = severityOf(worst);
  if (context.brief) return inBrief(responsible(worst), severity);
  const stranded = setbacks.map(asStranded);
  const workloads = workloadsIn(setbacks);
  const certain = stranded[0]?.outcome === "refused";
  const pods = `pods of ${nameWorkloads(milder.length > 0 ? workloadsIn(asBad) : workloads)}`;
  return {
    subject: responsible(worst),
    severity,
    hops: context.hops.filter((hop) => setbacks.some(({ hops }) => hops.includes(hop))),
    title: `The ${pods} ${certain ? "will" : "may"} ${consequenceOf(worst)}, because ${causeOf(context, worst)}.`,
    detail: [
      `${isUnknown(worst) ? "" : "The refusal: "}${messageOf(worst).replace(/\.?$/, ".")}`,
      ...notesOn(context, worst),
      ...caveatOn(worst),
    ].join(" "),
    facts: { refusal: "hit" in worst ? (worst.hit.cause ?? "unknown") : worst.refusal.cause },
    field: "hit" in worst ? policyFieldOf(worst.hit) : undefined,
    evidence: [...("hit" in worst ? [evidenceOf(worst.hit)] : []), ...workloadEvidence(stranded, workloads)],
    stranded,
    ...fixesFor(context, setbacks, workloads),
  };
}

export const workloadCannotReturn = defineCheck({
  id: "workload-cannot-return",
  group: "Workloads",
  phase: "workloads",
  guide: "pods-do-not-come-back",
  reads: ["pods"],
  sees: "A policy, a dead webhook, Pod Security, a quota, a limit range or a missing ServiceAccount, PriorityClass or RuntimeClass refuses the pods that replace a workload's evicted ones. Each Deployment's, StatefulSet's, DaemonSet's and CronJob's own pod is replayed, from its creation to its EndpointSlice.",
  cannotSee:
    "Pods that have none of these four as their source: bare pods, single Jobs, and those that an operator makes itself. What a healthy webhook answers, unless it is asked with a dry run. Whether a pod that is admitted finds a node, pulls its image and starts.",
  *run(context) {
    const setbacks = setbacksIn(context).filter((setback) => !isInstallsAccount(context, setback));
    // A webhook or policy is one object in all of its setbacks. A missing object is named anew in each.
    const keyOf = (setback: Setback): unknown =>
      "hit" in setback ? setback.interceptor : findingId("", subjectOf(responsible(setback)));
    for (const own of groupBy(setbacks, keyOf).values()) {
      yield observation(context, own);
    }
  },
});
