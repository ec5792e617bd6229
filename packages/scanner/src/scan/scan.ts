import { findRemovedApi } from "@gatewatch/reference";
import {
  type AnyObject,
  type ApiService,
  type Coverage,
  createSnapshot,
  type HeldKind,
  OPTIONAL_COLLECTIONS,
  type Snapshot,
} from "@gatewatch/snapshot";
import { backendsOf, serviceKeyOf } from "../backends.ts";
import { componentConfigsIn, CONFIG_MAPS } from "../component-configs.ts";
import { Client } from "../connection/client.ts";
import { ClusterError, hasStatus } from "../connection/errors.ts";
import type { Transport } from "../connection/transport.ts";
import { detectProvider } from "../provider.ts";
import { FEW_BACKENDS, notAccountedFor } from "./accounted-for.ts";
import { distinct, readEndpointSlices, readSelectedPods, readStaticPods } from "./backends.ts";
import { discover, type Discovery } from "./discovery.ts";
import { readHelmReleases } from "./helm-releases.ts";
import { parseMetrics } from "./metrics.ts";
import { getObject, parameterNeeds, readParameters } from "./parameters.ts";
import { kindsIn, Reader, type Selection } from "./reader.ts";
import { lastingFailures, readReadyz } from "./readyz.ts";
import { readRemovableObjects } from "./removable-objects.ts";
import { CONFIG_MAP_RULE, DISCOVERY_RULE, METRICS_RULE } from "./rules.ts";

export interface Progress {
  /** What is being read, such as "webhook configurations". */
  step: string;
  done: number;
  total: number;
}

export interface ScanOptions {
  signal?: AbortSignal;
  /** Also read Helm's release Secrets, for removed APIs in their manifests. */
  helmReleases?: boolean;
  /** Files that are to be laid over the Snapshot. The backends, parameters and text that they need are read too. */
  applying?: Snapshot;
  onProgress?: (progress: Progress) => void;
}

const ADMISSION = "admissionregistration.k8s.io/";
/** The page size for kinds whose objects take about a kilobyte. Each page waits for the one before it. */
const SMALL_OBJECTS = 5000;

export async function readVersion(client: Client, attempts?: number): Promise<string> {
  const { gitVersion } = await client.get<{ gitVersion?: unknown }>("/version", { attempts });
  if (typeof gitVersion === "string") return gitVersion;
  throw new ClusterError("server", "The reply to /version is not from a Kubernetes API server");
}

/** What discovery found, unless it cannot be trusted to say which policy APIs exist. */
export function servedIn(discovery: Discovery | undefined): Discovery["resources"] | undefined {
  return [...(discovery?.broken.keys() ?? [])].some((name) => name.startsWith(ADMISSION))
    ? undefined
    : discovery?.resources;
}

function recordBrokenApis({ coverage }: Reader, { broken }: Discovery, apiServices: ApiService[]): void {
  for (const [apiVersion, detail] of broken) {
    // That an aggregated API is down is a finding, and hides nothing else.
    const optional = apiServices.some(({ spec }) => spec.service && `${spec.group}/${spec.version}` === apiVersion);
    coverage.record({ resource: `/apis/${apiVersion}`, status: "failed", detail, ...(optional && { optional }) });
  }
}

function together(cluster: Snapshot, files: Snapshot): Snapshot {
  const lists = [
    "webhookConfigurations",
    "policies",
    "policyBindings",
    "customResourceDefinitions",
    "apiServices",
  ] as const;
  return { ...cluster, ...Object.fromEntries(lists.map((name) => [name, [...cluster[name], ...files[name]]])) };
}

