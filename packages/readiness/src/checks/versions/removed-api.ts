import {
  compareMinors,
  findRemovedApi,
  type Minor,
  REMOVED_APIS,
  type RemovedApi,
  replacementAt,
} from "@gatewatch/reference";
import type { Rule } from "@gatewatch/snapshot";
import { defineCheck, type Observation } from "../../check.ts";
import type { Context } from "../../cluster/context.ts";
import { code, list } from "../../text.ts";
import { advice } from "../wiring/edits.ts";
import { usesOfRemovedApis } from "./api-uses.ts";
import { firstHopFrom, inOrder } from "./hops.ts";

const REMOVED_VERSIONS = new Set(REMOVED_APIS.map(({ apiVersion }) => apiVersion.split("/")[1]));

function isServed(apiVersion: string, resource: string, version: Minor): boolean {
  const removedIn = findRemovedApi(apiVersion, resource)?.removedIn;
  return !removedIn || compareMinors(removedIn, version) > 0;
}

function namesResource({ resources }: Rule, resource: string): boolean {
  return resources.some((written) => [resource, "*"].includes(written.split("/")[0] ?? ""));
}

/** Whether a rule names the resource in a version that the target serves, which `matchPolicy: Equivalent` then reaches. */
function isStillCovered(rules: Rule[], api: RemovedApi, replacement: string, target: Minor): boolean {
  const group = replacement.split("/").at(-2) ?? "";
  return rules.some(
    (rule) =>
      namesResource(rule, api.resource) &&
      (rule.apiGroups.includes("*") || rule.apiGroups.includes(group)) &&
      rule.apiVersions.some((version) => isServed(`${group}/${version}`, api.resource, target)),
  );
}

/** A rule that names only versions which are gone stops matching, without an error. */
function pinned(context: Context, subject: Observation["subject"], name: string, rules: Rule[] = []): Observation[] {
  if (!rules.some(({ apiVersions }) => apiVersions.some((version) => REMOVED_VERSIONS.has(version)))) return [];
  const lost = REMOVED_APIS.flatMap((api) => {
    const [group = "", version = ""] = api.apiVersion.split("/");
    const hop = firstHopFrom(context, api.removedIn);
    const replacement = replacementAt(api, context.target);
    const pins = (rule: Rule): boolean =>
      rule.apiGroups.includes(group) && rule.apiVersions.includes(version) && namesResource(rule, api.resource);
    return hop && replacement && rules.some(pins) && !isStillCovered(rules, api, replacement, context.target)
      ? { ...api, hop, replacement }
      : [];
  });
  // Of several versions of one resource, the rule works until the last has gone.
  const last = [
    ...new Map(
      lost.toSorted((a, b) => compareMinors(a.removedIn, b.removedIn)).map((api) => [api.resource, api]),
    ).values(),
  ];
  if (last.length === 0) return [];
  const ahead = last.some(({ removedIn }) => compareMinors(removedIn, context.current) > 0);
  const replacements = [...new Set(last.map(({ replacement }) => code(replacement)))];
  return [
    {
      subject,
      severity: ahead ? "warning" : "info",
      hops: inOrder(last.map(({ hop }) => hop)),
      title: `${code(name)} ${ahead ? "will stop seeing" : "no longer sees"} ${list(last.map(({ resource }) => code(resource)))}.`,
      detail: `Its rules name only ${list([...new Set(last.map((api) => `${code(api.apiVersion)} (removed in ${api.removedIn})`))])}. Such requests then pass unchecked, and nothing says so.`,
      fixes: [
        advice(
          `Name ${list(replacements)} in the rules`,
          "Do so once the webhook or policy can handle objects of that version.",
        ),
      ],
    },
  ];
}

export const removedApi = defineCheck({
  id: "removed-api",
  group: "Versions",
  phase: "before",
  guide: "removed-apis-and-features",
  sees:
    "API versions that a hop removes, in files, managedFields, last-applied configurations, the API server's metrics, " +
    "Helm releases when asked for, and the rules of webhooks and policies.",
  cannotSee: "Manifests that were not scanned, and clients that have not called since the API server started.",
  reads: ["interceptors"],
  *run(context) {
    yield* usesOfRemovedApis(context);
    for (const webhook of context.webhooks) yield* pinned(context, webhook, webhook.name, webhook.rules);
    for (const bound of context.policies) {
      yield* pinned(context, bound, bound.policy.metadata.name, bound.policy.spec.matchConstraints?.resourceRules);
    }
  },
});
