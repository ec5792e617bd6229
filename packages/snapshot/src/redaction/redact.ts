// Free text is left out of a Snapshot unless a check reads it or one of the cluster's own expressions mentions it.
import { at, type Fields, isFields } from "../defaults/fields.ts";
import type { AnyObject } from "../objects.ts";
import { REDACTED } from "../snapshot.ts";
import { redactArguments } from "./command-lines.ts";
import type { Mentions } from "./mentions.ts";
import { looksSecret } from "./secrets.ts";

/** Annotations in which kubectl, kapp, Fleet and others keep a copy of the whole object. */
const OBJECT_COPY = /last-applied|\/(?:original|applied)$/;

/** The annotations whose values are read, by checks, by admission plugins or in a restore. */
const READ_ANNOTATIONS = [
  /(?:^|\.)gatewatch\.io\//,
  /^(?:meta\.helm\.sh\/release-name(?:space)?|helm\.sh\/hook|argocd\.argoproj\.io\/tracking-id)$/,
  /\/inject-(?:ca-from|apiserver-ca|cabundle)|^admissions\.enforcer\/disabled$/,
  /^container\.apparmor\.security\.beta\.kubernetes\.io\/|seccomp\.security\.alpha\.kubernetes\.io\//,
  /^kubernetes\.io\/(?:config\.mirror|limit-ranger|enforce-mountable-secrets)$|^csi\.volume\.kubernetes\.io\/nodeid$/,
];

/** In Kubernetes' own kinds, the other fields that hold whatever their author likes, each with the parents that it does so in. */
const FREE_TEXT = new Map<string, string[] | "anywhere">([
  ["options", "anywhere"],
  ["volumeAttributes", "anywhere"],
  ["mountOptions", "anywhere"],
  ["repository", ["gitRepo"]],
  ["path", ["httpGet"]],
  ["service", ["grpc"]],
  ["message", ["terminated", "waiting"]],
]);

export function mapValues(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));
}

/** Redacts each string in `value`, but for those under a mentioned name. Maps and lists keep their shape. */
function redactText(value: unknown, key: string, mentions: Mentions, within = false): unknown {
  const mentioned = within || mentions.has(key);
  if (typeof value === "string") return value === "" || (mentioned && !looksSecret(value, key)) ? value : REDACTED;
  if (Array.isArray(value)) return value.map((item) => redactText(item, key, mentions, mentioned));
  if (!isFields(value)) return value;
  const isSecret =
    typeof value.name === "string" && typeof value.value === "string" && looksSecret(value.value, value.name);
  return mapValues(value, (field, name) =>
    isSecret && name === "value" ? REDACTED : redactText(field, name, mentions, mentioned),
  );
}

function redactAnnotations(annotations: Fields, mentions: Mentions): Fields | undefined {
  const kept = Object.entries(annotations).filter(([key]) => !OBJECT_COPY.test(key));
  if (kept.length === 0) return undefined;
  return mapValues(Object.fromEntries(kept), (value, key) =>
    READ_ANNOTATIONS.some((read) => read.test(key)) && !looksSecret(String(value))
      ? value
      : redactText(String(value), key, mentions, mentions.has("annotations")),
  );
}

/** Variables and headers are where secrets belong, so one is kept only if an expression names that very one. */
function redactNamed(entry: unknown, mentions: Mentions): unknown {
  if (!isFields(entry) || !entry.value) return entry;
  const name = String(entry.name);
  const stays = mentions.has("value") && mentions.has(name) && !looksSecret(JSON.stringify(entry.value), name);
  return stays ? entry : { ...entry, value: REDACTED };
}

/** What needs no change is not copied, and most of an object needs none. */
function redactField(value: unknown, key: string, parent: string, mentions: Mentions): unknown {
  const freeIn = FREE_TEXT.get(key);
  if (freeIn === "anywhere" || freeIn?.includes(parent)) return redactText(value, key, mentions);
  if (typeof value !== "object" || value === null)
    return key === "message" && looksSecret(String(value)) ? REDACTED : value;
  if (Array.isArray(value)) {
    if (key === "args" || key === "command") return redactArguments(value, mentions.has(key));
    if (key === "env" || key === "httpHeaders") return value.map((entry) => redactNamed(entry, mentions));
    const items = value.map((item) => redactField(item, key, parent, mentions));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  const fields = value as Fields;
  // Their keys are the user's, and may be spelt like a field.
  if (
    key === "labels" ||
    key === "matchLabels" ||
    key === "nodeSelector" ||
    (key === "selector" && !fields.matchLabels)
  )
    return value;
  let redacted = fields;
  for (const name in fields) {
    const field = fields[name];
    if (typeof field !== "object" && !FREE_TEXT.has(name)) continue;
    const isAnnotations = name === "annotations" && isFields(field);
    const kept = isAnnotations ? redactAnnotations(field, mentions) : redactField(field, name, key, mentions);
    if (kept === field) continue;
    if (redacted === fields) redacted = { ...fields };
    if (kept === undefined) delete redacted[name];
    else redacted[name] = kept;
  }
  return redacted;
}

/** An object of one of Kubernetes' own kinds, without the free text that nothing needs. The original stays as it is. */
export function redact<T extends object>(object: T, mentions: Mentions): T {
  return redactField(object, "", "", mentions) as T;
}

/** The same for a parameter, in which any string is free text. A Secret keeps only its keys. */
export function redactParameter({ apiVersion, kind, metadata, ...body }: AnyObject, mentions: Mentions): AnyObject {
  const head = { apiVersion, kind, metadata: redact(metadata, mentions) };
  if (kind !== "Secret") return { ...head, ...mapValues(body, (value, key) => redactText(value, key, mentions)) };
  const { stringData, data, ...rest } = body;
  return { ...head, ...rest, data: mapValues({ ...at(data)[0], ...at(stringData)[0] }, () => REDACTED) };
}

/** Whether `value` lacks text that would have been kept, had these names been mentioned. */
export function lacksText(value: unknown, names: Mentions, within = false): boolean {
  if (typeof value === "string") return within && value.includes(REDACTED);
  if (typeof value !== "object" || value === null) return false;
  const named = isFields(value) && typeof value.name === "string" && names.has(value.name);
  return Object.entries(value).some(([key, field]) =>
    lacksText(field, names, within || names.has(key) || (named && key === "value")),
  );
}
