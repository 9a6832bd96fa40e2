import { expect, test } from "vitest";
import { parse } from "yaml";
import { readResourceList, withResults } from "../../src/cli/krm.ts";
import { finding, fixed, result } from "./support.ts";

const HEAD = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n";
const ITEMS = `items:
- {apiVersion: v1, kind: Pod, metadata: {name: first}}
- apiVersion: v1 # kept
  kind: Pod
  metadata:
    name: "no"
    annotations: {config.kubernetes.io/path: web.yaml, config.kubernetes.io/index: "2"}
`;

test("functionConfig becomes flags, and 1.30 keeps its zero", () => {
  const text = `${HEAD}functionConfig:\n  data: {target: 1.30, unsafe: "true", skip: [a, b]}\n`;
  expect(readResourceList(text)).toEqual({ flags: ["--target=1.30", "--unsafe=true", "--skip=a,b"] });
  expect(readResourceList(HEAD)).toEqual({ flags: [] });
});

test.each(["plugin", "env", "write", "config"])("functionConfig cannot ask for --%s", (flag) => {
  expect(() => readResourceList(`${HEAD}functionConfig: {data: {${flag}: x}}`)).toThrow(`unknown key "${flag}"`);
});

test.each(["# ResourceList\n", "- ResourceList\n", "apiVersion: example.com/v1\nkind: ResourceList\n"])(
  "%j is not a ResourceList",
  (text) => expect(readResourceList(text)).toBeUndefined(),
);

test("results name their object and its file, and a fix is only information", () => {
  const text = withResults(result({ original: HEAD + ITEMS, findings: [fixed({ line: 6 })] }));
  expect(text.startsWith(HEAD + ITEMS)).toBe(true);
  expect(parse(text, { version: "1.1" }).results).toEqual([
    {
      message: "it is wrong",
      severity: "info",
      resourceRef: { apiVersion: "v1", kind: "Pod", name: "no" },
      file: { path: "web.yaml", index: 2 },
      tags: { transform: "demo", check: "demo" },
    },
  ]);
});

const earlier = { message: "earlier" };
test.each([
  ["no final newline", (HEAD + ITEMS).trimEnd(), []],
  ["CRLF and an end mark", `${HEAD}${ITEMS}...\n`.replaceAll("\n", "\r\n"), []],
  ["an indented list", (HEAD + ITEMS).replace(/^(?=.)/gm, "  "), []],
  ["a block scalar last", `${HEAD}${ITEMS}note: |+\n  x\n\n`, []],
  ["empty results", `${HEAD}results:\n${ITEMS}`, []],
  ["earlier results", `${HEAD}results:\n- message: earlier\n${ITEMS}`, [earlier]],
  ["JSON", JSON.stringify(parse(HEAD + ITEMS), null, 2), []],
  ["JSON with results", JSON.stringify({ results: [earlier], ...parse(HEAD + ITEMS) }), [earlier]],
])("results are added with %s", (name, original, kept) => {
  const text = withResults(result({ original, findings: [finding({ object: undefined })] }));
  const ours = { message: "it is wrong", severity: "error", tags: { transform: "demo", check: "demo" } };
  expect((name.startsWith("JSON") ? JSON.parse : parse)(text)).toEqual({
    ...parse(original),
    results: [...kept, ours],
  });
});
