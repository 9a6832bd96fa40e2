import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/command.ts";
import { definitionOf, NEW_ROLE, OLD_DEPLOYMENT, OLD_INGRESS, OLD_ROLE, POLICY } from "../support/manifests.ts";
import { editor } from "./editor.ts";

const MOVED = [expect.stringMatching(/^removed-api\//)];
const range = (line, start, end) => ({ start: { line, character: start }, end: { line, character: end } });
const notChecked = (why) => [expect.stringMatching(new RegExp(`^This file was not checked: .*${why}`))];

const DEFINITION = definitionOf("Pot", "properties: {litres: {type: integer}}");
const LENIENT_DEFINITION = DEFINITION.replace("integer", "string");
const POT = "apiVersion: garden.example/v1\nkind: Pot\nmetadata: {name: fern}\nspec: {litres: many}\n";

test("a finding has its range, id and link, and follows the typing", async () => {
  const { open, type, close, diagnostics, expectShown } = await editor({ "a b#旧.yaml": NEW_ROLE });
  open("a b#旧.yaml");
  expect(await diagnostics("a b#旧.yaml")).toEqual([]);
  type("a b#旧.yaml", "beta1", range(0, 40, 40));
  expect(await diagnostics("a b#旧.yaml")).toMatchObject([
    {
      range: range(0, 12, 45),
      severity: 1,
      source: "manifix",
      code: MOVED[0],
      codeDescription: { href: expect.stringMatching(/^https:/) },
    },
  ]);
  close("a b#旧.yaml");
  await expectShown("a b#旧.yaml").toEqual([]);
});

test.each([
  ["a byte order mark", `\uFEFF${OLD_ROLE}`, range(0, 13, 46)],
  ["CRLF", `# one\n\n${OLD_ROLE}`.replaceAll("\n", "\r\n"), range(2, 12, 45)],
  [
    "astral characters",
    "{metadata: {name: 🪴🪴}, kind: Role, apiVersion: rbac.authorization.k8s.io/v1beta1}",
    range(0, 49, 82),
  ],
])("the range is right with %s", async (_, text, expected) => {
  const { open, diagnostics } = await editor({});
  open("new/unsaved.yaml", text);
  expect((await diagnostics("new/unsaved.yaml")).map((each) => each.range)).toContainEqual(expected);
});

test("findings are never published for a text that has changed since", async () => {
  const slow = `export default { name: "slow", description: "", resource() {
    console.log("checking"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500); } };`;
  const files = { ".manifix.yaml": "plugins: [./slow.js]", "slow.js": slow, "a.yaml": OLD_ROLE };
  const { open, type, diagnostics, published, server } = await editor(files, { args: () => ["--trust-config"] });
  open("a.yaml");
  await once(server.stderr, "data");
  for (const text of [POLICY, OLD_ROLE, NEW_ROLE]) type("a.yaml", text);
  await diagnostics("a.yaml");
  expect(published.at(-1)).toMatchObject({ version: 4, diagnostics: [] });
  expect(published.filter(({ version }) => version !== 1)).toHaveLength(1);
});

test("the config's overrides, ignore and baseline hold, and test data is left alone", async () => {
  const names = ["old/a.yaml", "vendor/a.yaml", "known.yaml", "testdata/a.yaml"];
  const { open, diagnostics, run, actions } = await editor({
    ".manifix.yaml": 'baseline: known.json\nignore: [vendor/]\noverrides: [{paths: [old/], target: "1.16"}]\n',
    ...Object.fromEntries([...names, "new.yaml"].map((name) => [name, OLD_ROLE])),
  });
  run(["known.yaml", "--update-baseline"]);
  for (const name of [...names, "new.yaml"]) open(name);
  expect(await diagnostics("new.yaml")).toHaveLength(1);
  for (const name of names) expect([await diagnostics(name), await actions(name)], name).toEqual([[], []]);
});

test("a config is read when it appears, breaks, is mended and goes", async () => {
  const { open, write, path, expectShown, messages } = await editor({ "k8s/a.yaml": OLD_ROLE });
  open("k8s/a.yaml");
  await expectShown("k8s/a.yaml").toEqual(MOVED);
  write(".manifix.yaml", "tarjet: 1.16\n");
  await expectShown("k8s/a.yaml").toEqual(notChecked(".manifix.yaml:1"));
  expect(messages).toEqual([expect.stringContaining("tarjet")]);
  write(".manifix.yaml", 'target: "1.16"\n');
  await expectShown("k8s/a.yaml").toEqual([]);
  rmSync(path(".manifix.yaml"));
  await expectShown("k8s/a.yaml").toEqual(MOVED);
});

test("a baseline is read again when it changes", async () => {
  const { open, run, expectShown } = await editor({
    ".manifix.yaml": "baseline: known.json\n",
    "known.json": '{"version": 1, "findings": []}',
    "a.yaml": OLD_ROLE,
  });
  open("a.yaml");
  await expectShown("a.yaml").toEqual(MOVED);
  run([".", "--update-baseline"]);
  await expectShown("a.yaml").toEqual([]);
});

test("each file has its nearest config, also when it is opened through a link", async () => {
  const { open, diagnostics, path } = await editor({
    "old/.manifix.yaml": 'target: "1.16"\n',
    "old/k8s/a.yaml": OLD_ROLE,
    "a.yaml": OLD_ROLE,
  });
  symlinkSync(path("old/k8s"), path("link"));
  for (const name of ["link/a.yaml", "a.yaml"]) open(name);
  expect([await diagnostics("link/a.yaml"), await diagnostics("a.yaml")]).toMatchObject([[], [{}]]);
});

test("a custom resource is judged by the repository's CRD, saved or not", async () => {
  const { open, close, write, connection, expectShown } = await editor({ "crd.yaml": DEFINITION, "pot.yaml": POT });
  open("pot.yaml");
  await expectShown("pot.yaml").toHaveLength(1);
  open("crd.yaml", LENIENT_DEFINITION);
  await expectShown("pot.yaml").toEqual([]);
  close("crd.yaml");
  await expectShown("pot.yaml").toHaveLength(1);
  write("crd.yaml", LENIENT_DEFINITION);
  connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [] });
  await expectShown("pot.yaml").toEqual([]);
});

