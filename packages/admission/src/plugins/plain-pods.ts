// Most pods give the built-in plugins nothing to judge, and that shows without making the pod.
import type { Environment } from "../environment.ts";
import { enforcesSomething } from "./pod-security/configuration.ts";
import { asPod, textOf } from "./pod.ts";

const CLASS_FIELDS = ["priorityClassName", "priority", "preemptionPolicy", "runtimeClassName", "overhead"];

/** Whether no plugin can refuse a pod from this template, or leave a doubt. If false, only running them tells. */
export function isPlainPod(template: unknown, name: string, { podRules }: Environment): boolean {
  const spec = asPod(template)?.spec;
  if (!spec || CLASS_FIELDS.some((field) => spec[field] !== undefined)) return false;
  if (podRules.unread("LimitRange") ?? podRules.unread("ResourceQuota")) return false;
  if (podRules.limitRangesIn(name).length > 0 || podRules.quotasIn(name).length > 0) return false;

  const { found } = podRules.find({ kind: "Namespace", name });
  if (!found || found.status?.phase === "Terminating") return false;
  if (enforcesSomething(found.metadata.labels, podRules.podSecurity)) return false;
  const account = textOf(spec.serviceAccountName || spec.serviceAccount) || "default";
  return podRules.find({ kind: "ServiceAccount", namespace: name, name: account }).found !== undefined;
}
