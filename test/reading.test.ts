import { describe, expect, test } from "vitest";
import { fix } from "../src/index.ts";

const NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n";
const JOB = (comment: string) =>
  `{\n  "apiVersion": "batch/v1beta1",\n  "kind": "CronJob",\n  "metadata": {"name": "tidy"},\n  "spec": {\n    ${comment}\n    "schedule": "0 1 * * *"\n  }\n}\n`;
const heads = async (text, options = {}) =>
  (await fix(text, options)).findings.map(
    ({ line, column, severity, check }) => `${line}:${column} ${severity} ${check}`,
  );

test.each([
  ["a line comment in JSON", JOB("// at night"), "6:5", "JSON has no comments"],
  ["a block comment in JSON", JOB("/* at night */"), "6:5", "JSON has no comments"],
  ["a comment after a number in JSON", JOB('"startingDeadlineSeconds": 5 // short\n,'), "6:34", "JSON has no comments"],
  ["a comment before JSON", `// jobs\n${JOB("")}`, "1:1", "JSON has no comments"],
  ["no-break spaces as indentation", NAMESPACE.replace("  ", "\u00A0\u00A0"), "4:1", "U+00A0"],
  ["a no-break space after a colon", NAMESPACE.replace(" ", "\u00A0"), "1:12", "no-break"],
  ["four dashes", `${NAMESPACE}----\n${NAMESPACE}`, "5:1", "three dashes"],
  ["an indented separator", `${NAMESPACE}  ---\n${NAMESPACE}`, "5:3", "must start its line"],
  ["a missing space", NAMESPACE.replace(" ", ""), "1:11", "space must follow the colon"],
  ["more values than a cluster could store", `${NAMESPACE}x: [${"1,".repeat(800_000)}]\n`, "1:1", "limit"],
])("%s is an error at its place, and nothing is edited", async (_, text, place, cause) => {
  const result = await fix(text, { unsafe: true });
  expect(result.text).toBe(text);
  expect(result.findings).toMatchObject([{ severity: "error", message: expect.stringContaining(cause) }]);
  expect(`${result.findings[0].line}:${result.findings[0].column}`).toBe(place);
});

test("slashes in JSON's strings and in YAML's paths are no comments", async () => {
  const map = '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": "b // c", b: //d/e}}';
  expect(await heads(map)).toEqual([]);
});

test.each([
  ["an invisible character in a key", `\u200B${NAMESPACE}`],
  ["one at the start of every key", NAMESPACE.replace(/\b(?=\w+:)/g, "\u200B")],
  ["curly quotes around the kind", NAMESPACE.replace("Namespace", "“Namespace”")],
  ["a key in the wrong case", NAMESPACE.replace("kind", "Kind").replace("apiVersion", "apiversion")],
])("%s is a safe fix", async (_, text) => {
  expect((await fix(text)).text).toBe(NAMESPACE);
});

test("an invisible character that a custom resource may take is not removed unasked", async () => {
  const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nspec:\n  si\u200Bze: 1\n";
  expect(await fix(widget)).toMatchObject({ text: widget, findings: [{ severity: "warning", fix: "unsafe" }] });
});

test.each([
  ["an object without a kind", NAMESPACE.replace(/kind.*\n/, ""), "1:1 error"],
  ["the rest of an object after a separator", `${NAMESPACE}---\nspec:\n  finalizers: []\n`, "6:1 warning"],
  ["an item that is no object", "apiVersion: v1\nkind: List\nitems:\n  - name: a\n", "4:3 warning"],
  ["fields written with equals signs", "apiVersion = v1\nkind = Namespace\n", "1:1 warning"],
])("%s does not pass in silence", async (_, text, head) => {
  expect(await heads(text)).toEqual([`${head} syntax/not-an-object`]);
});

