import fc from "fast-check";
import { expect, test } from "vitest";
import { account, endpoints, inCluster, namespace, rule, service, workload } from "../../test/guard.ts";
import { EVERYTHING, guarding, outside, PODS, when } from "../../test/interceptors.ts";

const application = fc.record({
  place: fc.constantFrom("shop", "bank", "kube-system"),
  isServed: fc.boolean(),
  pod: fc.record(
    {
      kind: fc.constantFrom("Deployment", "StatefulSet", "DaemonSet"),
      replicas: fc.constantFrom(0, 2),
      nodeName: fc.constant("node-a"),
      automountServiceAccountToken: fc.boolean(),
      volumes: fc.constant([{ name: "data", persistentVolumeClaim: { claimName: "data" } }]),
    },
    { requiredKeys: [] },
  ),
});

const webhook = fc.record({
  rules: fc.constantFrom(
    PODS,
    EVERYTHING,
    rule("", ["pods/eviction"]),
    rule("", ["pods/binding", "serviceaccounts/token"]),
    rule("*", ["endpointslices", "volumeattachments"]),
  ),
  namespaceSelector: fc.constantFrom({}, outside("guard", "shop"), { matchLabels: { tier: "gold" } }),
  conditions: fc.subarray([
    "!request.userInfo.username.endsWith('replicaset-controller')",
    "request.subResource != 'a'",
  ]),
  ready: fc.boolean(),
});

/** True of every request here, but it has each workload's pod judged by itself. */
const READS_THE_POD = "!has(request.name) || request.name != 'none'";

test("judging one pod for many gives each workload what judging its own would", () => {
  const outcomes = new Set();
  const property = fc.property(fc.array(application, { minLength: 3 }), webhook, (applications, hook) => {
    const { rules, namespaceSelector, conditions, ready } = hook;
    const objects = applications.flatMap(({ place, isServed, pod }, index) => {
      const [path, labels] = [`${place}/app-${index}`, { app: `app-${index}` }];
      return [workload({ path, labels, ...pod }), ...(isServed ? [service({ path, selector: labels })] : [])];
    });
    const judged = (...more: string[]) => {
      const fields = { namespaceSelector, matchConditions: when(...conditions, ...more) };
      const { workloads, findings } = inCluster([
        ...guarding(rules, fields, { endpoints: endpoints([ready, ready]) }),
        namespace("shop", { tier: "gold" }),
        namespace("bank"),
        ...["shop", "bank", "kube-system"].map((place) => account(`${place}/guard`)),
        ...objects,
      ]);
      for (const { outcome } of workloads) outcomes.add(outcome);
      return [workloads, findings.map(({ id, severity }) => [id, severity])];
    };
    expect(judged()).toEqual(judged(READS_THE_POD));
  });
  fc.assert(property, { seed: Number(process.env.GATEWATCH_SEED ?? 1), numRuns: 40 });
  expect([...outcomes]).toEqual(expect.arrayContaining(["returns", "refused"]));
});
