import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { OPTIONAL_COLLECTIONS } from "@gatewatch/snapshot";
import { type ControlPlane, hasControlPlane, startControlPlane, startWebhookServer, until } from "@gatewatch/testkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startFaultProxy } from "../../test/fault-proxy.ts";
import { application, gapsIn, ids, object, open, policy, webhook } from "../../test/objects.ts";
import type { DryRunRequest } from "../dry-run.ts";
import { snapshotFromTexts } from "../files/index.ts";
import { SCAN_RULES } from "./rules.ts";

const RBAC = "rbac.authorization.k8s.io/v1";
const FLOW_CONTROL = "flowcontrol.apiserver.k8s.io/v1beta3";
const CONFIG_MAP = { apiVersion: "v1", kind: "ConfigMap" };

function helmRelease() {
  const manifest = "---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: nightly\n";
  const release = gzipSync(JSON.stringify({ name: "shop", namespace: "plain", manifest })).toString("base64");
  const labels = { owner: "helm", status: "deployed" };
  return object(
    "v1",
    "Secret",
    "plain/sh.helm.release.v1.shop.v1",
    { type: "helm.sh/release.v1", stringData: { release } },
    { labels },
  );
}

describe.skipIf(!hasControlPlane())("a real cluster", () => {
  let cluster: ControlPlane;
  beforeAll(async () => {
    cluster = await startControlPlane("1.31");
    const container = { name: "a", image: "a", command: ["kube-apiserver", "--feature-gates=A=true"] };
    const names = { kind: "Limit", plural: "limits" };
    const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
    await cluster.apply(
      ...application("backend"),
      ...application("plain"),
      ...application("budgeted"),
      ...application("ceph", { volumes: [{ name: "a", cephfs: { monitors: ["localhost"] } }] }),
      ...application("critical", { priorityClassName: "system-cluster-critical" }),
      object("policy/v1", "PodDisruptionBudget", "budgeted/api", { spec: { maxUnavailable: 0, selector: {} } }),
      object(
        "v1",
        "Pod",
        "kube-system/kube-apiserver-a",
        { spec: { nodeName: "a", containers: [container] } },
        { annotations: { "kubernetes.io/config.mirror": "a" } },
      ),
      object("v1", "Node", "a", {}, { labels: { "eks.amazonaws.com/nodegroup": "a" } }),
      object("v1", "ConfigMap", "kube-system/kubeadm-config", {
        data: { ClusterConfiguration: "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration" },
      }),
      object("v1", "ConfigMap", "plain/wanted", { data: { most: "5" } }),
      object("v1", "ConfigMap", "plain/labelled", {}, { labels: { use: "yes" } }),
      object("v1", "ConfigMap", "plain/unrelated"),
      object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "limits.example.com", {
        spec: { group: "example.com", scope: "Cluster", names, versions },
      }),
      object(FLOW_CONTROL, "FlowSchema", "old", { spec: { priorityLevelConfiguration: { name: "catch-all" } } }),
      object("v1", "LimitRange", "ceph/cpu", { spec: { limits: [{ type: "Container", max: { cpu: "2" } }] } }),
      object("v1", "ResourceQuota", "ceph/services", { spec: { hard: { services: "9" } } }),
      helmRelease(),
      webhook("guard", { service: { namespace: "backend", name: "api" } }),
      ...policy("by-name", CONFIG_MAP, { name: "wanted" }),
      ...policy("by-label", CONFIG_MAP, { namespace: "plain", selector: { matchLabels: { use: "yes" } } }),
      ...policy("absent", CONFIG_MAP, { namespace: "plain", name: "absent" }),
      ...policy("secret", { apiVersion: "v1", kind: "Secret" }, { name: "any" }),
      ...policy("uninstalled", { apiVersion: "other.example.com/v1", kind: "Gone" }, { name: "any" }),
      object(RBAC, "ClusterRole", "scanner", { rules: SCAN_RULES }),
      object(RBAC, "ClusterRoleBinding", "scanner", {
        roleRef: { kind: "ClusterRole", name: "scanner", apiGroup: "rbac.authorization.k8s.io" },
        subjects: [{ kind: "Group", name: "scanners" }],
      }),
    );
  });
  afterAll(() => cluster?.stop());

  const as = (name: string, groups: string[]) =>
    cluster.writeKubeconfig(name, { user: { token: cluster.token, as: name, "as-groups": groups } });

  test("is read whole, holding every workload, only the pods that matter, and nothing secret", async () => {
    const proxy = await startFaultProxy(cluster, (_, reply, { method }) => method !== "GET" && !!reply.destroy());
    const steps: number[] = [];
    const snapshot = await open(await proxy.kubeconfig()).scan({
      onProgress: ({ done, total }) => steps.push(done / total),
    });

    expect(gapsIn(snapshot)).toEqual([]);
    expect(snapshot).toMatchObject({
      serverVersion: "v1.31.4",
      provider: "eks",
      source: { type: "cluster", context: "local" },
    });
    expect(ids(snapshot.pods)).toEqual(["backend/api", "kube-system/kube-apiserver-a"]);
    expect(ids(snapshot.endpointSlices)).toEqual(["backend/api-1"]);
    expect(ids(snapshot.workloads)).toEqual(["backend/api", "budgeted/api", "ceph/api", "critical/api", "plain/api"]);
    expect(snapshot).toMatchObject({
      wholeTemplates: true,
      limitRanges: [{ spec: { limits: [{ defaultRequest: { cpu: "2" } }] } }],
      resourceQuotas: [{ spec: { hard: { services: "9" } } }],
      priorityClasses: [{ value: 2000000000 }, { value: 2000001000 }],
      runtimeClasses: [],
      scaledObjects: [],
    });
    expect(ids(snapshot.parameters)).toEqual(["plain/labelled", "plain/wanted"]);
    expect(snapshot.componentConfigs).toMatchObject([{ kind: "ClusterConfiguration" }]);
    expect(snapshot.customResourceDefinitions[0]?.spec.versions).toEqual([{ name: "v1", served: true, storage: true }]);
    expect(snapshot.apiResources).toContainEqual({
      group: "apps",
      version: "v1",
      resource: "deployments",
      kind: "Deployment",
      namespaced: true,
    });
    expect(snapshot.metrics).toMatchObject({
      featureGates: { SidecarContainers: true, KMSv1: false },
      admissionPlugins: expect.arrayContaining(["ServiceAccount"]),
    });
    expect(snapshot.apiUses).toMatchObject([
      { apiVersion: FLOW_CONTROL, name: "old", source: "managed-fields", by: "testkit" },
      { apiVersion: FLOW_CONTROL, resource: "flowschemas", source: "metric" },
    ]);
    expect(
      Object.fromEntries(snapshot.coverage.map((entry) => [entry.parameterKind ?? entry.resource, entry.status])),
    ).toMatchObject({
      "v1/ConfigMap": "read",
      "v1/Secret": "forbidden",
      "other.example.com/v1/Gone": "not-served",
      mutatingadmissionpolicies: "not-served",
    });
    expect(steps).toEqual(steps.toSorted((a, b) => a - b));
    expect(steps.at(-1)).toBe(1);

    const saved = JSON.stringify(snapshot);
    expect(saved).not.toMatch(new RegExp(`hunter2|${cluster.token}`));
    expect(proxy.seen.filter(({ pathname }) => pathname.includes("secrets"))).toEqual([]);
    expect(snapshot.stats?.requests).toBe(proxy.seen.length);
    expect(snapshotFromTexts([{ name: "saved", text: saved }], { now: new Date() })).toEqual(snapshot);
  });

  test("gives up its Helm releases when asked", async () => {
    const { apiUses } = await open(cluster.kubeconfig).scan({ helmReleases: true });
    expect(apiUses).toContainEqual({
      apiVersion: "batch/v1beta1",
      kind: "CronJob",
      name: "nightly",
      source: "helm-release",
      by: "plain/shop",
    });
  });

  test("needs no more than SCAN_RULES, and the rule for its own policies' parameters", async () => {
    const rule = { apiGroups: [""], resources: ["configmaps"], verbs: ["get", "list"] };
    expect(gapsIn(await open(await as("scanner", ["scanners"])).scan())).toMatchObject([
      { parameterKind: "v1/ConfigMap", status: "forbidden", rule },
    ]);
  });

  test("is complete and live under the first release's role, which leaves the optional collections out", async () => {
    const rules = parse(readFileSync(new URL("../../test/first-scan-rules.yaml", import.meta.url), "utf8"));
    await cluster.apply(
      object(RBAC, "ClusterRole", "first", {
        rules: [...rules, { apiGroups: [""], resources: ["configmaps"], verbs: ["get", "list"] }],
      }),
      object(RBAC, "ClusterRoleBinding", "first", {
        roleRef: { kind: "ClusterRole", name: "first", apiGroup: "rbac.authorization.k8s.io" },
        subjects: [{ kind: "User", name: "first" }],
      }),
    );
    const connection = open(await as("first", []));
    await until("the role to take effect", async () => gapsIn(await connection.scan()).length === 0);
    const snapshot = await connection.scan();
    expect(OPTIONAL_COLLECTIONS.filter((name) => name in snapshot)).toEqual(["scaledObjects"]);
    expect(snapshot.coverage.find(({ resource }) => resource === "limitranges")).toMatchObject({
      status: "forbidden",
      optional: true,
      rule: { resources: ["limitranges"] },
    });

    const stop = new AbortController();
    const states: object[] = [];
    const onStatus = (status: object) => void states.push(status);
    const watching = connection.watch(snapshot, { signal: stop.signal, onSnapshot() {}, onStatus });
    await until("a status", () => states.length > 0);
    stop.abort();
    await watching;
    expect(states).toMatchObject([
      {
        state: "live",
        watched: expect.arrayContaining(["namespaces", "validatingwebhookconfigurations"]),
        unwatched: expect.arrayContaining(["ConfigMap parameters", "deployments", "nodes"]),
      },
    ]);
  });

  test("gives its KEDA autoscalers, without their triggers", async () => {
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const names = { kind: "ScaledObject", plural: "scaledobjects" };
    const versions = [{ name: "v1alpha1", served: true, storage: true, schema }];
    await cluster.apply(
      object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "scaledobjects.keda.sh", {
        spec: { group: "keda.sh", scope: "Namespaced", names, versions },
      }),
    );
    const spec = { scaleTargetRef: { name: "api" }, minReplicaCount: 2 };
    const scaled = object("keda.sh/v1alpha1", "ScaledObject", "plain/api", { spec: { ...spec, triggers: [{}] } });
    await until("KEDA's kind to be served", () =>
      cluster.apply(scaled).then(
        () => true,
        () => false,
      ),
    );
    const { scaledObjects } = await open(await as("scanner", ["scanners"])).scan();
    expect(scaledObjects?.map((found) => found.spec)).toEqual([spec]);
  });

  test("tells an account without rights each rule that it lacks", async () => {
    const gaps = gapsIn(await open(await as("nobody", [])).scan());
    expect(gaps.every(({ status, rule }) => status === "forbidden" && rule)).toBe(true);
    expect(gaps.find(({ resource }) => resource === "deployments")?.rule).toEqual({
      apiGroups: ["apps"],
      resources: ["deployments"],
      verbs: ["list"],
    });
  });

  test("with more than 20 backends, gives the pods of only those that their endpoints do not account for", async () => {
    const places = Array.from({ length: 20 }, (_, index) => `many-${index}`);
    const declared = { containers: [{ name: "api", image: "api:1", ports: [{ containerPort: 443 }] }] };
    const calling = webhook("many", {});
    const webhooks = places.flatMap(
      (namespace) => webhook(namespace, { service: { namespace, name: "api" } }).webhooks,
    );
    await cluster.apply(...places.flatMap((place) => application(place, declared)), { ...calling, webhooks });
    for (const place of places) {
      const status = { replicas: place === "many-7" ? 2 : 1, readyReplicas: 1 };
      const path = `/apis/apps/v1/namespaces/${place}/deployments/api/status`;
      await cluster.must("PUT", path, { body: { ...(await cluster.must("GET", path)), status } });
    }
    const { pods } = await open(cluster.kubeconfig).scan();
    expect(ids(pods)).toEqual(["backend/api", "kube-system/kube-apiserver-a", "many-7/api"]);
  });

  describe("in a dry run", () => {
    const create = (resource: string, kind: string, name: string): DryRunRequest => ({
      operation: "CREATE",
      resource: { group: "", version: "v1", resource },
      namespace: "plain",
      object: { apiVersion: "v1", kind, metadata: { name, uid: "from-another-cluster", resourceVersion: "1" } },
    });
    const configMap = { ...create("configmaps", "ConfigMap", "wanted"), name: "wanted" };
    const pod = { ...create("pods", "Pod", "api"), name: "api" };

    test("changes nothing", async () => {
      const connection = open(cluster.kubeconfig);
      const contents = async () =>
        Promise.all(
          ["configmaps", "pods"].map(
            async (resource) => (await cluster.must("GET", `/api/v1/namespaces/plain/${resource}`)).items,
          ),
        );
      const before = await contents();
      const requests: DryRunRequest[] = [
        create("configmaps", "ConfigMap", "new"),
        configMap,
        { ...configMap, operation: "UPDATE" },
        { ...configMap, operation: "DELETE" },
      ];
      for (const request of requests) expect(await connection.dryRun(request)).toMatchObject({ outcome: "admitted" });
      expect(await contents()).toEqual(before);
    });

    test.each<[string, Partial<DryRunRequest>]>([
      ["not-sent", { operation: "CONNECT", subResource: "exec" }],
      ["not-sent", { subResource: "proxy" }],
      ["not-sent", { subResource: "eviction" }],
      ["not-sent", { operation: "DELETE", name: undefined }],
      ["not-sent", { operation: "DELETE", name: ".." }],
      ["not-served", { resource: { group: "networking.k8s.io", version: "v1", resource: "servicecidrs" } }],
      ["invalid", {}],
    ])("is %s with %j", async (outcome, change) => {
      expect((await open(cluster.kubeconfig).dryRun({ ...pod, ...change })).outcome).toBe(outcome);
    });

    test("tells RBAC's refusal from admission's", async () => {
      expect((await open(await as("nobody", [])).dryRun(configMap)).outcome).toBe("forbidden");
    });

    test("gives a webhook's real answer, which the metrics then count", async () => {
      const server = await startWebhookServer(cluster, {
        answer: () => ({
          allowed: false,
          status: { message: "no" },
          warnings: ['be "careful"', "größer als 5 – 注意"],
        }),
      });
      onTestFinished(() => server.stop());
      await cluster.apply(webhook("strict", server.clientConfig(), "resourcequotas"));
      const connection = open(cluster.kubeconfig);
      const send = () => connection.dryRun(create("resourcequotas", "ResourceQuota", "a"));
      await until("the webhook to be called", async () => (await send()).outcome === "denied");
      expect(await send()).toEqual({
        outcome: "denied",
        status: 400,
        message: 'admission webhook "strict.example.com" denied the request: no',
        warnings: ['be "careful"', "größer als 5 – 注意"],
      });
      await server.stop();
      expect(await send()).toMatchObject({
        outcome: "denied",
        message: expect.stringContaining("failed calling webhook"),
      });

      const { metrics } = await connection.scan();
      expect(metrics?.webhooks).toMatchObject([
        { name: "strict.example.com", type: "validating", calls: 3, denials: 2, failedClosed: 1, failedOpen: 0 },
      ]);
    });
  });
});

