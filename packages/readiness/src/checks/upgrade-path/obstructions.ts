import { PRECEDENTS } from "@gatewatch/reference/requests";
import type { Rule } from "@gatewatch/snapshot";
import { inBrief, type Observation, type Stranded } from "../../check.ts";
import type { Context } from "../../cluster/context.ts";
import { type Hit, isNeeded, reasonOf, wordsOf } from "../../replay/hits.ts";
import { podHits } from "../../replay/pod-hits.ts";
import type { UpgradeRequest } from "../../replay/upgrade-request.ts";
import { type Interceptor, isWebhook } from "../../subject.ts";
import { code, count, list } from "../../text.ts";
import { backendOf } from "../../wiring/backend.ts";
import { hopsOf, isHostedByProvider, rankingOf } from "./ranking.ts";

/** How one check words what is at stake. */
export interface Stakes {
  /** What goes wrong, given `will` or `may`: "Drains will stall". */
  outcome(will: string, hits: Hit[]): string;
  /** What the requests are called: "start-up write". */
  noun: string;
  /** A closing sentence on what follows from it. */
  consequence(worst: Hit): string;
}

export function nameOf(interceptor: Interceptor): string {
  return isWebhook(interceptor) ? code(interceptor.name) : `policy ${code(interceptor.policy.metadata.name)}`;
}

function titleOf(interceptor: Interceptor, stakes: Stakes, worst: Hit, hits: Hit[]): string {
  const name = nameOf(interceptor);
  const certain = isNeeded(worst) && !worst.doubtful && worst.effect !== "unknown";
  const outcome = stakes.outcome(certain ? "will" : "may", hits);
  if (worst.effect === "depends") return `${outcome} if ${name} is unreachable.`;
  if (worst.effect === "unknown") return `${outcome}: what ${name} does is unknown.`;
  if (worst.cause === "down") return `${outcome}, because ${name} is down.`;
  if (worst.cause === "condition-error") return `${outcome}, because a matchCondition of ${name} errors.`;
  return `${outcome}, because ${name} denies ${count(hits.length, "request")}.`;
}

/** A `*` says little without its API group. */
function resourcesOf({ resources = [], apiGroups = [] }: Partial<Rule> = {}): string {
  const names = list(resources.map(code), 3);
  if (!resources.some((resource) => resource.startsWith("*"))) return names;
  const groups = apiGroups.map((group) => (group ? code(group) : "the core group"));
  return `${names} in ${apiGroups.includes("*") ? "every API group" : list(groups, 3)}`;
}

function causeOf(context: Context, interceptor: Interceptor, stakes: Stakes, worst: Hit, hits: Hit[]): string {
  const more = hits.length > 1 ? ` and ${count(hits.length - 1, `more ${stakes.noun}`)}` : "";
  const requests = `the request to ${worst.upgrade.summary}${more}`;
  const reason = reasonOf(worst).replace(/\.?$/, ".");
  if (!isWebhook(interceptor)) {
    return worst.effect === "unknown" ? `It may deny ${requests}. ${reason}` : `It denies ${requests}: ${reason}`;
  }
  const resources = resourcesOf(interceptor.rules?.[worst.match?.rule ?? 0]);
  if (worst.effect === "unknown") return `It fails closed on ${resources}, and may catch ${requests}. ${reason}`;
  if (worst.cause === "condition-error") return `It fails closed, so the error refuses ${requests}. ${reason}`;

  const backend = backendOf(context, interceptor);
  const state = {
    down: `Every call fails, because ${backend.reason}.`,
    degraded: `Some calls already fail: ${backend.reason}.`,
    healthy: "Its backend is healthy now.",
    unknown: `Whether it answers now is unknown: ${backend.reason}.`,
  }[backend.health];
  const hosted = isHostedByProvider(context, interceptor) ? " The provider runs it as part of the control plane." : "";
  return `It fails closed on ${resources}, which catches ${requests}. ${state}${hosted}`;
}

function caveatOf(context: Context, { upgrade, doubtful }: Hit, hits: Hit[]): string[] {
  const unrecorded = hopsOf(
    context,
    hits.filter((hit) => hit.upgrade.need === "suspected"),
  );
  if (hits.some(({ habitual }) => habitual)) {
    const precedents = list(PRECEDENTS.map(({ to }) => to));
    return [`There is no recording for ${list(unrecorded)}, but it would stop each of the hops to ${precedents}.`];
  }
  if (unrecorded.length > 0)
    return [`For ${list(unrecorded)} it is only suspected: other upgrades' writes stand in for a recording.`];
  if (upgrade.need === "occasional") return ["Only some upgrades depend on this request."];
  return doubtful ? ["That rests on an example object, and the real one may pass."] : [];
}

function strandedBy(context: Context, interceptor: Interceptor, stage: UpgradeRequest["stage"]): Stranded[] {
  return podHits(context, interceptor, stage)
    .filter(({ hit: { effect } }) => effect === "refused" || (effect === "unknown" && !isWebhook(interceptor)))
    .map(({ hit, workloads }) => ({
      workloads,
      outcome: hit.effect === "refused" ? "refused" : "unknown",
      message: wordsOf(interceptor, hit),
    }));
}

/** Each webhook or policy that refuses a request of this stage, or would if it were unreachable. */
export function* obstructions(
  context: Context,
  stage: UpgradeRequest["stage"],
  stakes: Stakes,
): Generator<Observation> {
  for (const interceptor of [...context.webhooks, ...context.policies]) {
    const ranking = rankingOf(context, interceptor, stage);
    if (!ranking) continue;
    const { hits, worst, asBad, severity, hops, requests } = ranking;
    if (context.brief) {
      yield inBrief(interceptor, severity);
      continue;
    }
    yield {
      subject: interceptor,
      severity,
      hops,
      title: titleOf(interceptor, stakes, worst, asBad),
      detail: [
        causeOf(context, interceptor, stakes, worst, hits),
        ...caveatOf(context, worst, hits),
        stakes.consequence(worst),
      ].join(" "),
      hits,
      stranded: strandedBy(context, interceptor, stage),
      requests,
      remedies: true,
    };
  }
}
