import fc from "fast-check";
import { expect, test } from "vitest";
import { diffYaml, toYaml } from "./diff.ts";

const text = fc
  .array(fc.constantFrom("a", " ", "\n", "\n\n", ": ", "- ", "#", "'", "é", "true", "1"), { maxLength: 5 })
  .map((parts) => parts.join(""));
const key = fc.oneof(fc.constantFrom("spec", "webhooks", "name"), text);
const { map } = fc.letrec((tie) => ({
  map: fc.dictionary(key, tie("value"), { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(null, 1, {}, []),
    tie("map"),
    fc.array(tie("map"), { maxLength: 2 }),
  ),
}));

test("an object that is written field by field is the same YAML as when written whole", () => {
  fc.assert(
    fc.property(map, (object) => {
      const [, ...lines] = diffYaml(undefined, object).split("\n");
      expect(lines.map((line) => line.slice(1)).join("\n")).toBe(toYaml(object).trimEnd());
    }),
    { seed: 1, numRuns: 1000 },
  );
});