test("typing in one file changes the findings of another", async () => {
  const { open, type, expectShown } = await editor({ "crd.yaml": "", "pot.yaml": POT });
  for (const name of ["crd.yaml", "pot.yaml"]) open(name);
  await expectShown("pot.yaml").toEqual([]);
  type("crd.yaml", DEFINITION);
  await expectShown("pot.yaml").toHaveLength(1);
  type("crd.yaml", LENIENT_DEFINITION);
  await expectShown("pot.yaml").toEqual([]);
});

test("a chart sees the typing in the library that it uses", async () => {
  const helper = (version) => `{{- define "role.version" -}}\nrbac.authorization.k8s.io/${version}\n{{- end -}}\n`;
  const { open, type, expectShown } = await editor({
    "common/Chart.yaml": "apiVersion: v2\nname: common\nversion: 1.0.0\ntype: library\n",
    "common/templates/_api.tpl": helper("v1"),
    "app/Chart.yaml":
      "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies: [{name: common, repository: file://../common}]\n",
    "app/templates/role.yaml": NEW_ROLE.replace(/rbac.*/, '{{ include "role.version" . }}'),
  });
  for (const name of ["common/templates/_api.tpl", "app/templates/role.yaml"]) open(name);
  await expectShown("app/templates/role.yaml").toEqual([]);
  type("common/templates/_api.tpl", helper("v1beta1"));
  await expectShown("app/templates/role.yaml").toEqual(MOVED);
});

