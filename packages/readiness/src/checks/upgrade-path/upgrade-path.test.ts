import { describe, expect, test } from "vitest";
import {
  configuration,
  endpoints,
  findingOf,
  guard,
  inCluster,
  inFiles,
  namespace,
  object,
  rule,
  service,
  webhook,
  workload,
} from "../../../test/guard.ts";
import { EVERYTHING, guarding, LEASES, outside, PODS, policy, ROLES, when } from "../../../test/interceptors.ts";
import { UPGRADE_PATH_CHECKS } from "./index.ts";

const onPath = ({ findings }) =>
  findings
    .filter(({ check }) => UPGRADE_PATH_CHECKS.some(({ id }) => id === check))
    .map(({ check, severity }) => `${check} ${severity}`)
    .sort();
const down = { endpoints: endpoints([false]) };
const systemPod = (path, fields = {}) => workload({ path, labels: { "k8s-app": path.split("/")[1] }, ...fields });
const cni = systemPod("calico-system/calico-node", { kind: "DaemonSet", hostNetwork: true });

describe("blocks-api-server-start", () => {
  const start = (report) => findingOf(report, "blocks-api-server-start");

  test("blocks with a healthy backend and with none, in different words", () => {
    expect(start(inCluster(guarding(ROLES)))).toMatchObject({
      severity: "blocker",
      title: "The 1.33 API server will not start if `guard.example.com` is unreachable.",
    });
    expect(start(inCluster(guarding(ROLES, {}, down)))).toMatchObject({
      severity: "blocker",
      title: "The 1.33 API server will not start, because `guard.example.com` is down.",
    });
  });

  test("names only the hops whose writes are caught", () => {
    const creates = guarding({ ...ROLES, operations: ["CREATE"] });
    expect(start(inCluster(creates, { current: "1.29", target: "1.34" })).hops).toEqual(["1.30", "1.33", "1.34"]);
  });

  test("a condition that cannot be decided is a warning that says so", () => {
    const conditions = when("!authorizer.group('').resource('pods').check('get').allowed()");
    expect(start(inCluster(guarding(ROLES, { matchConditions: conditions })))).toMatchObject({
      severity: "warning",
      title: expect.stringContaining("unknown"),
    });
  });

  test("every Service gets an IPAddress, not only `kubernetes`", () => {
    const own = { ...service(), spec: { ...service().spec, clusterIP: "127.77.0.9" } };
    const others = policy(rule("networking.k8s.io", ["ipaddresses"]), "object.spec.parentRef.namespace == 'default'");
    expect(start(inCluster([...guard({ service: own }), ...others])).severity).toBe("blocker");
    expect(start(inFiles([service({ path: "kube-system/dns" }), ...others])).severity).toBe("blocker");
    expect(onPath(inFiles([object("v1", "Service", "shop/db", { spec: { clusterIP: "None" } }), ...others]))).toEqual(
      [],
    );
  });

  test("a custom paramKind races the start-up writes, and a matchCondition is no way out", () => {
    const paramRef = { name: "limits", parameterNotFoundAction: "Allow" };
    const racing = (spec) =>
      inFiles([
        ...policy(ROLES, "true", { paramKind: { apiVersion: "example.com/v1", kind: "Limit" }, ...spec }, { paramRef }),
        object("example.com/v1", "Limit", "limits"),
      ]);
    expect(onPath(racing({ matchConditions: when("false") }))).toEqual(["blocks-api-server-start warning"]);
    expect(onPath(racing({ failurePolicy: "Ignore" }))).toEqual([]);
  });

  test("a webhook that the provider runs on the control plane is no alarm, and gets no patch", () => {
    const byUrl = { clientConfig: { url: "https://localhost:5443/validate" } };
    const metadata = { name: "warden-validating.config.common-webhooks.networking.gke.io" };
    const report = inFiles([{ ...configuration([webhook({ rules: [EVERYTHING], ...byUrl })]), metadata }]);
    expect(report.verdict).toBe("ready");
    expect(start(report).fixes.map(({ title }) => title)).toEqual(["Ask GKE about it"]);
    expect(start(inFiles(guarding(EVERYTHING, byUrl), { provider: "gke" })).severity).toBe("blocker");
  });
});

