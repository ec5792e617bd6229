import type { BoundPolicy } from "@gatewatch/admission";
import { defineCheck } from "../../check.ts";
import { absenceCounts } from "../../cluster/absence.ts";
import { perObject } from "../../cluster/cache.ts";
import { code } from "../../text.ts";

const boundCount = perObject((_cluster, policies: BoundPolicy[]) =>
  policies.reduce((sum, { bindings }) => sum + bindings.length, 0),
);

export const policyMissing = defineCheck({
  id: "policy-missing",
  group: "Policies",
  phase: "before",
  guide: "validating-admission-policy",
  reads: ["interceptors"],
  sees: "A binding whose policy does not exist.",
  cannotSee: "In files that hold no policy at all, whether it is installed apart.",
  *run(context) {
    const { policies, policyBindings } = context.all.objects;
    if (boundCount(context, context.all.policies) === policyBindings.length) return;
    const bound = new Set(context.all.policies.flatMap(({ bindings }) => bindings));
    for (const binding of policyBindings) {
      if (bound.has(binding)) continue;
      const kind = binding.kind.replace(/Binding$/, "");
      const siblings = policies.filter((policy) => policy.kind === kind);
      if (!absenceCounts(context, siblings, kind.toLowerCase().replace(/y$/, "ies"))) continue;
      yield {
        subject: binding,
        severity: "info",
        title: `Binding ${code(binding.metadata.name)} enforces nothing.`,
        detail: `It names ${kind} ${code(binding.spec.policyName)}, which does not exist. The API server ignores it until a policy of that name appears.`,
        fixes: [
          {
            title: "Restore the policy, correct the name or delete the binding",
            description: "A policy of that name is in force from the moment it is created.",
            commands: [],
            undo: [],
          },
        ],
      };
    }
  },
});
