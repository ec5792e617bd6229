import { minorOf } from "@gatewatch/reference";
import type { Environment } from "../../environment.ts";
import { type AdmissionRequest, UNKNOWN } from "../../request.ts";
import type { Path, PodSecurityStandard, Violation } from "../answers.ts";
import { plainNamespace } from "../namespace-lifecycle.ts";
import { withoutGatedFields } from "../new-pod.ts";
import { type Answer, isPod, type Plugin, UNKNOWN_POD } from "../plugin.ts";
import { asPod, containersOf, type Pod, read } from "../pod.ts";
import { BASELINE } from "./baseline.ts";
import { type Check, Inspection } from "./check.ts";
import { standardsOf } from "./configuration.ts";
import { RESTRICTED } from "./restricted.ts";

const TEMPLATE = ["spec", "template"];
/** Where each resource that makes pods keeps their template. */
const TEMPLATES = new Map([
  ["/podtemplates", ["template"]],
  ["/replicationcontrollers", TEMPLATE],
  ...["deployments", "replicasets", "statefulsets", "daemonsets"].map((name) => [`apps/${name}`, TEMPLATE] as const),
  ["batch/jobs", TEMPLATE],
  ["batch/cronjobs", ["spec", "jobTemplate", ...TEMPLATE]],
]);

const standards = new Map<string, Check[]>();

function checksOf(level: PodSecurityStandard["level"], minor: number): Check[] {
  const key = `${level} ${minor}`;
  if (!standards.has(key)) {
    const checks = [...BASELINE, ...(level === "restricted" ? RESTRICTED : [])].filter(
      ({ since = 0 }) => since <= minor,
    );
    standards.set(
      key,
      checks.filter(({ id }) => !checks.some(({ replaces }) => replaces === id)),
    );
  }
  return standards.get(key) as Check[];
}

/** The checks of a standard that a pod breaks. A version newer than the server's own means the server's. */
function inspect(
  pod: Pod,
  { level, version }: PodSecurityStandard,
  environment: Environment,
): { violations: Violation[]; undecided?: Path } {
  if (level === "privileged") return { violations: [] };
  const server = minorOf(environment.version);
  const minor = Math.min(server, version === "latest" ? Infinity : minorOf(version));
  const inspection = new Inspection(
    pod,
    minor,
    server,
    minor >= 35 || environment.hasGate("UserNamespacesPodSecurityStandards"),
  );
  const violations: Violation[] = [];
  for (const check of checksOf(level, minor)) {
    const fields = check.find(inspection);
    if (fields.length === 0) continue;
    const [reason, detail] = check.words(fields, inspection);
    violations.push({ check: check.id, reason, detail, fields });
  }
  return { violations, undecided: inspection.undecided };
}

function describe({ level, version }: PodSecurityStandard, violations: Violation[]): string {
  return `PodSecurity "${level}:${version}": ${violations.map(({ reason, detail }) => `${reason} (${detail})`).join(", ")}`;
}

/** A running pod is judged again only when it gains a container or changes an image. */
function changesImages({ object, oldObject }: AdmissionRequest): boolean | undefined {
  const [images, oldImages] = [object, oldObject].map(asPod).map(
    (pod) =>
      pod &&
      containersOf(pod)
        .map(({ fields }) => fields.image)
        .join(),
  );
  return images === undefined || oldImages === undefined ? undefined : images !== oldImages;
}

/** The pod, or the pod's template, that the request has to be judged by. */
function subjectOf(request: AdmissionRequest): unknown {
  const { operation, resource, subResource, object } = request;
  if (operation !== "CREATE" && operation !== "UPDATE") return undefined;
  if (!isPod(request)) {
    const path = subResource ? undefined : TEMPLATES.get(`${resource.group}/${resource.resource}`);
    return path && read(object, ...path);
  }
  if (subResource && subResource !== "ephemeralcontainers") return undefined;
  const isJudged = operation === "CREATE" || changesImages(request);
  return isJudged === undefined ? UNKNOWN : isJudged ? object : undefined;
}

function warnOf(pod: Pod, standard: PodSecurityStandard, environment: Environment): Answer {
  const { violations } = inspect(pod, standard, environment);
  return violations.length > 0 ? { warning: `would violate ${describe(standard, violations)}` } : {};
}

/** Refuses only pods. The workloads that make them get a warning at most. */
export const podSecurity: Plugin = (request, environment) => {
  const subject = subjectOf(request);
  if (subject === undefined) return undefined;
  const { namespace: name = "", userInfo } = request;
  const { podRules } = environment;
  const pod = asPod(subject);
  const exempt = podRules.podSecurity?.exemptions;
  if (exempt?.namespaces.includes(name) || exempt?.usernames.includes(userInfo.username)) return {};
  if (exempt?.runtimeClasses.includes(pod?.spec.runtimeClassName)) return {};

  const { found, doubt } = podRules.find({ kind: "Namespace", name });
  const { enforce, warn } = standardsOf(found?.metadata.labels, podRules.podSecurity);
  if (!isPod(request))
    return pod && warn.level !== "privileged"
      ? warnOf(withoutGatedFields(pod, environment), warn, environment)
      : undefined;
  if (doubt?.cause === "unread") return { doubt };
  if (!pod) return enforce.level === "privileged" ? {} : UNKNOWN_POD;
  const { violations, undecided } = inspect(pod, enforce, environment);
  if (violations.length > 0) {
    const facts = {
      object: found ?? plainNamespace(name),
      ...enforce,
      violations,
      exemptionsKnown: exempt !== undefined,
    };
    return { refusals: [{ cause: "pod-security", ...facts, reason: `violates ${describe(enforce, violations)}` }] };
  }
  if (undecided) return { doubt: { cause: "value", path: undecided } };
  return warn.level === enforce.level && warn.version === enforce.version ? {} : warnOf(pod, warn, environment);
};
