import type { Webhook } from "@gatewatch/admission";
import { defineCheck, inBrief } from "../../check.ts";
import type { PodStep } from "../../entries.ts";
import { cycleThrough, type Wait } from "../../replay/cycles.ts";
import { evidenceOf } from "../../replay/hits.ts";
import type { CycleEvidence } from "../../report.ts";
import { code, list } from "../../text.ts";
import { backendOf } from "../../wiring/backend.ts";
import { nameOf } from "../../wiring/faults.ts";

/** Where many webhooks gate one another, each would otherwise list all the rest. */
const MOST_EVIDENCE = 5;

const WAITS: Record<PodStep, string> = {
  eviction: "must be evicted through",
  deletion: "must be deleted through",
  creation: "must be admitted by",
  binding: "must be scheduled through",
  attachment: "get their volumes through",
  token: "get their token through",
  status: "report Ready through",
  endpoints: "become endpoints through",
};

function podsOf({ clientConfig: { service } }: Webhook): string {
  return `Pods behind ${code(`${service?.namespace}/${service?.name}`)}`;
}

function stepsOf({ webhook, hit }: Wait): CycleEvidence["steps"] {
  const { role, stage, workload, step } = hit.upgrade;
  const waitsFor = step ? WAITS[step] : "write their lock or certificate through";
  const own = { kind: "webhook", label: code(webhook.name), waitsFor: "is answered by" } as const;
  if (stage === "backend-pods") return [own, { kind: "pods", label: podsOf(webhook), waitsFor }];
  const system = workload
    ? { label: `Pods of ${nameOf(workload)}`, waitsFor }
    : { label: "The konnectivity agents", waitsFor: "sign in through" };
  return [
    own,
    { kind: "pods", label: podsOf(webhook), waitsFor: `need ${role ?? "konnectivity"}` },
    { kind: "pods", ...system },
  ];
}

export const deadlock = defineCheck({
  id: "deadlock",
  group: "Upgrade path",
  phase: "system-pods",
  guide: "deadlocks",
  reads: ["gates"],
  sees: "A cycle of fail-closed webhooks, each of which gates the pods behind the next, or the CNI, DNS, kube-proxy or konnectivity pods that those need. A webhook that gates its own pods is the shortest such cycle. Every step counts: creation, binding, volumes, token, status and the EndpointSlice. One that gates the Lease or Secret which its own account may write is suspected.",
  cannotSee: "What else a backend needs in order to start, such as a database. Backends that are called by URL.",
  *run(context) {
    for (const webhook of context.webhooks) {
      const cycle = cycleThrough(context, webhook, context.brief);
      if (!cycle) continue;
      const { waits, gated, cutShort } = cycle;
      const others = waits.slice(1).map((wait) => code(wait.webhook.name));
      const suspected = waits.some(({ hit }) => hit.upgrade.need === "suspected");
      const stuck = !suspected && waits.every((wait) => backendOf(context, wait.webhook).health === "down");
      if (context.brief) {
        yield inBrief(webhook, stuck ? "blocker" : "warning");
        continue;
      }
      const last = waits.at(-1)?.hit.upgrade;
      const what =
        others.length > 0
          ? `${list([code(webhook.name), ...others])} wait for each other`
          : last?.stage === "backend-pods"
            ? `${code(webhook.name)} gates ${suspected ? "what its own pods may need in order to start" : "its own pods"}`
            : `${code(webhook.name)} gates ${last?.role ?? "konnectivity"}, which it needs itself`;
      yield {
        subject: webhook,
        severity: stuck ? "blocker" : "warning",
        title: stuck ? `${what}, and cannot come back.` : `${what}.`,
        detail: `It fails closed on the request to ${last?.summary}. ${
          stuck ? "No backend in the cycle is up" : "If an upgrade takes down all of these pods at once"
        }, ${stuck ? "so " : ""}${suspected ? "they may wait for that request" : "none can be replaced"} until someone changes a webhook.`,
        evidence: [
          { type: "cycle", summary: `${what}.`, steps: waits.flatMap(stepsOf) },
          ...gated.slice(0, MOST_EVIDENCE).map(evidenceOf),
        ],
        requests: cutShort ? [] : gated.map(({ upgrade }) => upgrade),
        remedies: true,
      };
    }
  },
});
