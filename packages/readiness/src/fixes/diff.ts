import { structuredPatch } from "diff";
import { dump } from "js-yaml";
import { LRUCache } from "lru-cache";

export function toYaml(value: unknown): string {
  return dump(value, { lineWidth: -1, noRefs: true, skipInvalid: true });
}

/** Hundreds of fixes on alike objects differ in little but a name, so each field is written once. */
const fields = new LRUCache<string, string>({ maxSize: 2 ** 20, sizeCalculation: (yaml) => yaml.length + 1 });

function fieldYaml(key: string, value: unknown): string {
  const source = JSON.stringify([key, value]);
  let yaml = fields.get(source);
  if (yaml === undefined) fields.set(source, (yaml = toYaml({ [key]: value })));
  return yaml;
}

function isFilledMap(value: unknown): value is object {
  return (
    typeof value === "object" && !Array.isArray(value) && Object.values(value ?? {}).some((it) => it !== undefined)
  );
}

function indented(yaml: string, first: string): string {
  return first + yaml.replaceAll(/\n(?=.)/g, `\n${" ".repeat(first.length)}`);
}

/** The same as `toYaml`, put together from the fields of an object, and of its spec or its webhooks. */
function objectYaml(object: unknown): string {
  if (!isFilledMap(object)) return toYaml(object);
  let yaml = "";
  for (const [key, value] of Object.entries(object)) {
    if (key === "spec" && isFilledMap(value)) yaml += `spec:\n${indented(objectYaml(value), "  ")}`;
    else if (key === "webhooks" && Array.isArray(value) && value.length > 0 && value.every(isFilledMap)) {
      yaml += `webhooks:\n${value.map((webhook) => indented(objectYaml(webhook), "  - ")).join("")}`;
    } else if (value !== undefined) yaml += fieldYaml(key, value);
  }
  return yaml;
}

function linesOf(value: unknown, mark: string): string[] {
  return objectYaml(value)
    .trimEnd()
    .split("\n")
    .map((line) => mark + line);
}

/** The hunks of a unified diff between two values as YAML. Either may be absent. */
export function diffYaml(before: unknown, after: unknown): string {
  if (before === undefined || after === undefined) {
    const lines = before === undefined ? linesOf(after, "+") : linesOf(before, "-");
    return [before === undefined ? `@@ -0,0 +1,${lines.length} @@` : `@@ -1,${lines.length} +0,0 @@`, ...lines].join(
      "\n",
    );
  }
  return structuredPatch("", "", objectYaml(before), objectYaml(after), "", "", { context: 3 })
    .hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ])
    .join("\n");
}
