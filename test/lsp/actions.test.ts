import { expect, test } from "vitest";
import { NEW_ROLE, OLD_DEPLOYMENT, OLD_INGRESS, OLD_ROLE, POLICY } from "../support/manifests.ts";
import { CHART, TERRAFORM, TREES } from "../support/trees.ts";
import { editor } from "./editor.ts";

const fromWindows = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`]));
const fenced = (text) => `# Use\n\n\`\`\`yaml\n${text}\`\`\`\n`;

test.each([
  ["several documents", { "a.yaml": [OLD_DEPLOYMENT, POLICY, OLD_INGRESS.trimEnd()].join("---\n") }, "a.yaml"],
  ["a byte order mark and CRLF", fromWindows({ "a.yaml": `# 🪴\n${OLD_INGRESS}` }), "a.yaml"],
  ["a chart", CHART, "shop/templates/deployment.yaml"],
  ["Markdown", { "a.md": fenced(OLD_ROLE) }, "a.md"],
  ["a tree from Windows", fromWindows(TREES["common labels and a merge patch"]), "base/object.yaml"],
  ...Object.entries(TREES).map(([name, files]) => [`a tree with ${name}`, files, "base/object.yaml"]),
])("fix all gives the bytes of --write in %s", async (_, files, name) => {
  const { open, actions, textsAfter, run, read } = await editor(files);
  open(name);
  const [action, ...others] = await actions(name, { only: ["source.fixAll"] });
  expect([action.kind, others]).toEqual(["source.fixAll.manifix", []]);
  const fixed = { ...files, ...textsAfter(action) };
  run([name.endsWith(".md") ? name : ".", "--write"]);
  expect(fixed).toEqual(Object.fromEntries(Object.keys(files).map((each) => [each, read(each)])));
  expect(fixed).not.toEqual(files);
});