describe("later requests", () => {
  test.each([
    [rule("", ["nodes"], ["CREATE"]), ["blocks-node-lifecycle"]],
    [rule("", ["nodes/status"]), ["blocks-node-lifecycle"]],
    [rule("storage.k8s.io", ["csinodes"]), ["blocks-node-lifecycle"]],
    [rule("certificates.k8s.io", ["certificatesigningrequests"]), ["blocks-node-lifecycle"]],
    [LEASES, ["blocks-leader-election", "blocks-node-lifecycle"]],
    [rule("", ["pods/eviction"]), ["blocks-drain"]],
    [rule("", ["pods/binding"]), ["blocks-system-pods", "deadlock"]],
    [rule("", ["serviceaccounts/token"]), ["blocks-system-pods", "deadlock"]],
    [rule("batch", ["jobs"], ["CREATE"]), ["blocks-system-addons"]],
    [rule("authentication.k8s.io", ["tokenreviews"]), ["blocks-auth-reviews"]],
    [rule("authorization.k8s.io", ["subjectaccessreviews"]), ["blocks-auth-reviews"]],
    [rule("networking.k8s.io", ["ingresses"]), []],
  ])("$resources is a warning while healthy and a blocker when down", (rules, checks) => {
    const at = (severity, report) => onPath(report).filter((it) => it.endsWith(severity));
    expect(at("warning", inCluster(guarding(rules)))).toEqual(checks.map((check) => `${check} warning`));
    expect(at("blocker", inCluster(guarding(rules, {}, down)))).toEqual(checks.map((check) => `${check} blocker`));
  });

  const GUARDED_BY_GARDENER = {
    "": ["configmaps", "secrets", "serviceaccounts", "endpoints", "services", "nodes"],
    apps: ["controllerrevisions", "daemonsets", "deployments", "replicasets"],
    "networking.k8s.io": ["networkpolicies"],
    "rbac.authorization.k8s.io": ["roles", "rolebindings", "clusterroles", "clusterrolebindings"],
    "apiextensions.k8s.io": ["customresourcedefinitions"],
    "apiregistration.k8s.io": ["apiservices"],
    "scheduling.k8s.io": ["priorityclasses"],
    "coordination.k8s.io": ["leases"],
  };
  test.each(Object.entries(GUARDED_BY_GARDENER).flatMap(([group, resources]) => resources.map((it) => [it, group])))(
    "creates and updates of %s are on the path of a managed cluster",
    (resource, group) => {
      for (const operation of ["CREATE", "UPDATE"]) {
        expect(
          inCluster(guarding(rule(group, [resource], [operation])), { provider: "gke" }).verdict,
          operation,
        ).not.toBe("ready");
      }
    },
  );

  test("a request that only some upgrades make is a note", () => {
    expect(onPath(inCluster(guarding(rule("", ["namespaces"]))))).toEqual(["blocks-system-addons info"]);
  });

  test("a drain reaches the namespaces that a webhook opts in, by selector or by condition", () => {
    const evictions = rule("", ["pods/eviction"]);
    const teams = { teams: [namespace("a"), namespace("payments", { tier: "gold" })] };
    const selector = (tier) => ({ namespaceSelector: { matchLabels: { tier } } });
    expect(onPath(inCluster(guarding(evictions, selector("gold"), teams)))).toEqual(["blocks-drain warning"]);
    expect(onPath(inCluster(guarding(evictions, selector("tin"), teams)))).toEqual([]);
    const named = { matchConditions: when("request.namespace == 'payments'") };
    expect(onPath(inCluster(guarding(evictions, named, teams)))).toEqual(["blocks-drain warning"]);
  });

  test("system pods are replayed from the cluster's own templates and namespace labels", () => {
    const pods = (fields, parts) =>
      onPath(inCluster(guarding(PODS, fields, parts))).filter((it) => it.includes("system-pods"));
    const skipping = { matchExpressions: [{ key: "k8s-app", operator: "NotIn", values: ["coredns"] }] };
    expect(pods({ objectSelector: skipping }, { dns: systemPod("kube-system/coredns") })).toEqual([]);
    expect(pods({ objectSelector: skipping }, {})).toEqual(["blocks-system-pods warning"]);

    const optIn = { namespaceSelector: { matchLabels: { mesh: "on" } } };
    expect(pods(optIn, { cni, own: namespace("calico-system") })).toEqual([]);
    expect(pods(optIn, { cni, own: namespace("calico-system", { mesh: "on" }) })).toEqual([
      "blocks-system-pods warning",
    ]);
  });

  test("a policy sees what the built-in plugins add to a system pod", () => {
    const added = "object.spec.volumes.exists(v, has(v.projected)) && size(object.spec.tolerations) == 2";
    const expression = `${added} && object.spec.containers.all(c, size(c.volumeMounts) == 1)`;
    expect(onPath(inCluster([systemPod("kube-system/coredns"), ...policy(PODS, expression)]))).toEqual([]);
  });

  test("a policy's denial blocks, unless it rests on the fields of an example object", () => {
    const unprivileged = "object.spec.containers.all(c, !c.?securityContext.?privileged.orValue(false))";
    expect(onPath(inFiles(policy(PODS, unprivileged)))).toEqual(["blocks-system-pods blocker"]);
    expect(onPath(inFiles(policy(PODS, unprivileged, {}, { validationActions: ["Warn"] })))).toEqual([]);
    const configMaps = rule("", ["configmaps"]);
    expect(onPath(inFiles(policy(configMaps, "has(object.metadata.labels)")))).toEqual([
      "blocks-system-addons warning",
    ]);
    expect(onPath(inFiles(policy(configMaps, "request.namespace != 'kube-system'")))).toEqual([
      "blocks-system-addons blocker",
    ]);
    expect(onPath(inFiles(policy(rule("apps", ["deployments"]), "object.spec.replicas <= 5")))).toEqual([]);
  });
});