describe.skipIf(!hasControlPlane())("an older cluster", () => {
  test("1.29 serves policies as v1beta1, and leaves `items` out of an empty list of them", async () => {
    const flags = [
      "--feature-gates=ValidatingAdmissionPolicy=true",
      "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ];
    const cluster = await startControlPlane("1.29", { flags });
    onTestFinished(() => cluster.stop());
    const [unbound] = policy("beta", CONFIG_MAP, {});
    await cluster.apply({ ...unbound!, apiVersion: "admissionregistration.k8s.io/v1beta1" });
    const snapshot = await open(cluster.kubeconfig).scan();
    expect([gapsIn(snapshot), ids(snapshot.policies), snapshot.policyBindings]).toEqual([[], ["beta"], []]);
  });

  test("1.25 has no policies and no aggregated discovery, and is complete", async () => {
    const cluster = await startControlPlane("1.25");
    onTestFinished(() => cluster.stop());
    const snapshot = await open(cluster.kubeconfig).scan();
    expect(gapsIn(snapshot)).toEqual([]);
    expect(snapshot.coverage).toContainEqual({ resource: "validatingadmissionpolicies", status: "not-served" });
    expect(snapshot.apiResources).toContainEqual({
      group: "",
      version: "v1",
      resource: "nodes",
      kind: "Node",
      namespaced: false,
    });
    expect(snapshot.apiUses).toEqual([]);
  });
});
