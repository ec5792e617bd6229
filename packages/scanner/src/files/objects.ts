import { isDeepStrictEqual } from "node:util";
import { type AnyObject, type Coverage, HELD_KINDS, heldKindOf, type Origin } from "@gatewatch/snapshot";
import type { Document, FieldPath } from "./documents.ts";
import { InputError } from "./input-error.ts";
import { fromOldVersion } from "./old-versions.ts";
import { isOpenShiftTemplate, withParameters } from "./openshift-template.ts";
import { type Fault, MISSING } from "./refusals/fault.ts";
import { vetAdmissionObject } from "./refusals/refusals.ts";
import type { UnknownField } from "./refusals/unknown-fields.ts";
import { CRON_JOB, OBJECT, type Schema, SCHEMAS } from "./schemas.ts";
import type { FileInput } from "./file-input.ts";
import { failedExport } from "./tool-output.ts";
import { describeFault, typeFaults } from "./validate.ts";

/** An object in a file. Only kinds that a Snapshot holds are validated as they are found. */
export interface Found {
  object: AnyObject;
  file: string;
  line: number;
  /** Where a finding about a field should point. For a program's output that is another file. */
  originOf: (field: FieldPath) => Origin;
  unknownFields: UnknownField[];
  /** Throws an InputError unless the object fits. */
  mustFit(schema: Schema): void;
}

type Source = Pick<FileInput, "name" | "inFolder" | "locate">;
type Fields = Record<string, unknown>;

const STRING_MAPS = new Set(["labels", "annotations", "matchLabels"]);
const OBJECT_KEYS = ["apiVersion", "kind", "metadata", "spec", "webhooks"];
const MOST_FAULTS = 10;
/** The fields that every whole object has, and that a patch leaves out. */
const WHOLE = new Set<unknown>([
  "spec",
  "template",
  "jobTemplate",
  "containers",
  "clientConfig",
  "roleRef",
  "names",
  "group",
  "scaleTargetRef",
  "policyName",
]);
const PATCH = "; if this is a Kustomize patch, scan its kustomization with -k, or leave the file out with --exclude";
const NO_OBJECT = "; if it holds Helm values or a Kustomize patch, leave it out with --exclude";

function isOfPatch({ path, reason }: Fault): boolean {
  return reason === MISSING && WHOLE.has(path.at(-1));
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** To the server a null field is an absent one, and a null among strings is an empty string. */
export function withoutNulls(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item ?? ""));
  if (!isFields(value)) return value;
  const copy = { ...value };
  for (const name in copy) {
    const field = copy[name];
    if (field === null && !STRING_MAPS.has(key)) delete copy[name];
    else if (typeof field === "object") copy[name] = withoutNulls(field ?? "", name);
  }
  return copy;
}

function toFound({ name: file, locate }: Source, document: Document, path: FieldPath, fields: Fields): Found {
  const object = fromOldVersion(withoutNulls(fields) as AnyObject);
  const { kind, metadata } = object;
  if (isFields(metadata) && metadata.name === undefined && metadata.generateName) metadata.name = metadata.generateName;
  const lineOf = (field: FieldPath): number => document.lineOf([...path, ...field]);
  function refuse(faults: Fault[]): void {
    const subject = typeof metadata?.name === "string" ? `${kind} ${metadata.name}` : kind;
    const [first, ...others] = faults
      .slice(0, MOST_FAULTS)
      .map((fault) => ({ line: lineOf(fault.path), reason: `${subject}: ${describeFault(fault)}` }))
      .sort((a, b) => a.line - b.line);
    if (first) throw new InputError(file, first.line, first.reason + (faults.some(isOfPatch) ? PATCH : ""), others);
  }
  const mustFit = (schema: Schema): void => refuse(typeFaults(schema, object));

  const held = heldKindOf(object);
  const vetted = vetAdmissionObject(object);
  if (vetted) refuse(vetted.faults);
  else if (held) {
    mustFit(OBJECT);
    mustFit(kind === "CronJob" ? CRON_JOB : SCHEMAS[held.collection]);
  }
  const originOf = (field: FieldPath): Origin => locate?.(lineOf(field)) ?? { file, line: lineOf(field) };
  return { object, file, line: lineOf([]), originOf, unknownFields: vetted?.unknown ?? [], mustFit };
}

