import type { Budget, Bindings, Result } from "@gatewatch/cel";
import type { Policy } from "@gatewatch/snapshot";
import type { Environment } from "./environment.ts";
import { budgetFor, evaluate, NEAR_BUDGET, OUT_OF_BUDGET } from "./expressions.ts";
import type { BindingResult, Change, Failure } from "./results.ts";

const MAX_MESSAGE_BYTES = 5 * 1024;

/** What a policy's validations and audit annotations make of one request and one parameter. */
export interface Evaluation
  extends
    Required<Pick<BindingResult, "validations" | "auditAnnotations">>,
    Pick<BindingResult, "remarks" | "ignored" | "overBudget">,
    Change {
  failures: Failure[];
  /** Why some could not be decided. */
  unknowns: string[];
}

export function emptyEvaluation(failures: Failure[] = []): Evaluation {
  return { failures, unknowns: [], validations: [], auditAnnotations: [] };
}

/** Notes why part of a policy cannot be decided. A limit on work is said first. */
export function noteUnknown(
  evaluation: Pick<Evaluation, "unknowns" | "overBudget">,
  what: string,
  why: { reason: string; overBudget?: boolean },
): void {
  const sentence = `${what} cannot be decided: ${why.reason}.`;
  if (why.overBudget && !evaluation.overBudget) evaluation.unknowns.unshift(sentence);
  else evaluation.unknowns.push(sentence);
  if (why.overBudget) evaluation.overBudget = true;
}

/** Running out of budget is one error, which takes the place of every result. */
function withinBudget(evaluation: Evaluation, { isExceeded }: Budget, failsClosed: boolean): Evaluation {
  if (isExceeded === true) {
    return emptyEvaluation(failsClosed ? [{ cause: "error", message: OUT_OF_BUDGET }] : []);
  }
  // That error would fail a request that passes, or with `Ignore` pass one that fails.
  if (!isExceeded || failsClosed === evaluation.failures.length > 0) return evaluation;
  if (!evaluation.overBudget) noteUnknown(evaluation, "Its expressions", { reason: NEAR_BUDGET, overBudget: true });
  return { ...evaluation, failures: [] };
}

/** What a messageExpression gives, or why the server does not use it. */
function computeMessage(result: Result): { text: string } | { why: string } {
  if (result.kind === "unknown")
    return { why: `cannot be decided, so the server's words may differ: ${result.reason}` };
  const unused = (why: string): { why: string } => ({ why: `is passed over, because ${why}` });
  if (result.kind === "error") return unused(`it fails: ${result.message}`);
  const text = typeof result.value === "string" ? result.value.trim() : "";
  if (!text) return unused("it gives no text");
  if (text.includes("\n")) return unused("it holds a line break");
  return new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES ? unused("it is longer than 5 KiB") : { text };
}

/** failurePolicy covers errors only: a validation that is false fails even with `Ignore`. */
export function validate(policy: Policy, bindings: Bindings, environment: Environment): Evaluation {
  const { validations, messages, auditAnnotations } = environment.compiler.policy(policy);
  const failsClosed = policy.spec.failurePolicy === "Fail";
  const evaluation: Evaluation = emptyEvaluation();
  const [budget, annotationBudget] = [budgetFor("others", environment), budgetFor("others", environment)];

  for (const [index, validation] of validations.entries()) {
    const result = evaluate(validation, bindings, environment, budget);
    if (budget.isExceeded === true) return withinBudget(evaluation, budget, failsClosed);
    evaluation.validations.push(result.kind === "value" ? `${result.value === true}` : result.kind);
    if (result.kind === "unknown") {
      noteUnknown(evaluation, `Validation ${index + 1}`, result);
    } else if (result.kind === "error") {
      if (failsClosed) evaluation.failures.push({ cause: "error", message: result.message });
    } else if (result.value !== true) {
      const { message, expression, reason } = policy.spec.validations![index]!;
      const computed = messages[index] && computeMessage(evaluate(messages[index], bindings, environment, budget));
      const fallback = message?.trim() || `failed expression: ${expression.trim()}`;
      evaluation.failures.push({
        cause: "validation",
        message: computed && "text" in computed ? computed.text : fallback,
        reason,
      });
      if (computed && "why" in computed) {
        (evaluation.remarks ??= []).push(`The messageExpression of validation ${index + 1} ${computed.why}.`);
      }
    }
  }

  for (const [index, annotation] of auditAnnotations.entries()) {
    const result = evaluate(annotation, bindings, environment, annotationBudget);
    if (result.kind === "error" && failsClosed) {
      evaluation.failures.push({ cause: "annotation", message: result.message });
    } else if (result.kind === "value" && typeof result.value === "string" && result.value.trim()) {
      evaluation.auditAnnotations.push([policy.spec.auditAnnotations![index]!.key, result.value.trim()]);
    }
  }
  return withinBudget(withinBudget(evaluation, budget, failsClosed), annotationBudget, failsClosed);
}
