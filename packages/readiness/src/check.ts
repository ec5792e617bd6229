import type { CheckId, GuideId, Minor } from "@gatewatch/reference";
import type { Origin, Workload } from "@gatewatch/snapshot";
import type { Cluster } from "./cluster/cluster.ts";
import type { Context } from "./cluster/context.ts";
import type { Severity } from "./entries.ts";
import type { Change } from "./fixes/change.ts";
import type { Hit } from "./replay/hits.ts";
import type { UpgradeRequest } from "./replay/upgrade-request.ts";
import type { Evidence, Facts, Fix, PatchOperation, Phase } from "./report.ts";
import type { About } from "./subject.ts";

export type CheckGroup = "Upgrade path" | "Workloads" | "Wiring" | "Policies" | "Versions" | "History";

/** A change to the subject. The runner offers it only if judging the changed Snapshot clears the finding. */
export interface Proposal extends Pick<Fix, "title" | "description" | "givesUp"> {
  /** JSON Patch without tests: the runner adds them, with the diff, commands and undo. */
  change: PatchOperation[];
}

/** Workloads whose pods a finding keeps from going or coming back, or may. */
export interface Stranded {
  workloads: Workload[];
  outcome: "refused" | "unknown";
  /** In the server's words, where it has any. */
  message: string;
}

/** What a check yields. The runner keeps the worst one per subject, and stamps it into a Finding. */
export interface Observation {
  subject: About;
  severity: Severity;
  title: string;
  detail: string;
  /** Defaults to every hop. */
  hops?: Minor[];
  facts?: Facts;
  /** The subject's field that is at fault, or the place in files where that is not enough to find it. */
  field?: (string | number)[];
  origin?: Origin;
  evidence?: Evidence[];
  /** Requests to show after that evidence, worst first. */
  hits?: Hit[];
  stranded?: Stranded[];
  /**
   * Least disruptive first. A Change is a Proposal for any objects, and of `oneOf` the first that works is offered. A
   * Fix is advice or commands that cannot be replayed, and is passed on as it is.
   */
  fixes?: (Proposal | Change | { oneOf: Change[] } | Fix)[];
  /** Also try the standard remedies on the subject, a webhook or policy: exclude `requests`, fail open, delete. */
  remedies?: boolean;
  /** With `remedies`, also try exempting the namespaces of these workloads. */
  exempt?: Workload[];
  /** The upgrade's requests that the finding is about. */
  requests?: UpgradeRequest[];
  /** It only says what could happen. A fix that leaves no more than this has cleared the finding. */
  aside?: boolean;
}

/** All that a `brief` Context asks for. */
export function inBrief(subject: About, severity: Severity): Observation {
  return { subject, severity, title: "", detail: "" };
}

/**
 * What a check reads besides the Cluster. That decides what it judges again when a fix is proved: see fixes/focus.ts.
 * It yields for what is in its Context's focus, and may look at `context.all` to do so.
 */
export type Reading =
  /** Each webhook, and each policy with its bindings, by itself. */
  | "interceptors"
  /** The webhooks that call Services in one namespace, together. */
  | "installs"
  /** The webhooks that fail open, together. */
  | "timeouts"
  /** The webhooks that fail closed on what a backend needs, together. */
  | "gates"
  /** Each webhook and policy, and before them all the mutating webhooks that see a new pod. */
  | "pods"
  /** The disruption budgets over one workload, together. */
  | "budgets"
  /** Earlier scans. A workaround is meant to show up there, so a proof leaves such a check out. */
  | "history";

export interface Check {
  id: CheckId;
  group: CheckGroup;
  phase: Phase;
  guide: GuideId;
  /** For the page of checks: what it finds, and what it cannot. */
  sees: string;
  cannotSee: string;
  reads: Reading[];
  /** It tells what the cluster was doing when it was scanned, so a fix never uncovers one of its findings. */
  ofThePresent?: boolean;
  /** Whether it yields for webhooks and policies. Nothing here depends on it: it is kept for programs that do. */
  scope: "interceptor" | "cluster";
  run(context: Context): Iterable<Observation>;
}

/** A check that reads nothing besides the Cluster is given nothing else. */
export function defineCheck<const Reads extends Reading[]>(
  check: Omit<Check, "scope" | "reads" | "run"> & {
    reads: Reads;
    run: (context: Reads extends [] ? Cluster : Context) => Iterable<Observation>;
  },
): Check {
  const ofInterceptors = check.reads.some((reading) => ["interceptors", "timeouts", "gates", "pods"].includes(reading));
  return { ...(check as Omit<Check, "scope">), scope: ofInterceptors ? "interceptor" : "cluster" };
}
