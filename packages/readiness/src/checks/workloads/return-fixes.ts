// Ways to let refused pods back in, from both sides: change the rule, or change the workloads.
import type { Refusal } from "@gatewatch/admission";
import type { Workload } from "@gatewatch/snapshot";
import type { Observation } from "../../check.ts";
import type { Cluster } from "../../cluster/cluster.ts";
import { type Change, setting } from "../../fixes/change.ts";
import { kubectl } from "../../kubectl.ts";
import type { Fix } from "../../report.ts";
import { isWebhook } from "../../subject.ts";
import { code, list, qualified } from "../../text.ts";
import { isNewStandard, type Setback, type Unexplained } from "../../workloads/setbacks.ts";
import { advice } from "../wiring/edits.ts";
import { templateFixes } from "./template-fixes.ts";

type Of<Cause extends Refusal["cause"]> = Extract<Refusal, { cause: Cause }>;

const POD_SECURITY = "pod-security.kubernetes.io/";
const FOR_THE_WINDOW = "Run the undo once the upgrade is over. The next eviction after that strands the pods again.";

function labelling({ object }: Of<"pod-security">, labels: Record<string, string>): Change["edits"] {
  const fields = Object.entries(labels).map(([key, value]) => ({
    path: ["metadata", "labels", POD_SECURITY + key],
    value,
  }));
  return [{ object, patch: setting(object, fields) }];
}

function pin(cluster: Cluster, refusal: Of<"pod-security">, hop: string): Change {
  const version = `v${cluster.hops[cluster.hops.findIndex((it) => it === hop) - 1] ?? cluster.current}`;
  return {
    title: `Pin Pod Security to ${code(version)}`,
    description: `This can stay in place after the upgrade. The namespace keeps the ${code(refusal.level)} standard that it has now, without the checks that later versions add.`,
    edits: labelling(refusal, { "enforce-version": version }),
  };
}

/** Enforces the strictest level that the pods meet. */
function warnInstead(refusal: Of<"pod-security">): Change[] {
  const lower = refusal.level === "restricted" ? ["baseline", "privileged"] : ["privileged"];
  return lower.map((enforce) => ({
    title: `Warn at ${code(refusal.level)}, and enforce ${code(enforce)}, for the duration`,
    description: FOR_THE_WINDOW,
    givesUp: `Any pod in ${code(refusal.object.metadata.name)} that is ${code(enforce)} but not ${code(refusal.level)} is admitted, with a warning.`,
    edits: labelling(refusal, { enforce, warn: refusal.level }),
  }));
}

function liftQuota(refusals: Of<"quota-unspecified" | "quota-exceeded">[]): Change[] {
  const [{ object }] = refusals as [Of<"quota-exceeded">];
  const names = refusals.flatMap((it) =>
    ("exceeded" in it ? it.exceeded : it.unspecified).map(({ resource }) => resource),
  );
  const resources = [...new Set(names)].sort();
  const removals = resources.map((name) => ({ path: ["spec", "hard", name], value: undefined }));
  return [
    {
      title: `Lift the quota on ${list(resources.map(code))} for the duration`,
      description: FOR_THE_WINDOW,
      givesUp: "Until it is restored, the namespace can use any amount of that.",
      edits: [{ object, patch: setting(object, removals) }],
    },
  ];
}

function create({ snapshot }: Cluster, { kind, namespace, name }: Of<"missing">["missing"]): Fix {
  const title = `Create ${kind} ${code(qualified({ namespace, name }))} again`;
  if (kind !== "ServiceAccount") return advice(title, "Apply it from wherever it came, with the values that it had.");
  const run = (verb: string): string[] => [kubectl(snapshot, verb, "serviceaccount", name, `--namespace=${namespace}`)];
  return {
    title,
    description: "Its annotations do not come back with it.",
    commands: run("create"),
    undo: run("delete"),
  };
}

function ofPlugin(
  cluster: Cluster,
  setbacks: Setback[],
  worst: Setback,
  refusal: Refusal | Unexplained,
): Observation["fixes"] {
  const refusals = setbacks.flatMap((setback) => ("refusal" in setback ? setback.refusal : []));
  const templates = templateFixes(cluster, setbacks);
  switch (refusal.cause) {
    case "pod-security": {
      const pinned = isNewStandard(cluster, worst) ? [pin(cluster, refusal, worst.hops[0] ?? "")] : [];
      return [...pinned, { oneOf: warnInstead(refusal) }, ...templates];
    }
    case "missing":
      return [create(cluster, refusal.missing), ...templates];
    case "quota-unspecified":
    case "quota-exceeded":
      return [...liftQuota(refusals as Of<typeof refusal.cause>[]), ...templates];
    case "limit-range": {
      const givesUp = "Until it is restored, new pods get neither its bounds nor its defaults.";
      const title = "Back up and delete the LimitRange for the duration";
      return [{ title, description: FOR_THE_WINDOW, givesUp, edits: [{ object: refusal.object }] }, ...templates];
    }
    case "class-conflict":
    case "dry-run":
      return templates;
    default:
      return [advice("Finish deleting the namespace", "A namespace that is being deleted cannot be brought back.")];
  }
}

/** `setbacks` have one cause, and the worst comes first. */
export function fixesFor(
  cluster: Cluster,
  setbacks: Setback[],
  workloads: Workload[],
): Pick<Observation, "fixes" | "remedies" | "exempt"> {
  const worst = setbacks[0] as Setback;
  if ("refusal" in worst) return { fixes: ofPlugin(cluster, setbacks, worst, worst.refusal) };
  if (worst.hit.effect === "unknown") return {};
  const denies = !isWebhook(worst.interceptor) || worst.hit.cause === "denial";
  return {
    fixes: denies ? templateFixes(cluster, setbacks) : [],
    remedies: true,
    exempt: workloads,
  };
}
