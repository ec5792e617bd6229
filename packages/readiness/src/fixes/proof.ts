import { groupBy } from "@gatewatch/snapshot";
import type { Check } from "../check.ts";
import { type Context, type Focus, focused } from "../cluster/context.ts";
import { type Judgement, observe, type Observed } from "../observe.ts";
import { bySeverity } from "../replay/severity.ts";
import { type Edit, keyOf } from "./change.ts";
import { confinedFocusesOf } from "./confined-focus.ts";
import { focusesOf } from "./focus.ts";
import { type Trial, tryEdits } from "./trial.ts";

/** What the checks that a fix can affect find after it. The findings of the others stand. */
interface Outcome {
  rerun: Check[];
  /** By id, whether each is only an aside. */
  left: Map<string, boolean>;
  /** Findings that are new, or more severe. */
  reveals: Observed[];
}

/** Gives undefined for a check whose findings the trial cannot change. */
function focusFor(trial: Trial): (check: Check) => Focus | undefined {
  const { before, after } = trial;
  const sameCluster = after.cache === before.cache;
  const focuses = sameCluster ? focusesOf(trial) : confinedFocusesOf(trial);
  if (!focuses) return ({ reads }) => (reads.includes("history") ? undefined : after);
  return ({ reads }) => {
    for (const reading of reads) if (focuses[reading]) return focuses[reading];
    return reads.length === 0 && !sameCluster ? after : undefined;
  };
}

/** Judges a cluster again after a change, and gives what a fresh judgement of the changed Snapshot would. */
export class Prover {
  readonly #outcomes = new Map<string, Outcome>();
  /** Checks that read the same have the same focus. */
  readonly #alike: Check[][];

  constructor(
    readonly context: Context,
    readonly checks: readonly Check[],
    readonly judgement: Judgement,
  ) {
    this.#alike = [...groupBy(checks, ({ reads }) => reads.join()).values()];
  }

  /** If the edits clear all of the findings, those that they reveal. Otherwise undefined. */
  prove(findings: Observed[], edits: Edit[]): Observed[] | undefined {
    const key = keyOf(edits);
    const outcome = this.#outcomes.get(key) ?? this.#judgeAfter(edits);
    this.#outcomes.set(key, outcome);
    const gone = ({ id, check, aside }: Observed): boolean =>
      outcome.rerun.includes(check) && (!outcome.left.has(id) || (outcome.left.get(id) === true && !aside));
    return findings.every(gone) ? outcome.reveals : undefined;
  }

  #judgeAfter(edits: Edit[]): Outcome {
    const trial = tryEdits(this.context, edits);
    const outcome: Outcome = { rerun: [], left: new Map(), reveals: [] };
    const isWorse = (left: Observed): boolean => {
      const known = this.judgement.get(left.id);
      return !left.check.ofThePresent && (!known || bySeverity(left, known) < 0);
    };
    const focusOf = focusFor(trial);
    for (const checks of this.#alike) {
      const focus = focusOf(checks[0] as Check);
      if (!focus) continue;
      outcome.rerun.push(...checks);
      const revealing: Check[] = [];
      for (const left of observe(focused(trial.after, focus, true), checks).values()) {
        outcome.left.set(left.id, left.aside ?? false);
        if (isWorse(left) && !revealing.includes(left.check)) revealing.push(left.check);
      }
      if (revealing.length === 0) continue;
      // What a fix uncovers is told in words, and those need the whole of it.
      outcome.reveals.push(...[...observe(focused(trial.after, focus), revealing).values()].filter(isWorse));
    }
    return outcome;
  }
}