test("an edit names each open document's version, and starts from its unsaved text", async () => {
  const files = TREES["a JSON patch"];
  const { open, type, actions, textsAfter, uriOf } = await editor(files);
  for (const name of ["base/object.yaml", "prod/patch.yaml"]) open(name);
  type("prod/patch.yaml", `# unsaved\n${files["prod/patch.yaml"]}`);
  const [action] = await actions("base/object.yaml", { only: ["source"] });
  expect(action.title).toContain("changes 2 other files");
  const versions = action.edit.documentChanges.map(({ textDocument: { uri, version } }) => [uri, version]);
  expect(Object.fromEntries(versions)).toEqual({
    [uriOf("base/object.yaml")]: 1,
    [uriOf("prod/patch.yaml")]: 2,
    [uriOf("prod/kustomization.yaml")]: null,
  });
  expect(textsAfter(action)["prod/patch.yaml"]).toMatch(/^# unsaved\n.*service\/port/s);
});

test("an edit fits a file that changed on disk unannounced, in an editor without versions", async () => {
  const files = TREES["a JSON patch"];
  const { open, diagnostics, write, action, run, read } = await editor(files, { capabilities: {} });
  open("base/object.yaml");
  await diagnostics("base/object.yaml");
  write("prod/patch.yaml", `# one\n# two\n${files["prod/patch.yaml"]}`);
  const texts = await action("base/object.yaml", /^Fix all/);
  run([".", "--write"]);
  expect(texts["prod/patch.yaml"]).toBe(read("prod/patch.yaml"));
});

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: one
      image: registry.example/web:1
      imagePullPolicy: always
    - name: two
      image: registry.example/web:1
      imagePullPolicy: never
`;

test("a fix leaves the other objects, and the check's other findings, as they are", async () => {
  const { open, action, actions } = await editor({ "a.yaml": `${POD}---\n${POD}` });
  open("a.yaml");
  expect(await action("a.yaml", /^Fix .*name=two/, 11)).toEqual({
    "a.yaml": `${POD.replace("never", "Never")}---\n${POD}`,
  });
  const offered = await actions("a.yaml", { only: ["quickfix"] });
  expect(offered.map(({ title }) => title.split(" ")[0])).toEqual([
    ...Array(4).fill("Fix"),
    ...Array(4).fill("Ignore"),
  ]);
});

test("a fix in a base takes its patches along, and no other object", async () => {
  const files = { ...TREES["a JSON patch"], "base/object.yaml": `${OLD_INGRESS}---\n${OLD_ROLE}` };
  const { open, action } = await editor(files);
  open("base/object.yaml");
  const texts = await action("base/object.yaml", /move to networking.k8s.io\/v1 \(changes 2 other files\)/, 0);
  expect(texts["base/object.yaml"]).toContain(OLD_ROLE);
  expect(texts["prod/patch.yaml"]).toContain("service/port");
  expect(await action("base/object.yaml", /move to rbac/)).toEqual({
    "base/object.yaml": `${OLD_INGRESS}---\n${NEW_ROLE}`,
  });
});

test.each([
  ["a base with a merge patch", "common labels and a merge patch", "base/object.yaml"],
  ["a merge patch", "common labels and a merge patch", "prod/patch.yaml"],
  ["a JSON patch", "a JSON patch", "prod/patch.yaml"],
])("the fix in %s brings along what it needs, and nothing else", async (_, tree, name) => {
  const files = TREES[tree];
  const { open, action } = await editor({
    ...files,
    "base/object.yaml": `${OLD_ROLE}---\n${files["base/object.yaml"]}`,
  });
  open(name);
  const texts = await action(name, /^Fix removed-api\/(?:workload|ingress)/);
  expect(texts["base/object.yaml"]).toContain(OLD_ROLE);
  expect(texts["base/object.yaml"]).not.toContain("extensions/");
  expect(texts["prod/patch.yaml"]).toMatch(/apps\/v1|service\/port/);
});

test("a fix in a chart leaves its other templates alone", async () => {
  const { open, action } = await editor(CHART);
  open("shop/templates/deployment.yaml");
  expect(await action("shop/templates/deployment.yaml", /move to apps\/v1$/)).toEqual({
    "shop/templates/deployment.yaml": expect.stringContaining("apiVersion: apps/v1"),
  });
});

test("an unsafe fix says so, is not preferred, and is no part of fix all", async () => {
  const { open, actions, textsAfter, run, read } = await editor({ "main.tf": TERRAFORM });
  open("main.tf");
  const [fix, ...others] = await actions("main.tf", { line: 2 });
  expect(fix).toMatchObject({ title: expect.stringMatching(/^Unsafe/), isPreferred: false });
  expect(others.map(({ title }) => title)).toEqual([expect.stringMatching(/^Ignore/)]);
  const texts = textsAfter(fix);
  run([".", "--write", "--unsafe"]);
  expect(texts).toEqual({ "main.tf": read("main.tf") });
});

const chartWith = (text) => ({ "Chart.yaml": CHART["shop/Chart.yaml"], "templates/a.yaml": text });

test.each([
  ["a line", { "a.yaml": POD }, 8, POD.replace("always", "always  # manifix-ignore CHECK")],
  [
    "a first line with CRLF",
    fromWindows({ "a.yaml": OLD_ROLE }),
    0,
    fromWindows([OLD_ROLE.replace("旧", "旧  # manifix-ignore CHECK")])[0],
  ],
  [
    "a line that ignores another check",
    { "a.yaml": OLD_ROLE.replace("旧", "manifix-ignore env") },
    0,
    OLD_ROLE.replace("旧", "manifix-ignore CHECK, env"),
  ],
  [
    "a line that a template continues",
    chartWith(POD.replace("  name: web", "  colour: red\n  {{- .Values.shade }}\n  name: web")),
    3,
    POD.replace("  name: web", "  # manifix-ignore CHECK\n  colour: red\n  {{- .Values.shade }}\n  name: web"),
  ],
])("ignoring %s silences that finding alone", async (_, files, line, expected) => {
  const name = Object.keys(files).at(-1);
  const { open, type, diagnostics, action } = await editor(files);
  open(name);
  const before = await diagnostics(name);
  const { code } = before.findLast(({ range, severity }) => range.start.line === line && severity < 3);
  const texts = await action(name, new RegExp(`^Ignore ${code}`), line);
  expect(texts).toEqual({ [name]: expected.replace("CHECK", code) });
  type(name, texts[name]);
  const faults = (all) => all.filter(({ severity }) => severity < 3).length;
  expect(faults(await diagnostics(name))).toBe(faults(before) - 1);
});

test.each([
  ["JSON", "a.json", '{"apiVersion": "policy/v1beta1",\n"kind": "PodSecurityPolicy", "metadata": {"name": "a"}}'],
  [
    "a value of several lines",
    "a.yaml",
    POD.replace("imagePullPolicy: always", 'imagePullPolicy: "not\n        ever"'),
  ],
])("no comment is put into %s", async (_, name, text) => {
  const { open, actions, diagnostics, textsAfter } = await editor({ [name]: text });
  open(name);
  const [{ range }] = await diagnostics(name);
  const ignores = (await actions(name, { line: range.start.line })).filter(({ title }) => title.startsWith("Ignore"));
  const added = ignores.map((each) =>
    textsAfter(each)
      [name].match(/.*manifix-ignore/)[0]
      .trim(),
  );
  expect(added).toEqual(name === "a.json" ? [] : ["# manifix-ignore"]);
});
