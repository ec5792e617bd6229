import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { loadAll, type LoadOptions, YAMLException } from "js-yaml";
import { InputError, LIMITS, tooLarge } from "./input-error.ts";
import { NO_BREAK_SPACE, syntaxError, UNRENDERED } from "./syntax-error.ts";
import { BIG_INTEGER_SCHEMA, KUBECTL_SCHEMA } from "./yaml-schema.ts";

export type Input = { name: string } & ({ text: string } | { bytes: Uint8Array });

export type FieldPath = readonly PropertyKey[];

export interface Document {
  value: unknown;
  line: number;
  /** The line of a field, or of the nearest field above it that the text holds. */
  lineOf(path: FieldPath): number;
}

interface Node {
  line: number;
  value?: unknown;
  children: Node[];
  /** Its children were let go. */
  cut?: boolean;
}

export function textOf(input: Input): string {
  return "text" in input ? input.text : legacyHookDecode(input.bytes);
}

/** In kubectl a merge key overrides the keys written above it, where the YAML standard lets those win. */
function mergeInOrder({ value, children }: Node): void {
  const place = children.findLastIndex((child, index) => index % 2 === 0 && child.value === "<<");
  if (place <= 0 || Array.isArray(value) || Object.hasOwn(Object(value), "<<")) return;
  const later = new Set(
    children.flatMap((key, index) => (index > place && index % 2 === 0 ? [String(key.value)] : [])),
  );
  for (const source of [children[place + 1]?.value].flat().reverse()) {
    for (const [key, field] of Object.entries(Object(source))) {
      if (!later.has(key)) Reflect.set(Object(value), key, field);
    }
  }
}

/** JSON objects may follow one another with no `---` between them. */
function separateJson(written: string): string {
  const text = written.replace(/^#.*/gm, "");
  if (!/^\s*\{\s*"/.test(text) || !/\}\s*\{\s*"/.test(text)) return written;
  let quoted = false;
  return text.replace(/\\.|"|\}\s*(?=\{)/g, (token) => {
    if (token === '"') quoted = !quoted;
    return quoted || !token.startsWith("}") ? token : `${token.endsWith("\n") ? token : `${token}\n`}--- `;
  });
}

/** Findings point deep into admission's own objects only. Of any other, two levels are kept, which saves memory. */
function cutShort({ value, children }: Node): void {
  const { apiVersion, metadata, items, objects } = Object(value) as Record<string, unknown>;
  if (typeof apiVersion !== "string" || !metadata || items || objects || apiVersion.startsWith("admission")) return;
  for (const field of children) for (const part of field.children) Object.assign(part, { children: [], cut: true });
}

/** Parses the text, and keeps where values stand: each one if `whole`. */
function parse(text: string, whole: boolean, schema = KUBECTL_SCHEMA): Node[] {
  const root: Node = { line: 1, children: [] };
  const open = [root];
  const options: LoadOptions & { maxDepth: number; maxTotalMergeKeys: number } = {
    schema,
    // As in kubectl, the last of two equal keys wins.
    json: true,
    maxDepth: LIMITS.nesting,
    maxTotalMergeKeys: LIMITS.aliasedValues,
    listener(event, state) {
      if (event === "open") return void open.push({ line: state.line + 1, children: [] });
      let node = open.pop() as Node;
      node.value = state.result;
      const [first] = node.children;
      // The parser tries a value as a key first, which wraps it in a node of its own.
      if (first && first.value === node.value) node = first;
      // A node opens before the comments and blank lines above it, but its first key opens in place.
      else if (first) node.line = first.line;
      if (first && node !== first) mergeInOrder(node);
      if (!whole && first) cutShort(node);
      open.at(-1)?.children.push(node);
    },
  };
  loadAll(text, null, options);
  return root.children;
}

function lineIn(node: Node, [step, ...rest]: FieldPath): number | undefined {
  if (step === undefined) return node.line;
  if (node.cut) return undefined;
  if (Array.isArray(node.value)) {
    const item = node.children[Number(step)];
    return item ? lineIn(item, rest) : node.line;
  }
  const index = node.children.findLastIndex(({ value }, place) => place % 2 === 0 && String(value) === step);
  const [key, value] = [node.children[index], node.children[index + 1]];
  if (!key || !value) return node.line;
  return rest.length > 0 ? lineIn(value, rest) : key.line;
}

/** Refuses what parses, but would not convert to JSON of a sane size. */
function checkValues(file: string, text: string, documents: Document[]): void {
  const seen = new Set<object>();
  const path: PropertyKey[] = [];
  let values = LIMITS.aliasedValues;
  let characters = text.length + LIMITS.aliasedCharacters;
  for (const document of documents) {
    const refuse = (reason: string): never => {
      throw new InputError(file, document.lineOf(path), reason);
    };
    const visit = (value: unknown, aliased: boolean): void => {
      if (aliased && --values < 0) refuse(`aliases expand past the limit of ${LIMITS.aliasedValues} values`);
      if (typeof value === "string") characters -= value.length;
      if (characters < 0) refuse(`aliases expand past the limit of ${LIMITS.aliasedCharacters / 2 ** 20} MiB`);
      if (typeof value !== "object" || value === null) return;
      if (path.length > LIMITS.nesting) refuse(`aliases nest deeper than the limit of ${LIMITS.nesting} levels`);
      // `{{ .Values.name }}` parses as a map whose key is a map.
      if (Object.hasOwn(value, "[object Object]")) refuse(UNRENDERED);
      const repeated = aliased || seen.has(value);
      seen.add(value);
      for (const key of Object.keys(value)) {
        if (!Array.isArray(value)) characters -= key.length;
        path.push(key);
        if (key.startsWith("\u00A0")) refuse(NO_BREAK_SPACE);
        visit((value as Record<string, unknown>)[key], repeated);
        path.pop();
      }
    };
    visit(document.value, false);
  }
}

/** The documents of a YAML or JSON text, as kubectl reads them. Empty ones are left out. */
export function parseDocuments(input: Input, { bigIntegers = false } = {}): Document[] {
  if (("text" in input ? input.text : input.bytes).length > LIMITS.bytes) throw tooLarge(input.name);
  // Files that were joined keep their byte-order marks.
  const text = separateJson(textOf(input).replace(/^\uFEFF/gm, ""));
  let shallow: Node[];
  try {
    shallow = parse(text, false, bigIntegers ? BIG_INTEGER_SCHEMA : KUBECTL_SCHEMA);
  } catch (error) {
    throw error instanceof YAMLException ? syntaxError(input.name, text, error) : error;
  }
  for (const { value, children } of shallow) {
    const keys = Array.isArray(value) ? [] : children.filter((_, index) => index % 2 === 0);
    const [, second] = keys.filter((key) => key.value === "apiVersion");
    if (second && keys.filter((key) => key.value === "kind").length > 1) {
      throw new InputError(input.name, second.line, "a second object starts here; put a line with `---` before it");
    }
  }
  let deep: Node[] | undefined;
  const documents = shallow
    .map((node, index) => ({
      value: node.value,
      line: node.line,
      lineOf: (path: FieldPath) =>
        lineIn(node, path) ?? lineIn((deep ??= parse(text, true))[index] ?? node, path) ?? node.line,
    }))
    .filter(({ value }) => value !== null && value !== undefined);
  checkValues(input.name, text, documents);
  return documents;
}
