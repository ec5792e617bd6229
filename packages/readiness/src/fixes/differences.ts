import { isDeepStrictEqual } from "node:util";
import type { KubeObject, WebhookConfiguration } from "@gatewatch/snapshot";
import { compileJSONPointer } from "immutable-json-patch";
import { isConfiguration } from "./change.ts";

/** One field that a change wrote. `undefined` stands for its absence. */
export interface Difference {
  /** The webhook that `path` starts at. Webhooks are found by name, since others may move them. */
  webhook?: string;
  path: string;
  original: unknown;
  written: unknown;
  /** Where all that happened to a list is that these were put at its end. */
  appended?: unknown[];
}

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The API server leaves these out when they are empty, as it does a list. An empty struct stays. */
const MAPS = ["labels", "annotations", "hard", "requests", "limits", "nodeSelector"];

function stored(value: unknown, key = ""): unknown {
  const dropped = Array.isArray(value) || (isFields(value) && MAPS.includes(key));
  return dropped && Object.keys(value).length === 0 ? undefined : value;
}

function between(from: unknown, to: unknown, at: string[]): Difference[] {
  if (from === to) return [];
  const [original, written] = [from, to].map((value) => stored(value, at.at(-1)));
  if (isDeepStrictEqual(original, written)) return [];
  if (isFields(original) && isFields(written)) {
    return Object.keys({ ...original, ...written }).flatMap((key) =>
      between(original[key], written[key], [...at, key]),
    );
  }
  const whole = { path: compileJSONPointer(at), original, written };
  const before = original ?? [];
  if (!Array.isArray(before) || !Array.isArray(written)) return [whole];
  // A Snapshot redacts parts of a container, so one is never written back whole.
  if (at.includes("template") && before.length === written.length) {
    return written.flatMap((item, index) => between(before[index], item, [...at, String(index)]));
  }
  const grew = isDeepStrictEqual(before, written.slice(0, before.length));
  return [{ ...whole, ...(grew && { appended: written.slice(before.length) }) }];
}

/** The smallest fields in which two states of an object differ. Webhooks that only one has are left out. */
export function differences(before: KubeObject, after: KubeObject): Difference[] {
  if (!isConfiguration(before)) return between(before, after, []);
  return (before.webhooks ?? []).flatMap((was) => {
    const next = (after as WebhookConfiguration).webhooks?.find(({ name }) => name === was.name);
    return next ? between(was, next, []).map((difference) => ({ ...difference, webhook: was.name })) : [];
  });
}
