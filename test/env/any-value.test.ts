import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { fix } from "../../src/index.ts";

const TRICKY = [
  ..."\"'`#:,-?&*!|>%@=~\\[]{}$ \t\n\r\0\x1b\x7f\x85\xa0\u2028\uFEFF\uFFFEé漢😀a1",
  ...[": ", " #", "- ", "\n\n", "\r\n", "\n  ", "\n---\n", "\n...\n", "\nkind: Secret\n", "<<", "__proto__"],
  ...[
    "$OTHER",
    "${OTHER}",
    "$${V}",
    "$&",
    "{{ x }}",
    "true",
    "NO",
    "null",
    "1.10",
    "0644",
    "1e3",
    "12:30",
    "2001-01-01",
  ],
];
const tricky = fc.constantFrom(...TRICKY);
const value = fc.oneof(tricky, fc.string({ unit: tricky, maxLength: 6 }), fc.string({ unit: "binary" }));

const yaml = (data: string) =>
  `# head\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:${data}\nimmutable: true # tail\n`;
const block = (entry: string) => yaml(`\n  before: 'kept'\n  ${entry}\n  after: "kept"`);
const json = (entry: string) =>
  `{\n  "apiVersion": "v1",\n  "kind": "ConfigMap",\n  "data": {"before": "kept", ${entry}, "after": "kept"}\n}\n`;

/** `@` stands for the placeholder and its neighbours. */
const POSITIONS = {
  plain: block("here: @"),
  "plain, with a comment": block("here: @ # note"),
  "plain, on several lines": block("here: one\n    @\n    two"),
  "single quotes": block("here: '@'"),
  "double quotes": block('here: "@"'),
  "double quotes with escapes": block('here: "\\t\\"@\\u00e9 one\n    two"'),
  "literal block": block("here: |\n    @"),
  "literal block, inside": block("here: |- # note\n    one\n      @\n    two"),
  "literal block, kept ends": block("here: |+\n    one\n    @\n"),
  "folded block": block("here: >\n    one\n    @\n\n    two"),
  "plain key": block("@: here"),
  "quoted key": block('"@": here'),
  "key and value": block("@: @"),
  "flow map": yaml(" {before: kept, here: @, after: kept}"),
  "flow key": yaml(" {before: kept, @: here}"),
  "flow list": "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - args: [one, @, '@']\n",
  "block list": "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - args:\n    - @\n    - two\n",
  "end of the file": "apiVersion: v1\nkind: ConfigMap\ndata:\n  here: @",
  "JSON string": json('"here": "@"'),
  "JSON key": json('"@": "here"'),
};

const MARKER = "zMARKERz";

function read(text: string, version: "1.1" | "1.2") {
  return parseAllDocuments(text, { version }).map((document) => {
    expect(document.errors).toEqual([]);
    return document.toJS({ mapAsMap: true });
  });
}

function withValue(data, value: string) {
  if (typeof data === "string") return data.split(MARKER).join(value);
  if (Array.isArray(data)) return data.map((item) => withValue(item, value));
  return data instanceof Map ? new Map(withValue([...data], value)) : data;
}

test.each(Object.entries(POSITIONS))(
  "any value reads back exactly, and nothing else changes: %s",
  async (name, position) => {
    const form = fc.constantFrom("$V", "${V}", "${V-unused}", "${UNSET:-${V}}");
    const neighbours = fc.constantFrom("@", "@", "a-@", "@/b", "a @ @ b");
    await fc.assert(
      fc.asyncProperty(value, form, neighbours, fc.constantFrom("\n", "\r\n"), async (V, form, neighbours, lineEnd) => {
        // A cluster refuses such a key, and so it is an error of its own.
        fc.pre(!(name.includes("key") && /[\xa0\u2000-\u200a\u202f\u205f\u3000]/.test(V)));
        const template = position.replaceAll("@", neighbours).replaceAll("\n", lineEnd);
        const input = template.split("@").join(form);
        const { text } = await fix(input, { only: ["env"], variables: { V, OTHER: "expanded twice" } });

        // Clusters read YAML 1.1, where more words are not strings, and most other tools 1.2.
        for (const version of ["1.1", "1.2"] as const) {
          expect(read(text, version)).toEqual(withValue(read(template.replaceAll("@", MARKER), version), V));
        }
        if (position.startsWith("{")) expect(() => JSON.parse(text)).not.toThrow();
        for (const kept of input.match(/# \w+|before\W+kept\W|after\W+kept\W/g) ?? []) expect(text).toContain(kept);
      }),
      { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 150) },
    );
  },
);
