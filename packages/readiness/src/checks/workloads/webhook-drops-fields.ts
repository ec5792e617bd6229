import { groupBy } from "@gatewatch/snapshot";
import { defineCheck, type Stranded } from "../../check.ts";
import { hasPods } from "../../cluster/drained.ts";
import { code, list } from "../../text.ts";
import { answersIn, passed } from "../../workloads/answers.ts";
import { webhooksAsked } from "../../workloads/asked.ts";
import { advice } from "../wiring/edits.ts";
import { nameWorkloads, workloadEvidence } from "./evidence.ts";

export const webhookDropsFields = defineCheck({
  id: "webhook-drops-fields",
  group: "Workloads",
  phase: "workloads",
  guide: "pods-do-not-come-back",
  reads: ["pods"],
  sees: "In a dry run, a pod came back from the mutating webhooks without fields that it was sent with, as happens when one is built on old libraries. It is a blocker if a native sidecar loses its `restartPolicy`.",
  cannotSee:
    "Anything without `--allow-dry-run`. Which of several mutating webhooks did it, and whether a newer field was removed on purpose.",
  *run(context) {
    const losses = [...answersIn(context)].flatMap(([workload, answer]) => {
      if (!passed(answer) || answer.dropped.length === 0) return [];
      const suspects = webhooksAsked(context, workload).filter(({ type }) => type === "mutating");
      return { ...answer, suspects, workload };
    });
    for (const [webhook, own] of groupBy(losses, ({ suspects }) => suspects[0])) {
      if (!webhook || !context.webhooks.includes(webhook)) continue;
      const suspects = [...new Set(own.flatMap((loss) => loss.suspects))].map(({ name }) => code(name));
      const fields = list([...new Set(own.flatMap(({ dropped }) => dropped))], 3, "and", code);
      const each = own.map(({ workload, dropped, dropsSidecar }): Stranded => ({
        workloads: [workload],
        outcome: dropsSidecar ? "refused" : "unknown",
        message: `Its pod loses ${list(dropped, 4, "and", code)}.`,
      }));
      const hangs = own.some(({ workload, dropsSidecar }) => dropsSidecar && hasPods(workload));
      yield {
        subject: webhook,
        severity: hangs ? "blocker" : "warning",
        title: `${list(suspects, 3, "or")} removes fields from the new pods of ${nameWorkloads(own.map(({ workload }) => workload))}.`,
        detail: `A dry run came back without ${fields}. ${
          hangs
            ? "Without its `restartPolicy` a sidecar is an init container that never ends, so the pod never starts."
            : "A webhook that is built on old libraries does this to every field that it does not know."
        }`,
        evidence: workloadEvidence(each),
        stranded: each,
        fixes: [advice("Upgrade the webhook", "It needs a build whose Kubernetes libraries know these fields.")],
        remedies: suspects.length === 1,
        exempt: own.map(({ workload }) => workload),
      };
    }
  },
});
