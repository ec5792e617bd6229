import type { AnyObject, Labels } from "@gatewatch/snapshot";
import type { RequestBody } from "../../request.ts";
import type { PodSecurityStandard } from "../answers.ts";
import { mapOf, mapsIn } from "../pod.ts";

export const LEVELS: PodSecurityStandard["level"][] = ["privileged", "baseline", "restricted"];
const LABEL = "pod-security.kubernetes.io/";

/** What the API server's own configuration file says of Pod Security. */
export interface Configuration {
  /** By the last part of the label that each stands in for, such as `enforce-version`. */
  defaults: RequestBody;
  exemptions: Record<"usernames" | "namespaces" | "runtimeClasses", unknown[]>;
}

/** The configuration stands inside an AdmissionConfiguration, or in a file of its own that one names. */
export function configurationIn(configs: AnyObject[]): Configuration | undefined {
  const lists = configs.filter(({ kind }) => kind === "AdmissionConfiguration");
  const entry = lists.flatMap(({ plugins }) => mapsIn(plugins)).find(({ name }) => name === "PodSecurity");
  const written = entry?.configuration ?? configs.find(({ kind }) => kind === "PodSecurityConfiguration");
  if (!written && (lists.length === 0 || entry)) return undefined;
  const { defaults, exemptions } = mapOf(written);
  const exempt = (key: string): unknown[] => [mapOf(exemptions)[key] ?? []].flat();
  return {
    defaults: mapOf(defaults),
    exemptions: {
      usernames: exempt("usernames"),
      namespaces: exempt("namespaces"),
      runtimeClasses: exempt("runtimeClasses"),
    },
  };
}

const ENFORCE = `${LABEL}enforce`;

/** Whether the level that a namespace enforces can refuse any pod. */
export function enforcesSomething(labels: Labels = {}, configuration?: Configuration): boolean {
  return (labels[ENFORCE] ?? (configuration?.defaults.enforce || "privileged")) !== "privileged";
}

/** What a namespace's labels ask for. A level that is misspelt enforces `restricted`, and warns of nothing. */
export function standardsOf(
  labels: Labels = {},
  configuration?: Configuration,
): Record<"enforce" | "warn", PodSecurityStandard> {
  const setting = (key: string): unknown => labels[LABEL + key] ?? (configuration?.defaults[key] || undefined);
  const standard = (mode: string, ifInvalid: PodSecurityStandard["level"]): PodSecurityStandard => {
    const version = String(setting(`${mode}-version`));
    return {
      level: LEVELS.find((level) => level === (setting(mode) ?? "privileged")) ?? ifInvalid,
      version: /^v1\.(0|[1-9]\d*)$/.test(version) ? version : "latest",
    };
  };
  const [enforce, warn] = [standard("enforce", "restricted"), standard("warn", "privileged")];
  // Unless told otherwise, a namespace warns of what its label enforces. That is how a Deployment gets its warning.
  const follows =
    labels[`${LABEL}warn`] === undefined &&
    labels[`${LABEL}enforce`] === enforce.level &&
    LEVELS.indexOf(enforce.level) > LEVELS.indexOf(warn.level);
  if (!follows) return { enforce, warn };
  return {
    enforce,
    warn: { ...enforce, ...(labels[`${LABEL}warn-version`] !== undefined && { version: warn.version }) },
  };
}
