// Reading a pod that nobody has validated, and of which any part may be unknown.
import { REDACTED } from "@gatewatch/snapshot";
import { isRecord, type RequestBody, UNKNOWN } from "../request.ts";
import type { Path } from "./answers.ts";

export interface Pod extends RequestBody {
  spec: RequestBody;
}

export interface PlacedContainer {
  name: string;
  fields: RequestBody;
  list: (typeof CONTAINER_LISTS)[number];
  path: Path;
}

const CONTAINER_LISTS = ["initContainers", "containers", "ephemeralContainers"] as const;

export function isUnknown(value: unknown): boolean {
  return value === UNKNOWN || value === REDACTED;
}

/** The object as a pod, unless its spec or the list of its containers is unknown. */
export function asPod(object: unknown): Pod | undefined {
  if (!isRecord(object) || isUnknown(object.spec)) return undefined;
  const { spec } = object;
  if (!isRecord(spec)) return { ...object, spec: {} };
  return CONTAINER_LISTS.some((list) => isUnknown(spec[list])) ? undefined : (object as Pod);
}

/** The value at a path. Whatever lies under an unknown value is unknown. */
export function read(root: unknown, ...path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== "object" || value === null) return isUnknown(value) ? UNKNOWN : undefined;
    value = (value as RequestBody)[key];
  }
  return value ?? undefined;
}

/** A string or number as text. Anything else is empty. */
export function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export function mapOf(value: unknown): RequestBody {
  return isRecord(value) ? value : {};
}

export function mapsIn(list: unknown): RequestBody[] {
  return Array.isArray(list) ? list.map(mapOf) : [];
}

/** In the order in which they start. */
export function containersOf({ spec }: Pod): PlacedContainer[] {
  const placed: PlacedContainer[] = [];
  for (const list of CONTAINER_LISTS) {
    mapsIn(spec[list]).forEach((fields, index) => {
      placed.push({ name: String(fields.name), fields, list, path: ["spec", list, index] });
    });
  }
  return placed;
}

export function withSpec(pod: Pod, fields: RequestBody): Pod {
  const isSame = Object.keys(fields).every((key) => pod.spec[key] === fields[key]);
  return isSame ? pod : { ...pod, spec: { ...pod.spec, ...fields } };
}

/** Passes the containers, and then the init containers, through `change`. */
export function withContainers(pod: Pod, change: (container: RequestBody, isInit: boolean) => RequestBody): Pod {
  return ["containers", "initContainers"].reduce((changed, list) => {
    const before = mapsIn(pod.spec[list]);
    const after = before.map((container) => change(container, list === "initContainers"));
    return after.every((container, index) => container === before[index])
      ? changed
      : withSpec(changed, { [list]: after });
  }, pod);
}

/** Sets fields in the securityContext of a container, or of a pod's spec. */
export function withContext(owner: RequestBody, fields: RequestBody): RequestBody {
  return { ...owner, securityContext: { ...mapOf(owner.securityContext), ...fields } };
}
