// One workload's pod on its way from eviction to Ready, with all that sees it at each step.
import { evaluatePolicy, type PluginRun } from "@gatewatch/admission";
import type { Snapshot, Workload } from "@gatewatch/snapshot";
import { budgetsOver } from "../cluster/budgets.ts";
import type { Context } from "../cluster/context.ts";
import { replayedWorkloads } from "../cluster/drained.ts";
import type { PodStep, WorkloadEntry } from "../entries.ts";
import { contextOn, type Versions } from "../path.ts";
import { behaviourOf, environmentFor } from "../replay/behaviours.ts";
import { wordsOf } from "../replay/hits.ts";
import { passageAt, passageOf } from "../replay/passage.ts";
import { requestsOf } from "../replay/pod-life.ts";
import type { UpgradeRequest } from "../replay/upgrade-request.ts";
import type { Subject } from "../report.ts";
import { findingId, type Interceptor, isWebhook, subjectOf } from "../subject.ts";
import { backendOf } from "../wiring/backend.ts";
import { hasAnswered } from "./answers.ts";
import { describeDoubt } from "./entries.ts";
import { messageOf, type Setback } from "./setbacks.ts";
import { setbacksIn } from "./settle.ts";

/** Something that sees one request. */
export interface Encounter {
  type: "plugin" | "webhook" | "policy" | "budget";
  name: string;
  /** Absent for a plugin. */
  subject?: Subject;
  /** `called`: a webhook whose answer is not known. */
  outcome: "admits" | "changes" | "warns" | "called" | "refuses" | "unknown";
  message?: string;
}

export interface JourneyStep {
  step: PodStep;
  /** Names the request for `findRequest`, so that the simulator can open it. */
  id: string;
  summary: string;
  sender: string;
  /** In the server's order. */
  encounters: Encounter[];
}

/** The steps that this workload's pods take. */
export type Journey = JourneyStep[];

type Verdict = Pick<Encounter, "outcome" | "message">;

/** What running pods and dry runs make of a refusal. Without a setback left, a mutating webhook has put it right. */
function weighed(setback: Setback | undefined): Verdict {
  if (!setback)
    return { outcome: "admits", message: "It refuses the template, but not what the mutating webhooks make of it." };
  const doubtful =
    setback.mutators ?? (setback.asked === "suspected" || ("hit" in setback && setback.hit.effect === "unknown"));
  return { outcome: doubtful ? "unknown" : "refuses", message: messageOf(setback) };
}

function ofPlugin({ plugin: name, outcome, message, doubt, refusals }: PluginRun, setbacks: Setback[]): Encounter {
  const causes = setbacks.filter((it) => "plugin" in it && it.plugin === name);
  if (causes.length > 0 || refusals.length > 0) return { type: "plugin", name, ...weighed(causes[0]) };
  return {
    type: "plugin",
    name,
    outcome: outcome === "denies" ? "refuses" : outcome,
    message: doubt ? describeDoubt(doubt) : message,
  };
}

function verdictOf(
  context: Context,
  interceptor: Interceptor,
  upgrade: UpgradeRequest,
  setbacks: Setback[],
): Verdict | undefined {
  const setback = setbacks.find((it) => "hit" in it && it.interceptor === interceptor);
  const hit = behaviourOf(context, interceptor)(upgrade);
  if (setback ?? (hit?.effect === "refused" && upgrade.stage === "user-pods")) return weighed(setback);
  if (hit?.effect === "refused") return { outcome: "refuses", message: wordsOf(interceptor, hit) };
  if (isWebhook(interceptor)) {
    if (!hit) return undefined;
    if (backendOf(context, interceptor).health === "down" && hit.effect === "delayed") {
      return { outcome: "admits", message: "It is down, and fails open." };
    }
    const answered = upgrade.step === "creation" && hasAnswered(context, interceptor, upgrade.workload as Workload);
    return answered ? { outcome: "admits", message: "It admitted a dry run." } : { outcome: "called" };
  }
  if (hit) return { outcome: "unknown", message: hit.message };
  const { steps, validating } = passageOf(context, upgrade);
  const run = steps.find((step) => "policy" in step && step.policy === interceptor);
  const { outcome, message } = run ?? evaluatePolicy(interceptor, validating, environmentFor(context, upgrade));
  return outcome === "admits" || outcome === "changes" || outcome === "warns" ? { outcome, message } : undefined;
}

function encountersOf(context: Context, upgrade: UpgradeRequest, all: Setback[]): Encounter[] {
  const setbacks = all.filter((setback) => setback.upgrade.step === upgrade.step);
  const runs = passageAt(context, upgrade.request, context.target).steps.filter(
    (step) => "plugin" in step && !step.again,
  ) as PluginRun[];
  const plugins = (wanted: (run: PluginRun) => boolean): Encounter[] =>
    runs.filter(wanted).map((run) => ofPlugin(run, setbacks));
  const met = (interceptors: Interceptor[]): Encounter[] =>
    interceptors.flatMap((interceptor) => {
      const verdict = verdictOf(context, interceptor, upgrade, setbacks);
      const subject = subjectOf(interceptor);
      const type = isWebhook(interceptor) ? "webhook" : "policy";
      return verdict ? { type, name: subject.webhook ?? subject.name, subject, ...verdict } : [];
    });
  return [
    ...plugins(({ stage }) => stage === "mutating"),
    ...met([...context.mutations, ...context.webhooks.filter(({ type }) => type === "mutating")]),
    ...plugins(({ stage, plugin }) => stage === "validating" && plugin !== "ResourceQuota"),
    ...met(context.policies.filter((bound) => !context.mutations.includes(bound))),
    ...met(context.webhooks.filter(({ type }) => type === "validating")),
    ...plugins(({ plugin }) => plugin === "ResourceQuota"),
  ];
}

function budgetsOn(context: Context, workload: Workload, { findings }: WorkloadEntry): Encounter[] {
  const budgets = budgetsOver(context, workload).map(subjectOf);
  return budgets.map((subject) => {
    const blocks = budgets.length > 1 || findings.includes(findingId("disruption-budget-blocks-drain", subject));
    return { type: "budget", name: subject.name, subject, outcome: blocks ? "refuses" : "admits" };
  });
}

/** Empty if the Snapshot does not hold the workload with its template. */
export function journeyOf(snapshot: Snapshot, entry: WorkloadEntry, versions: Versions = {}): Journey {
  const { kind, namespace, name } = entry;
  const context = { ...contextOn(snapshot, versions), confinedTo: new Set([namespace]) };
  const workload = replayedWorkloads(context).find((it) => it.kind === kind && it.metadata.name === name);
  if (!workload) return [];
  const setbacks = setbacksIn(context).filter(({ workloads }) => workloads.includes(workload));
  return requestsOf(context, workload).map((upgrade) => ({
    step: upgrade.step as PodStep,
    id: upgrade.id,
    summary: upgrade.summary,
    sender: upgrade.request.userInfo.username,
    encounters: [
      ...encountersOf(context, upgrade, setbacks),
      ...(upgrade.step === "eviction" ? budgetsOn(context, workload, entry) : []),
    ],
  }));
}
