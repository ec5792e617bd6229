import type { KubeObject, Snapshot } from "@gatewatch/snapshot";
import { existsIn, getIn, type JSONPatchDocument, parseJSONPointer, revertJSONPatch } from "immutable-json-patch";
import { kubectl, objectArguments, quote } from "../kubectl.ts";
import type { PatchOperation } from "../report.ts";
import { subjectOf } from "../subject.ts";
import { type Edit, edited, isConfiguration } from "./change.ts";
import { differences } from "./differences.ts";
import { undoMarkFor } from "./undo-mark.ts";

function valueAt(object: KubeObject | undefined, path: string): unknown {
  return getIn(object, parseJSONPointer(path));
}

/** Webhooks are patched by index, so a patch first tests that the index still holds the same one. */
export function nameTests(object: KubeObject, patch: PatchOperation[]): PatchOperation[] {
  const paths = new Set(patch.flatMap(({ path }) => path.match(/^\/webhooks\/\d+/) ?? []));
  return [...paths].map((path) => ({ op: "test", path: `${path}/name`, value: valueAt(object, `${path}/name`) }));
}

function versionTest(object: KubeObject): PatchOperation | undefined {
  const { resourceVersion, generation } = object.metadata;
  // A status changes the resourceVersion all the time, and the generation only follows the spec.
  if (generation && "spec" in object) return { op: "test", path: "/metadata/generation", value: generation };
  return resourceVersion ? { op: "test", path: "/metadata/resourceVersion", value: resourceVersion } : undefined;
}

/** Files have no version to test, so each field that is replaced must be what they say. `null` tests for absence. */
function fieldTests(object: KubeObject, patch: PatchOperation[]): PatchOperation[] {
  const replacing = patch.filter(({ op, path }) => op !== "remove" && !/\/(\d+|-)$/.test(path));
  return replacing.map(({ path }) => ({ op: "test", path, value: valueAt(object, path) ?? null }));
}

/** The patch, behind tests that make the API server refuse it if the object has changed since the scan. */
function guarded(object: KubeObject, patch: PatchOperation[], fields = fieldTests(object, patch)): PatchOperation[] {
  const version = versionTest(object);
  return [...(version ? [version] : fields), ...nameTests(object, patch), ...patch];
}

/** The same for any JSON Patch tool, on a file as well: no test for absence, nor for what may be an API default. */
export function portable(object: KubeObject, patch: PatchOperation[]): PatchOperation[] {
  const written = ({ value }: PatchOperation): boolean =>
    typeof value === "object" && Object.keys(value ?? {}).length > 0;
  return guarded(object, patch, fieldTests(object, patch).filter(written));
}

/** The inverse patch. It is run much later, so it tests only that what it takes back is still as the fix left it. */
function inverse(edit: Required<Edit>): PatchOperation[] {
  const after = edited(edit);
  const written = edit.patch.filter(({ op, path }) => op !== "remove" && existsIn(after, parseJSONPointer(path)));
  const undo = revertJSONPatch(edit.object, edit.patch as JSONPatchDocument) as PatchOperation[];
  // The API server leaves out an empty list or map, and `null` tests for absence.
  const stored = (value: unknown): unknown => (Array.isArray(value) && value.length === 0 ? null : value);
  const tests = written.map(({ path }): PatchOperation => ({ op: "test", path, value: stored(valueAt(after, path)) }));
  const emptied = (after && !isConfiguration(after) ? differences(edit.object, after) : [])
    .filter(({ path, written: value }) => value === undefined && valueAt(after, path) !== undefined)
    .flatMap(({ path }): PatchOperation[] => [
      { op: "test", path, value: null },
      { op: "add", path, value: valueAt(after, path) },
    ]);
  return [...nameTests(edit.object, written), ...tests, ...emptied, ...undo, ...undoMarkFor(edit)];
}

/** The commands that make an edit, and those that take it back. */
export function commandsFor(
  snapshot: Pick<Snapshot, "source">,
  { object, patch }: Edit,
): { commands: string[]; undo: string[] } {
  const target = objectArguments(subjectOf(object));
  const patchWith = (operations: PatchOperation[]): string =>
    kubectl(snapshot, "patch", ...target, "--type=json", "-p", JSON.stringify(operations));
  const name = [object.metadata.namespace, object.metadata.name].filter(Boolean).join(".");
  const file = `${object.kind.toLowerCase()}-${name.replace(/[^\w.-]/g, "_")}.backup.yaml`;
  // One line, so that nothing is deleted unless the backup was written, and a second run cannot empty the backup.
  const backedUp = (command: string): string =>
    `${kubectl(snapshot, "get", ...target, "-o", "yaml")} > ${quote(`${file}.new`)} && mv ${quote(`${file}.new`)} ${quote(file)} && ${command}`;

  if (!patch) {
    return {
      commands: [backedUp(kubectl(snapshot, "delete", ...target))],
      undo: [kubectl(snapshot, "create", "-f", file)],
    };
  }
  const command = patchWith(guarded(object, patch));
  const removesWebhook = patch.some(({ op, path }) => op === "remove" && /^\/webhooks\/\d+$/.test(path));
  return { commands: [removesWebhook ? backedUp(command) : command], undo: [patchWith(inverse({ object, patch }))] };
}
