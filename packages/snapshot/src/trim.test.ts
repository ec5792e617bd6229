import { expect, test } from "vitest";
import { applyEvent } from "./apply-event.ts";
import { createSnapshot, REDACTED } from "./snapshot.ts";
import { keepWhole, outline, trim } from "./trim.ts";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

function deployment(container: object) {
  const annotations = { [LAST_APPLIED]: '{"value":"hunter2"}', owner: "platform" };
  const template = { metadata: { labels: { app: "a" } }, spec: { containers: [{ name: "a", ...container }] } };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "a", annotations }, spec: { template } };
}

const containerOf = (object: any) => object.spec.template.spec.containers[0];

test("keeps a workload's other fields, without environment values or the last applied copy", () => {
  const env = [
    { name: "A", value: "hunter2" },
    { name: "B", valueFrom: { secretKeyRef: { name: "b", key: "k" } } },
  ];
  const whole = trim(deployment({ env, stdin: true }));
  expect(containerOf(whole)).toEqual({ name: "a", stdin: true, env: [{ name: "A", value: REDACTED }, env[1]] });
  expect(whole.metadata.annotations).toEqual({ owner: REDACTED });
  expect(containerOf(outline(deployment({ env, image: "a:1" })))).toEqual({ name: "a", image: "a:1" });
});

test("leaves the object that it is given as it was", () => {
  const original = deployment({ env: [{ name: "A", value: "hunter2" }], args: ["--password=hunter2"] });
  const before = structuredClone(original);
  expect(JSON.stringify(trim(original))).not.toContain("hunter2");
  expect(original).toEqual(before);
});

test("a Secret keeps only its keys", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "a" } };
  expect(keepWhole({ ...secret, data: { a: "eA==" }, stringData: { b: "x" } })).toEqual({
    ...secret,
    data: { a: REDACTED, b: REDACTED },
  });
});

test("a watch event gives a new Snapshot, and leaves the old one as it was", () => {
  const namespace = (tier: string) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: "a", labels: { tier } },
  });
  const added = applyEvent(createSnapshot(), { type: "ADDED", object: namespace("1") });
  const modified = applyEvent(added, { type: "MODIFIED", object: namespace("2") });
  expect([added, modified].map(({ namespaces }) => namespaces.map(({ metadata }) => metadata.labels))).toEqual([
    [{ tier: "1" }],
    [{ tier: "2" }],
  ]);
  expect(applyEvent(modified, { type: "MODIFIED", object: namespace("2") })).toBe(modified);
  expect(applyEvent(modified, { type: "DELETED", object: namespace("2") }).namespaces).toEqual([]);
});