describe("timeouts with Ignore", () => {
  function blamed(check, rules, mutating, validating, fields = {}) {
    const hooks = (type, timeouts) =>
      configuration(
        timeouts.map((timeoutSeconds, index) =>
          webhook({
            name: `${type[0].toLowerCase()}${index}.example.com`,
            rules: [rules],
            failurePolicy: "Ignore",
            timeoutSeconds,
            ...fields,
          }),
        ),
        { type },
      );
    const { findings } = inCluster(
      guard({ configuration: [hooks("Mutating", mutating), hooks("Validating", validating)] }),
    );
    return findings.filter((it) => it.check === check).map(({ subject }) => subject.webhook.split(".")[0]);
  }

  test.each([
    [[], [5], ["v0"]],
    [[], [4], []],
    [[], [3, 3], []],
    [[3, 3], [], ["m0", "m1"]],
    [[1], [3], []],
    [[2], [3, 1], ["m0", "v0"]],
    [[1], [10], ["v0"]],
  ])("on leases, mutating %j and validating %j blame %j", (mutating, validating, expected) => {
    expect(blamed("blocks-leader-election", LEASES, mutating, validating)).toEqual(expected);
  });

  test.each([
    [[10, 10, 10, 10], [], 4],
    [[10, 10, 10], [], 0],
    [[], [30, 30], 0],
    [[30], [10], 2],
  ])("on users' pods, mutating %j and validating %j blame %i", (mutating, validating, expected) => {
    expect(
      blamed("timeout-budget", PODS, mutating, validating, { namespaceSelector: outside("kube-system") }),
    ).toHaveLength(expected);
  });

  test("on a custom resource too", () => {
    expect(blamed("timeout-budget", rule("example.com", ["widgets"]), [20, 20], [])).toEqual(["m0", "m1"]);
  });
});