/** The Kubernetes objects in a file's documents, with Lists and Templates opened, and those that could not be read. */
export function findObjects(source: Source, documents: Document[]): { objects: Found[]; unread: Coverage[] } {
  const file = source.name;
  const found: Found[] = [];
  const unread: Coverage[] = [];
  let stray: InputError | undefined;

  function visitTemplate(document: Document, path: FieldPath, { objects, parameters }: Fields): void {
    for (const [index, written] of (Array.isArray(objects) ? objects : []).entries()) {
      const { object, unset } = withParameters(written, parameters);
      const { apiVersion = "", kind = "" } = Object(written) as Partial<AnyObject>;
      const held = heldKindOf({ apiVersion: String(apiVersion), kind });
      const passOver = (why: string): void => {
        const detail = `${why}. Scan the output of \`oc process\`.`;
        if (held)
          unread.push({ resource: file, status: "failed", detail, optional: !held.group.startsWith("admission") });
      };
      try {
        if (unset.length > 0) passOver(`Its ${kind} needs a value for ${unset.join(", ")}`);
        else visit(document, [...path, "objects", index], object);
      } catch (error) {
        // The values that it is processed with may put it right.
        if (!(error instanceof InputError) || isDeepStrictEqual(object, written)) throw error;
        passOver(`With the Template's own values, ${error.reason}`);
      }
    }
  }

  function visit(document: Document, path: FieldPath, value: unknown, inherited?: Fields): void {
    if (Array.isArray(value)) return value.forEach((item, index) => visit(document, [...path, index], item, inherited));
    if (!isFields(value)) return;
    const fields = { ...inherited, ...value };
    const { apiVersion, kind, items } = fields;
    if (typeof kind === "string" && kind.endsWith("List") && (kind === "List" || Array.isArray(items))) {
      // The items of a typed list, such as the server's own ServiceList, do not repeat their kind.
      const ofItems = kind === "List" ? undefined : { apiVersion, kind: kind.slice(0, -"List".length) };
      return visit(document, [...path, "items"], items, ofItems);
    }
    if (isOpenShiftTemplate(fields)) return visitTemplate(document, path, fields);
    if (kind === "Status" && fields.status === "Failure") {
      throw failedExport(file, document.lineOf(path), String(fields.message ?? fields.reason));
    }
    const refuse = (reason: string): InputError => new InputError(file, document.lineOf(path), reason);
    if (typeof apiVersion !== "string" || typeof kind !== "string") {
      const error = refuse(`this document has no ${typeof kind === "string" ? "apiVersion" : "kind"}${NO_OBJECT}`);
      if (
        isFields(fields.metadata) &&
        fields.metadata.name &&
        (apiVersion || HELD_KINDS.some((held) => held.kind === kind))
      )
        throw error;
      if (OBJECT_KEYS.some((key) => key in fields)) stray ??= error;
      return;
    }
    if (!heldKindOf({ apiVersion, kind })) {
      // Passing over a misspelt webhook configuration as a kind that we do not know would give a clean verdict.
      const meant = HELD_KINDS.find(({ group, kind: known }) => group.startsWith("admission") && known === kind);
      if (meant && /^[^.]*$|k8s|admission/.test(apiVersion)) throw refuse(`${kind} is not in apiVersion ${apiVersion}`);
      if (apiVersion.startsWith("admissionregistration.k8s.io/v1") && !kind.startsWith("Initializer")) {
        throw refuse(`${apiVersion} has no kind ${kind}`);
      }
    }
    found.push(toFound(source, document, path, fields));
  }

  for (const document of documents) visit(document, [], document.value);
  if (stray && (found.length > 0 || !source.inFolder)) throw stray;
  return { objects: found, unread };
}
