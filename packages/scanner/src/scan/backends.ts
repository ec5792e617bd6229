import { type AnyObject, formatSelector, objectKey, type Service } from "@gatewatch/snapshot";
import { SERVICE_NAME_LABEL, serviceKeyOf } from "../backends.ts";
import { kindsIn, type Reader } from "./reader.ts";

/** Keeps the address of a request short. */
const NAMES_PER_REQUEST = 100;

/** The EndpointSlices of these Services. One selector covers many, and namesakes in other namespaces are dropped. */
export async function readEndpointSlices(reader: Reader, services: Service[]): Promise<AnyObject[]> {
  const keys = new Set(services.map(serviceKeyOf));
  const names = [...new Set(services.map(({ metadata }) => metadata.name))];
  const namespaces = new Set(services.map(({ metadata }) => metadata.namespace));
  const namespace = namespaces.size === 1 ? [...namespaces][0] : undefined;
  const keep = (slice: AnyObject): boolean => keys.has(serviceKeyOf(slice));
  const reads = [];
  // With no backend, the read is still made, so that a missing permission shows before it matters.
  if (names.length === 0) names.push("kubernetes");
  while (names.length > 0) {
    const labelSelector = `${SERVICE_NAME_LABEL} in (${names.splice(0, NAMES_PER_REQUEST).join(",")})`;
    reads.push(reader.listAll(kindsIn("endpointSlices"), { namespace, labelSelector, keep }));
  }
  return (await Promise.all(reads)).flat();
}

/** The pods that these Services select, with one request for each selector. */
export async function readSelectedPods(reader: Reader, services: Service[]): Promise<AnyObject[]> {
  const selections = new Map<string, { namespace?: string; labelSelector: string }>();
  for (const { metadata, spec } of services) {
    const selection = { namespace: metadata.namespace, labelSelector: formatSelector({ matchLabels: spec.selector }) };
    if (selection.labelSelector) selections.set(JSON.stringify(selection), selection);
  }
  const pods = await Promise.all(
    [...selections.values()].map((selection) => reader.listAll(kindsIn("pods"), { ...selection, cached: true })),
  );
  return distinct(pods.flat());
}

/** The control plane's static pods, and others that no Deployment, DaemonSet, StatefulSet or Job made. */
export function readStaticPods(reader: Reader): Promise<AnyObject[]> {
  const labelSelector = "!pod-template-hash,!controller-revision-hash,!job-name";
  return reader.listAll(kindsIn("pods"), { namespace: "kube-system", labelSelector });
}

export function distinct(objects: AnyObject[]): AnyObject[] {
  return [...new Map(objects.map((object) => [objectKey(object.kind, object.metadata), object])).values()];
}