test("a file becomes a patch as soon as a kustomization lists it", async () => {
  const { open, type, expectShown } = await editor({
    "kustomization.yaml": "resources: [web.yaml]\n",
    "web.yaml": OLD_DEPLOYMENT,
    "route.yaml": "- {op: add, path: /spec/rules/0/http/paths/0/backend/servicePort, value: 81}\n",
    "shop.yaml": OLD_INGRESS,
  });
  for (const name of ["kustomization.yaml", "route.yaml"]) open(name);
  await expectShown("route.yaml").toEqual([]);
  type("kustomization.yaml", "resources: [shop.yaml]\npatches: [{path: route.yaml, target: {name: shop}}]\n");
  await expectShown("route.yaml").toEqual(MOVED);
});

test("the config's CRDs are read again when one is added or changed", async () => {
  const { open, write, expectShown } = await editor({
    ".manifix.yaml": "crds: [vendor]\nignore: [vendor/]\n",
    "vendor/README": "",
    "pot.yaml": POT,
  });
  open("pot.yaml");
  await expectShown("pot.yaml").toEqual([]);
  write("vendor/crd.yaml", DEFINITION);
  await expectShown("pot.yaml").toHaveLength(1);
  write("vendor/crd.yaml", LENIENT_DEFINITION);
  await expectShown("pot.yaml").toEqual([]);
});

const plugin = (body) => `console.log("loaded"); export default { name: "house", description: "",
  resource(resource, context) { ${body} } };`;
const withPlugin = (body) => ({
  ".manifix.yaml": "plugins: [./house.js]",
  "house.js": plugin(body),
  "a.yaml": NEW_ROLE,
});
const REPORTS = 'context.report(resource, "No.")';

test("a plugin does not run unless the server's arguments trust its folder", async () => {
  const { open, diagnostics, messages, log, root } = await editor(withPlugin(REPORTS), {
    args: (root) => ["--trust", root.slice(0, -1)],
    initializationOptions: { trustConfig: true, "trust-config": true },
  });
  open("a.yaml");
  expect(await diagnostics("a.yaml")).toEqual([]);
  expect(messages).toEqual([expect.stringContaining(`--trust ${root} `)]);
  expect(log()).toBe("");
});

test.each([
  ["throws", 'throw new Error("out of tea")', "house failed.*out of tea"],
  ["ends the process", "process.exit(3)", "exit code 3"],
  ["cannot be loaded", "}{", "cannot load the plugin"],
])("the server survives a plugin that %s, and reloads it", async (_, body, why) => {
  const { open, write, expectShown, messages } = await editor(withPlugin(body), { args: (root) => ["--trust", root] });
  open("a.yaml");
  await expectShown("a.yaml").toEqual(notChecked(why));
  expect(messages).toEqual([expect.stringMatching(why)]);
  write("house.js", plugin(REPORTS));
  await expectShown("a.yaml").toEqual(["house"]);
});

test("it takes the command's flags, and exits as the protocol asks", async () => {
  const { open, diagnostics, connection, server } = await editor({}, { args: () => ["--target", "1.16"] });
  open("a.yaml", OLD_ROLE);
  expect(await diagnostics("a.yaml")).toEqual([]);
  await connection.sendRequest("shutdown");
  connection.sendNotification("exit");
  // The checker shares its stderr, so this waits for that too.
  expect(await once(server, "close")).toEqual([0, null]);
});

test.each([["--trust", "."], ["--config", "x.yaml"], ["--plugin", "./x.js"], ["--unsafe"]])(
  "it refuses %s",
  (...args) => {
    const { status, stdout, stderr } = project().run(["lsp", ...args]);
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(args[0]) });
  },
);

test("a folder named lsp is still a path", () => {
  const { run, read } = project({ "lsp/a.yaml": OLD_ROLE });
  run(["lsp", "--write"]);
  expect(read("lsp/a.yaml")).toBe(NEW_ROLE);
});