test.each([
  ["a chart's description", "apiVersion: v1\nname: shop\nversion: 1.0.0\n"],
  ["several documents of other data", "a: 1\n---\nb: 2\n"],
  ["another tool's documents", "machine: {}\n---\napiVersion: v1alpha1\nkind: BondConfig\n"],
  ["a document of comments", `${NAMESPACE}---\n# nothing yet\n`],
])("%s is passed over", async (_, text) => {
  expect(await heads(text)).toEqual([]);
});

test("the objects in a bare JSON array are migrated, with a word about the array", async () => {
  const role = '[{"apiVersion": "rbac.authorization.k8s.io/v1beta1", "kind": "Role", "metadata": {"name": "a"}}]';
  const { text, findings } = await fix(role, { filename: "items.json" });
  expect([text, findings[0].check]).toEqual([role.replace("v1beta1", "v1"), "syntax/bare-array"]);
});

describe("a typed list", () => {
  const list = (version, items) => `apiVersion: rbac.authorization.k8s.io/${version}\nkind: RoleList\nitems:\n${items}`;
  const own = (version) => `- apiVersion: rbac.authorization.k8s.io/${version}\n  kind: Role\n  metadata: {name: a}\n`;
  const inheriting = "- metadata: {name: b}\n";

  test.each([
    ["moves with its items", own("v1beta1"), own("v1")],
    ["moves for the items that take its version", inheriting + own("v1beta1"), inheriting + own("v1")],
    ["follows items that have moved before", own("v1"), own("v1")],
  ])("%s", async (_, before, after) => {
    expect((await fix(list("v1beta1", before))).text).toBe(list("v1", after));
  });

  test("stays while an item needs its version, and an item that moves then names its kind", async () => {
    const held = "- metadata: {name: c} # manifix-ignore\n";
    const { text } = await fix(list("v1beta1", held + inheriting));
    expect(text).toMatch(/^apiVersion: \S+v1beta1\n[\s\S]*apiVersion: \S+\/v1\n {2}kind: Role\n/);
  });
});

describe("a large List, which is read an item at a time,", () => {
  const role = (index, version) => ({
    apiVersion: `rbac.authorization.k8s.io/${version}`,
    kind: "Role",
    metadata: { name: `role-${index}`, annotations: { note: "x".repeat(1000) } },
  });
  const roles = (version) => Array.from({ length: 300 }, (_, index) => role(index, version));
  const asYaml = (items, indent) =>
    `apiVersion: v1\nitems:\n${items
      .flatMap((item) =>
        Object.entries(item).map(([key, value], at) => `${at ? " " : "-"} ${key}: ${JSON.stringify(value)}`),
      )
      .map((line) => `${indent}${line}\n`)
      .join("")}kind: List\n`;

  test.each([
    ["as kubectl prints it", (items) => asYaml(items, "")],
    ["indented, with CRLF", (items) => asYaml(items, "  ").replaceAll("\n", "\r\n")],
    ["in JSON", (items) => JSON.stringify({ apiVersion: "v1", items, kind: "List" }, null, 4)],
    ["in JSON on one line", (items) => JSON.stringify({ kind: "List", apiVersion: "v1", items })],
    [
      "with an alias from one item to another",
      (items) => asYaml(items, "").replace('kind: "Role"', "kind: &k Role").replace('kind: "Role"', "kind: *k"),
    ],
  ])("is fixed %s", async (_, print) => {
    const { text, findings } = await fix(print(roles("v1beta1")));
    expect(text === print(roles("v1"))).toBe(true);
    expect([findings.length, findings.at(-1).object]).toEqual([300, "Role/role-299"]);
  });

  test("has a broken item reported, and the others fixed", async () => {
    const broken = asYaml(roles("v1beta1"), "").replace('kind: "Role"', "kind: a: b");
    const { findings } = await fix(broken);
    expect([findings[0].check, findings.filter(({ applied }) => applied).length]).toEqual(["syntax/invalid-yaml", 299]);
  });
});
