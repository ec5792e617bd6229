import { groupBy, type KubeObject } from "@gatewatch/snapshot";
import type { Context } from "../cluster/context.ts";
import { managerOf } from "../cluster/manager.ts";
import type { Observed } from "../observe.ts";
import { bySeverity } from "../replay/severity.ts";
import type { UpgradeRequest } from "../replay/upgrade-request.ts";
import type { Fix, Report } from "../report.ts";
import { type Interceptor, objectOf, subjectOf } from "../subject.ts";
import { count } from "../text.ts";
import type { Change } from "./change.ts";
import { exclusions, exemption } from "./exclusion.ts";
import { present } from "./present.ts";
import type { Prover } from "./proof.ts";
import { deletion, relaxations } from "./remedies.ts";
import { vetoOf } from "./vetoes.ts";

function requestsIn(findings: Observed[]): UpgradeRequest[] {
  const distinct = new Set<UpgradeRequest>();
  for (const { requests = [] } of findings) for (const request of requests) distinct.add(request);
  return [...distinct];
}

function revealed(reveals: Observed[]): string {
  const [worst] = reveals.toSorted(bySeverity);
  if (!worst) return " and adds none.";
  const what = reveals.length > 1 ? `${reveals.length} others, of which the worst is` : "another,";
  return `. It uncovers ${what} ${worst.severity === "info" ? "for information" : `a ${worst.severity}`}: ${worst.title}`;
}

function proofOf(findings: Observed[], uncovered: Observed[]): Fix["proof"] {
  const requests = requestsIn(findings);
  const reveals = uncovered.map(({ id }) => id).sort();
  const cleared = `${findings.length > 1 ? "these findings" : "the finding"}${revealed(uncovered)}`;
  if (requests.length === 0)
    return { basis: "configuration", summary: `Judging the changed configuration clears ${cleared}`, reveals };
  const counts = [...groupBy(requests, ({ basis }) => basis)].map(([basis, some]) =>
    count(some.length, `${basis} request`),
  );
  return {
    basis: requests.every(({ basis }) => basis === "recorded") ? "recorded" : "modelled",
    summary: `Replaying ${counts.join(" and ")} through the changed configuration clears ${cleared}`,
    reveals,
  };
}

/** Of these ways to the same end, the first that clears the findings and uncovers the fewest others. */
function firstProved(
  prover: Prover,
  findings: Observed[],
  subject: KubeObject | undefined,
  changes: Iterable<Change>,
): Fix[] {
  let best: { change: Change; reveals: Observed[] } | undefined;
  for (const change of changes) {
    const reveals = prover.prove(findings, change.edits);
    if (reveals && reveals.length < (best?.reveals.length ?? Infinity)) best = { change, reveals };
    if (reveals?.length === 0) break;
  }
  if (!best) return [];
  const { context } = prover;
  const fix = present(context.snapshot, best.change, subject, proofOf(findings, best.reveals));
  const veto = vetoOf(context, best.change.edits);
  return [veto ? { ...fix, description: `${veto} ${fix.description ?? ""}`.trim() } : fix];
}

function exclusionsFor(context: Context, interceptor: Interceptor, findings: Observed[]): Iterable<Change> {
  // Users' own pods are never excluded.
  const requests = requestsIn(findings).filter(({ stage }) => stage !== "user-pods");
  return requests.length > 0 ? exclusions(context, interceptor, requests) : [];
}

function interceptorOf({ subject, remedies }: Observed): Interceptor | undefined {
  return remedies && ("configuration" in subject || "policy" in subject) ? subject : undefined;
}

function providerOf({ snapshot }: Context, object: KubeObject): string | undefined {
  const manager = managerOf(object, snapshot.provider);
  return manager?.tool === "provider" ? manager.label : undefined;
}

/** A finding's fixes, least disruptive first. A change is offered only if judging its result clears the finding. */
export function fixesFor(prover: Prover, finding: Observed): Fix[] {
  const { context } = prover;
  const { fixes = [] } = finding;
  const object = objectOf(finding.subject);
  const advice = fixes.filter((fix) => "commands" in fix);

  const provider = object && providerOf(context, object);
  if (provider) {
    const description = `${provider} manages this object and would undo any change to it, so there is no patch.`;
    return [...advice, { title: `Ask ${provider} about it`, description, commands: [], undo: [] }];
  }

  const prove = (changes: Iterable<Change>): Fix[] => firstProved(prover, [finding], object, changes);
  const own = fixes.flatMap((fix) => {
    if ("commands" in fix) return [fix];
    if ("oneOf" in fix) return prove(fix.oneOf);
    if ("edits" in fix) return prove([fix]);
    const { change, ...words } = fix;
    return object ? prove([{ ...words, edits: [{ object, patch: change }] }]) : [];
  });
  const interceptor = interceptorOf(finding);
  if (!interceptor) return own;
  // A broken backend is still broken when it fails open.
  const relaxed = finding.check.group === "Wiring" ? [] : prove(relaxations(context, interceptor, finding.hits));
  return [
    ...own,
    ...prove(exclusionsFor(context, interceptor, [finding])),
    ...relaxed,
    ...prove(finding.exempt ? exemption(interceptor, finding.exempt) : []),
    ...prove([deletion(context, interceptor)]),
  ];
}

/** Each patch fails once another has changed its object, so several findings on one subject also get a single patch. */
export function combinedFixes(prover: Prover, findings: Observed[]): Report["combinedFixes"] {
  const { context } = prover;
  const onPath = findings.filter(({ requests }) => requests?.length);
  return [...groupBy(onPath, interceptorOf)].flatMap(([interceptor, own]) => {
    const object = interceptor && objectOf(interceptor);
    if (!object || own.length < 2 || providerOf(context, object)) return [];
    return firstProved(prover, own, object, exclusionsFor(context, interceptor, own)).map((fix) => ({
      subject: subjectOf(interceptor),
      clears: own.map(({ id }) => id),
      fix,
    }));
  });
}
