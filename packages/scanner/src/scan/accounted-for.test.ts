import { expect, test } from "vitest";
import { application, object } from "../../test/objects.ts";
import { snapshotFromTexts } from "../files/index.ts";
import { notAccountedFor } from "./accounted-for.ts";

const pod = (name: string, ready = true) => ({ addresses: [name], conditions: { ready }, targetRef: { name } });

function needsPods({
  kind = "Deployment",
  status = { replicas: 2, readyReplicas: 2 },
  slices = [[pod("a"), pod("b")]],
  ports = [{ containerPort: 443 }],
  selector = { app: "api" },
}) {
  const [, , deployment] = application("n", { containers: [{ name: "api", ports }] });
  const labels = { "kubernetes.io/service-name": "api" };
  const items = [
    { ...deployment, kind, status },
    object("v1", "Service", "n/api", { spec: { selector, ports: [{ port: 443 }] } }),
    ...slices.map((endpoints, index) =>
      object("discovery.k8s.io/v1", "EndpointSlice", `n/api-${index}`, { endpoints }, { labels }),
    ),
  ];
  const snapshot = snapshotFromTexts([{ name: "a.json", text: JSON.stringify(items) }], { now: new Date() });
  return notAccountedFor(snapshot.services, snapshot).length > 0;
}

test.each([
  ["a Deployment whose pods are its endpoints", {}],
  ["a DaemonSet", { kind: "DaemonSet", status: { currentNumberScheduled: 2, numberReady: 2 } }],
  ["pods that are in a slice for each address family", { slices: [1, 2].map(() => [pod("a"), pod("b")]) }],
  ["a workload with no pods", { status: {}, slices: [] }],
])("endpoints tell all of %s", (_, parts) => expect(needsPods(parts)).toBe(false));

test.each([
  ["a pod that is not ready", { slices: [[pod("a"), pod("b", false)]] }],
  ["a pod that has no endpoint", { slices: [[pod("a")]] }],
  ["a stranger among the endpoints", { slices: [[pod("a"), pod("b"), pod("c")]] }],
  ["a stranger in the place of a pending pod", { status: { replicas: 2, readyReplicas: 1 } }],
  ["a port that the template does not declare", { ports: [] }],
  ["a Service that selects no workload", { selector: { app: "other" }, slices: [] }],
])("only pods tell of %s", (_, parts) => expect(needsPods(parts)).toBe(true));