/** Starts every read. Each waits only for those that it depends on. */
function startReads(
  reader: Reader,
  snapshot: Snapshot,
  { helmReleases, applying }: ScanOptions,
): Record<string, Promise<unknown>> {
  const { client, coverage } = reader;
  const put = (collection: keyof Snapshot, objects: AnyObject[]): unknown =>
    Object.assign(snapshot, { [collection]: objects });
  const fill = (collections: HeldKind["collection"][], selection?: Selection): Promise<unknown> =>
    Promise.all(collections.map(async (name) => put(name, await reader.listAll(kindsIn(name), selection))));

  const health = lastingFailures(client, snapshot.failingChecks ?? []).then((checks) => {
    snapshot.failingChecks &&= checks;
  });
  // The longest lists go first.
  const workloads = fill(["workloads"], { limit: 500 });
  const services = fill(["services"], { limit: SMALL_OBJECTS });
  const discovery = coverage.attempt({ resource: "/apis", rule: DISCOVERY_RULE }, () => discover(client));
  reader.served = discovery.then(servedIn);
  const webhooks = fill(["webhookConfigurations"]);
  // They wait for discovery, and every other list for them.
  const policies = fill(["policies", "policyBindings"], { priority: 2 });
  const extensions = fill(["customResourceDefinitions", "apiServices"], { limit: 250 });
  // What the cluster will hold once the files are applied decides what is read, and what text is kept.
  const foreseen = (): Snapshot => (applying ? together(snapshot, applying) : snapshot);
  reader.rules = Promise.all([webhooks, policies]).then(foreseen);
  const backends = Promise.all([services, webhooks, extensions]).then(() => {
    const called = backendsOf(foreseen());
    return snapshot.services.filter((service) => called.has(serviceKeyOf(service)));
  });

  const slices = backends.then(async (found) => put("endpointSlices", await readEndpointSlices(reader, found)));
  const unexplained = backends.then(async (found) => {
    if (found.length <= FEW_BACKENDS) return found;
    await Promise.all([slices, workloads]);
    return notAccountedFor(found, snapshot);
  });

  async function readPods(): Promise<void> {
    const pods = await Promise.all([
      readStaticPods(reader),
      unexplained.then((found) => readSelectedPods(reader, found)),
    ]);
    put("pods", distinct(pods.flat()));
  }
  async function readComponentConfigs(): Promise<void> {
    const read = { resource: "configmaps", rule: CONFIG_MAP_RULE, detail: "Only kubeadm's, in kube-system." };
    const get = (name: string): Promise<AnyObject[]> =>
      getObject(reader, "/api/v1/namespaces/kube-system/configmaps", name);
    const configMaps = (await coverage.attempt(read, () => Promise.all(CONFIG_MAPS.map(get)))) ?? [];
    snapshot.componentConfigs = configMaps.flat().flatMap((configMap) => componentConfigsIn(configMap, ""));
  }
  async function readMetrics(): Promise<void> {
    const read = { resource: "/metrics", rule: METRICS_RULE, optional: true };
    const text = await coverage.attempt(read, () => client.text("/metrics", { accept: "text/plain", attempts: 2 }));
    if (text === undefined) return;
    const { metrics, apiUses } = parseMetrics(text);
    snapshot.metrics = metrics;
    reader.apiUses.push(...apiUses.filter(({ apiVersion, resource = "" }) => findRemovedApi(apiVersion, resource)));
  }

  return {
    "webhook configurations": webhooks,
    "served APIs": Promise.all([discovery, extensions]).then(([found]) => {
      if (!found) return;
      snapshot.apiResources = found.resources;
      recordBrokenApis(reader, found, snapshot.apiServices);
    }),
    "policies and parameters": policies.then(async () => {
      snapshot.parameters = await readParameters(reader, parameterNeeds(foreseen()));
    }),
    namespaces: fill(["namespaces"], { limit: SMALL_OBJECTS }),
    "accounts and roles": fill(["roles", "roleBindings", "serviceAccounts"], { limit: SMALL_OBJECTS }),
    "nodes and storage": fill(["nodes", "persistentVolumes", "storageClasses"], { limit: 500 }),
    "budgets and network policies": fill(["disruptionBudgets", "autoscalers", "networkPolicies"]),
    "quotas, limits and classes": Promise.all(
      kindsIn(...OPTIONAL_COLLECTIONS).map(async (held) => {
        const objects = await reader.list(held);
        if (objects) put(held.collection, objects);
      }),
    ),
    "control-plane configuration": readComponentConfigs(),
    // A server that is stuck has by then counted the calls that it is stuck on.
    metrics: health.then(readMetrics),
    "uses of removed APIs": Promise.all([
      readRemovableObjects(reader),
      helmReleases ? readHelmReleases(reader) : [],
    ]).then((uses) => (snapshot.apiUses = uses.flat())),
    Services: services,
    workloads,
    "webhook backends": Promise.all([readPods(), slices]),
    "the API server's start-up": health,
  };
}

