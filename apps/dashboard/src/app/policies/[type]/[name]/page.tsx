import { hash } from "node:crypto";
import { listPolicies } from "@gatewatch/admission";
import { namespacesInScope } from "@gatewatch/readiness";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Actions } from "@/app/policies/_components/actions.tsx";
import { Audit } from "@/app/policies/_components/audit.tsx";
import { BindingFlow } from "@/app/policies/_components/binding-flow.tsx";
import { Badge, SeverityBadge } from "@/components/badge.tsx";
import { Card, Facts, Section } from "@/components/card.tsx";
import { Code } from "@/components/code.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { Notice } from "@/components/states.tsx";
import { Text } from "@/components/text.tsx";
import { headlines } from "@/findings/problems.ts";
import { SubjectFindings } from "@/findings/subject-findings.tsx";
import { Manifest, SimulateLink } from "@/inventory/manifest.tsx";
import { namespacesOf } from "@/inventory/scope.ts";
import { expressions, sentences } from "@/inventory/sentences.tsx";
import { NoReport } from "@/shell/no-report.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";

type Props = PageProps<{ type: string; name: string }>;

export default async function PolicyPage({ params, searchParams }: Props): Promise<ReactNode> {
  const route = await params;
  const name = decodeURIComponent(route.name);
  const { cluster, report, getSnapshot } = await getSelection(searchParams);
  const snapshot = await getSnapshot();
  if (!cluster || !report || !snapshot) return <NoReport title="Policy" />;

  const kind = route.type === "mutating" ? "MutatingAdmissionPolicy" : "ValidatingAdmissionPolicy";
  const entry = report.policies.find((one) => one.type === route.type && one.name === name);
  const bound = listPolicies(snapshot).find(({ policy }) => policy.kind === kind && policy.metadata.name === name);
  if (!entry || !bound) notFound();

  const objects = [bound.policy, ...bound.bindings];
  const parameterNames = new Set(
    entry.bindings.flatMap(({ parameters, heldParameters }) => heldParameters ?? parameters?.names ?? []),
  );
  const parameters = snapshot.parameters.filter(
    ({ kind, metadata }) =>
      kind === entry.paramKind?.kind &&
      parameterNames.has([metadata.namespace, metadata.name].filter(Boolean).join("/")),
  );
  const { matchConditions, variables, validations, mutations, auditAnnotations } = bound.policy.spec;
  const findings = headlines(report, ({ subject }) =>
    objects.some((object) => subject.kind === object.kind && subject.name === object.metadata.name),
  );
  const onError = entry.failurePolicy === "Fail" ? "counts as a failure" : "is ignored. A false validation still fails";
  return (
    <>
      <PageHeader
        title={name}
        back={{ href: "/policies", label: "Policies" }}
        actions={<SimulateLink objects={objects} />}
      >
        {entry.risk !== "none" && <SeverityBadge severity={entry.risk} />}
        <Badge>{kind}</Badge>
        <Actions {...entry} />
        {entry.managedBy && (
          <span className="text-muted">
            Managed by <Text>{entry.managedBy.label}</Text>
          </span>
        )}
      </PageHeader>
      <div className="flex flex-col gap-8">
        {entry.paramKindServed === false && (
          <Notice
            tone={entry.failurePolicy === "Fail" ? "blocker" : "warning"}
            title={`The cluster does not serve its paramKind, ${entry.paramKind?.kind}`}
          >
            {entry.failurePolicy === "Fail"
              ? "So it denies every request that its own rules and selectors take in, whatever its bindings say."
              : "So it does nothing, since its failurePolicy is Ignore."}
          </Notice>
        )}
        <Section title="Where it is in force">
          <BindingFlow entry={entry} inScope={namespacesInScope(bound, snapshot, entry)} />
        </Section>
        <SubjectFindings findings={findings} />
        {entry.type === "validating" && (
          <Audit
            key={`${cluster.id} ${name}`}
            cluster={cluster.id}
            policy={name}
            edition={hash("sha1", JSON.stringify([objects.map(({ spec }) => spec), parameters]))}
            isLive={cluster.type === "cluster"}
          />
        )}
        {entry.typeWarnings.length > 0 && (
          <Section title="Type-check warnings" description="From the API server, in its own words.">
            <div className="flex flex-col gap-2">
              {entry.typeWarnings.map(({ fieldRef, warning }) => (
                <Code key={fieldRef} title={fieldRef} code={warning} />
              ))}
            </div>
          </Section>
        )}
        <Section title="What it does">
          <Card>
            <Facts
              rows={[
                ["Rules", sentences(entry.rules)],
                ["Namespaces", sentences([namespacesOf(entry)])],
                ["Objects", entry.objects && sentences([entry.objects])],
                ["Match conditions", expressions(matchConditions)],
                ["Variables", expressions(variables)],
                [
                  "Validations",
                  expressions(
                    validations?.flatMap(({ expression, message, messageExpression }, index) => [
                      { name: message ?? `Validation ${index + 1}`, expression },
                      ...(messageExpression ? [{ name: `Message ${index + 1}`, expression: messageExpression }] : []),
                    ]),
                  ),
                ],
                [
                  "Mutations",
                  expressions(
                    mutations?.map(({ patchType, applyConfiguration, jsonPatch }) => ({
                      name: patchType,
                      expression: (applyConfiguration ?? jsonPatch)?.expression ?? "",
                    })),
                  ),
                ],
                [
                  "Audit annotations",
                  expressions(
                    auditAnnotations?.map(({ key, valueExpression }) => ({ name: key, expression: valueExpression })),
                  ),
                ],
                ["Failure policy", `${entry.failurePolicy}: an expression that errors ${onError}.`],
              ]}
            />
          </Card>
        </Section>
        <Section title="YAML">
          <div className="grid items-start gap-3 xl:grid-cols-2">
            <Manifest object={bound.policy} />
            <div className="flex min-w-0 flex-col gap-3">
              {[...bound.bindings, ...parameters].map((object, index) => (
                <Manifest key={index} object={object} />
              ))}
            </div>
          </div>
        </Section>
      </div>
    </>
  );
}