describe("deadlock", () => {
  const cycles = (objects) =>
    inCluster(objects)
      .findings.filter(({ check }) => check === "deadlock")
      .map(({ severity, evidence }) => `${severity}: ${evidence[0].steps.map(({ label }) => label).join(" > ")}`);

  test("a webhook that gates its own pods, which is a blocker once they are gone", () => {
    expect(cycles(guarding(PODS))).toEqual(["warning: `guard.example.com` > Pods behind `guard/guard`"]);
    expect(cycles(guarding(PODS, {}, down))).toEqual(["blocker: `guard.example.com` > Pods behind `guard/guard`"]);
    expect(cycles(guarding(PODS, { namespaceSelector: outside("guard") }))).toEqual([]);
    expect(cycles(guarding(PODS, { failurePolicy: "Ignore" }))).toEqual([]);
  });

  test("two webhooks that each spare only their own namespace", () => {
    const other = (fields) => [
      configuration(
        [
          webhook(
            { name: "other.example.com", rules: [PODS], ...fields },
            { service: { namespace: "other", name: "other" } },
          ),
        ],
        { type: "Mutating" },
      ),
      service({ path: "other/other" }),
      workload({ path: "other/other" }),
    ];
    const both = (...spared) =>
      guarding(
        PODS,
        { namespaceSelector: outside("guard") },
        { other: other({ namespaceSelector: outside(...spared) }) },
      );
    expect(cycles(both("other"))).toContain(
      "warning: `guard.example.com` > Pods behind `guard/guard` > `other.example.com` > Pods behind `other/other`",
    );
    expect(cycles(both("other"))).toHaveLength(2);
    expect(cycles(both("other", "guard"))).toEqual([]);
  });

  test("through the CNI, unless the backend is on the host's network", () => {
    const spared = { namespaceSelector: outside("guard") };
    expect(cycles(guarding(PODS, spared, { cni }))).toEqual([
      "warning: `guard.example.com` > Pods behind `guard/guard` > Pods of DaemonSet `calico-system/calico-node`",
    ]);
    expect(cycles(guarding(PODS, spared, { cni, workload: workload({ hostNetwork: true }) }))).toEqual([]);
  });

  test("through konnectivity's sign-in", () => {
    const reviews = rule("authentication.k8s.io", ["tokenreviews"]);
    expect(cycles(guarding(reviews, {}, { agent: systemPod("kube-system/konnectivity-agent") }))).toHaveLength(1);
    expect(cycles(guarding(reviews))).toEqual([]);
  });
});

describe("condition-errors", () => {
  const WIDGETS = rule("example.com", ["widgets"]);
  test.each([
    ["Mutating", PODS, "!request.name.startsWith('system:')", "blocker"],
    ["Validating", PODS, "!request.name.startsWith('system:')", undefined],
    ["Mutating", PODS, "!has(request.name) || !request.name.startsWith('system:')", undefined],
    ["Validating", WIDGETS, "object.metadata.labels['team'] == 'a'", "warning"],
    ["Validating", WIDGETS, "request.subResource != 'status'", "warning"],
    ["Validating", WIDGETS, "object.spec.size > 3", undefined],
    ["Validating", { ...WIDGETS, operations: ["DELETE"] }, "object.metadata.name != 'a'", "warning"],
    [
      "Validating",
      { ...WIDGETS, operations: ["UPDATE"] },
      "object.metadata.generation != oldObject.metadata.generation",
      undefined,
    ],
    ["Validating", rule("", ["secrets"]), "object.type == 'Opaque'", undefined],
    ["Validating", rule("storage.k8s.io", ["storageclasses"]), "request.namespace != 'a'", "warning"],
    ["Validating", EVERYTHING, "request.userInfo.username != 'system:apiserver'", undefined],
  ])("%s, case %#", (type, rules, expression, severity) => {
    const { findings } = inCluster(guarding(rules, { matchConditions: when(expression) }, { type }));
    expect(findings.find(({ check }) => check === "condition-errors")?.severity).toBe(severity);
  });

  test.each(["Fail", "Ignore"])("in files, one that does not compile cannot be applied, under %s", (failurePolicy) => {
    const objects = guarding(WIDGETS, { failurePolicy, matchConditions: when("request.name != 'a' &&") });
    expect(findingOf(inFiles(objects), "condition-errors")).toMatchObject({
      severity: "warning",
      title: "`guard.example.com` has a matchCondition that 1.32 cannot compile.",
      detail: expect.stringMatching(/refuse to store.*Syntax error/),
      fixes: [],
    });
    // A cluster's server did compile it, and 1.26 drops the field.
    for (const report of [inCluster(objects), inFiles(objects, { current: "1.26" })])
      expect(report.findings.map(({ title }) => title).join()).not.toContain("cannot compile");
  });

  test("a label that the objectSelector demands is there", () => {
    const fields = {
      objectSelector: { matchLabels: { team: "a" } },
      matchConditions: when("object.metadata.labels['team'] == 'a'"),
    };
    expect(onPath(inCluster(guarding(WIDGETS, fields)))).toEqual([]);
  });

  test("a policy's condition too", () => {
    const erring = policy(WIDGETS, "true", { matchConditions: when("object.metadata.labels['team'] == 'a'") });
    expect(onPath(inFiles(erring))).toEqual(["condition-errors warning"]);
  });

  test("the fix reads the missing field as empty", () => {
    const fields = {
      matchConditions: when("!request.name.startsWith('system:')"),
      namespaceSelector: outside("kube-system", "guard"),
    };
    const [fix] = findingOf(inCluster(guarding(PODS, fields, { type: "Mutating" })), "condition-errors").fixes;
    expect(fix.patch.at(-1).value).toBe("!(has(request.name) ? request.name : '').startsWith('system:')");
  });
});