async function scanOnce(client: Client, source: Snapshot["source"], options: ScanOptions): Promise<Snapshot> {
  const { onProgress } = options;
  const snapshot = createSnapshot({ source, takenAt: new Date().toISOString(), wholeTemplates: true });
  const reader = new Reader(client, snapshot);
  onProgress?.({ step: "server version", done: 0, total: 1 });
  try {
    snapshot.serverVersion = await readVersion(client, 4);
  } catch (error) {
    // Any other failure of the first request means that there is no cluster to report on.
    if (!hasStatus(error, 403)) throw error;
    await reader.coverage.attempt({ resource: "/version", rule: DISCOVERY_RULE }, () => Promise.reject(error));
  }

  const failingChecks = await readReadyz(reader);
  if (failingChecks) snapshot.failingChecks = failingChecks;

  const reads = Object.entries(startReads(reader, snapshot, options));
  const pending = new Set(reads.map(([step]) => step));
  const report = (finished: string): void => {
    pending.delete(finished);
    onProgress?.({ step: [...pending][0] ?? finished, done: reads.length - pending.size, total: reads.length });
  };
  const finished = Promise.all(reads.map(([step, read]) => read.then(() => report(step))));
  report("");
  await finished;

  const ownUse = ({ source: from, apiVersion, resource }: Snapshot["apiUses"][number]): boolean =>
    from === "metric" && reader.asked.has(`${apiVersion}/${resource}`);
  const apiUses = [...snapshot.apiUses, ...reader.apiUses.filter((use) => !ownUse(use))];
  // A list that had to start again has noted its first pages twice.
  const unique = new Map(apiUses.map((use) => [JSON.stringify(use), use]));
  const provider = detectProvider(snapshot);
  // A managed control plane has no kubeadm configuration to miss. Some of ACK's are not managed.
  const needless = ({ resource, parameterKind }: Coverage): boolean =>
    provider !== "other" && provider !== "ack" && resource === "configmaps" && !parameterKind;
  return {
    ...snapshot,
    provider,
    coverage: reader.coverage.entries().map((read) => (needless(read) ? { ...read, optional: true } : read)),
    apiUses: [...unique].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, use]) => use),
  };
}

/** Reads a cluster. Throws a ClusterError if it does not answer at all; any later failure is in the coverage. */
export async function scanCluster(
  transport: Transport,
  source: Snapshot["source"],
  options: ScanOptions,
): Promise<Snapshot> {
  const started = performance.now();
  const client = new Client(transport, options.signal);
  let snapshot = await scanOnce(client, source, options);
  if (snapshot.serverVersion && client.interrupted) {
    // The server may have restarted into another version, and a Snapshot must not mix the two.
    const version = await readVersion(client, 2).catch(() => snapshot.serverVersion);
    if (version !== snapshot.serverVersion) snapshot = await scanOnce(client, source, options);
  }
  options.signal?.throwIfAborted();
  return { ...snapshot, stats: { requests: client.requests, seconds: Math.round(performance.now() - started) / 1000 } };
}