describe("disruption-budget-blocks-drain", () => {
  const budget = (spec, status) =>
    object("policy/v1", "PodDisruptionBudget", "shop/web", {
      spec: { selector: { matchLabels: { app: "web" } }, ...spec },
      status,
    });
  const web = (fields) => workload({ path: "shop/web", labels: { app: "web" }, ...fields });
  const autoscaler = (minReplicas) =>
    object("autoscaling/v2", "HorizontalPodAutoscaler", "shop/web", {
      spec: { scaleTargetRef: { kind: "Deployment", name: "web" }, minReplicas, maxReplicas: 9 },
    });
  const status = (currentHealthy, disruptionsAllowed) => ({
    observedGeneration: 1,
    expectedPods: 3,
    currentHealthy,
    disruptionsAllowed,
  });

  test.each([
    ["the only replica is needed", [budget({ minAvailable: 1 }), web({ replicas: 1 })], "blocker"],
    ["one replica is spare", [budget({ minAvailable: 1 }), web({ replicas: 2 })], undefined],
    ["none may be unavailable", [budget({ maxUnavailable: "0%" }), web({ replicas: 5 })], "blocker"],
    ["a percentage rounds up to all", [budget({ minAvailable: "67%" }), web({ replicas: 3 })], "blocker"],
    ["a percentage rounds up to one unavailable", [budget({ maxUnavailable: "1%" }), web({ replicas: 3 })], undefined],
    ["it is scaled to zero", [budget({ minAvailable: 1 }), web({ replicas: 0 })], undefined],
    ["it selects nothing", [budget({ minAvailable: 1 })], undefined],
    ["none may be unavailable, of pods that were not seen", [budget({ maxUnavailable: 0 })], "warning"],
    ["all must be available, of pods that were not seen", [budget({ minAvailable: "100%" })], "warning"],
    [
      "the controller counts no pod",
      [budget({ maxUnavailable: 0 }, { observedGeneration: 1, expectedPods: 0 })],
      undefined,
    ],
    [
      "its status has no generation",
      [budget({ minAvailable: 3 }, { ...status(3, 0), observedGeneration: undefined })],
      "blocker",
    ],
    ["it selects a DaemonSet", [budget({ maxUnavailable: 0 }), web({ kind: "DaemonSet" })], undefined],
    [
      "its autoscaler may go down to the minimum",
      [budget({ minAvailable: 1 }), web({ replicas: 3 }), autoscaler(1)],
      "warning",
    ],
    ["its autoscaler keeps one spare", [budget({ minAvailable: 1 }), web({ replicas: 3 }), autoscaler(2)], undefined],
    [
      "an unhealthy pod uses up the budget",
      [budget({ minAvailable: 2 }, status(2, 0)), web({ replicas: 3 })],
      "warning",
    ],
    ["its pods belong to an operator", [budget({ minAvailable: 3 }, status(3, 0))], "blocker"],
    ["the controller allows one", [budget({ minAvailable: 2 }, status(3, 1)), web({ replicas: 3 })], undefined],
  ])("%s", (_, objects, severity) => {
    expect(onPath(inCluster(objects))).toEqual(severity ? [`disruption-budget-blocks-drain ${severity}`] : []);
  });

  test("counts the pods in files that hold no workload", () => {
    const pod = (name) => object("v1", "Pod", `shop/${name}`, web({}).spec.template);
    expect(onPath(inFiles([budget({ minAvailable: 1 }), pod("a")]))).toEqual([
      "disruption-budget-blocks-drain blocker",
    ]);
    expect(onPath(inFiles([budget({ minAvailable: 1 }), pod("a"), pod("b")]))).toEqual([]);
  });

  test("offers another replica, then a proved change to the budget", () => {
    const { fixes } = findingOf(
      inFiles([budget({ minAvailable: 1 }), web({ replicas: 1 })]),
      "disruption-budget-blocks-drain",
    );
    expect(fixes[0].commands).toEqual(["kubectl scale deployment/web --namespace=shop --replicas=2"]);
    expect(fixes[1]).toMatchObject({
      proof: { basis: "configuration" },
      diff: expect.stringContaining("+  maxUnavailable: 1"),
    });
  });
});
