import { chmodSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ACTION, runAction } from "./support/action.ts";
import { project } from "./support/command.ts";
import { NEW_ROLE, OLD_ROLE, POLICY } from "./support/manifests.ts";

test("it annotates, writes the summary and fails, and leaves the files alone", () => {
  const { root, read } = project({ "deploy/k8s/role.yaml": OLD_ROLE });
  const { status, commands, summary, outputs } = runAction(root, { "working-directory": "deploy" });
  expect(status).toBe(1);
  expect(commands).toEqual([
    expect.stringMatching(/^::error file=deploy\/k8s\/role.yaml,line=1,col=13,title=manifix /),
  ]);
  expect(summary).toMatch(/No file was written.*k8s\/role.yaml:1/s);
  expect(outputs).toEqual({ changed: "false", "sarif-file": "" });
  expect(read("deploy/k8s/role.yaml")).toBe(OLD_ROLE);
});

test("it leaves the fixed files and the SARIF report for later steps", () => {
  const { root, read, path } = project({ "role.yaml": OLD_ROLE });
  const { status, summary, outputs } = runAction(root, { write: "true", "sarif-file": "out/manifix.sarif" });
  expect(status).toBe(0);
  expect(read("role.yaml")).toBe(NEW_ROLE);
  expect(outputs).toEqual({ changed: "true", "sarif-file": path("out/manifix.sarif") });
  expect(JSON.parse(read("out/manifix.sarif")).runs[0].results).toHaveLength(1);
  expect(summary).not.toContain("No file was written");
  expect(runAction(root, { write: "true" }).outputs.changed).toBe("false");
});

test.each([
  [{ target: "1.16" }, OLD_ROLE, 0],
  [{ "fail-on": "never" }, POLICY, 0],
  [{ write: "true" }, POLICY, 1],
  [{ write: "true", "fail-on": "never" }, POLICY, 0],
  [{ skip: "env,\nremoved-api" }, OLD_ROLE, 0],
  [{}, `${NEW_ROLE}colour: red\n`, 0],
  [{ strict: "true" }, `${NEW_ROLE}colour: red\n`, 1],
  [{ "fail-on": "warning" }, `${NEW_ROLE}colour: red\n`, 1],
  [{ "fail-on": "warning", write: "true" }, `${NEW_ROLE}colour: red\n`, 1],
])("with %j, case %# ends as the command would", (inputs, text, status) => {
  expect(runAction(project({ "a.yaml": text }).root, inputs).status).toBe(status);
});

test("a baseline passes what it lists", () => {
  const { root, run } = project({ "a.yaml": POLICY });
  run([".", "--baseline", "known.json", "--update-baseline"]);
  expect([runAction(root).status, runAction(root, { baseline: "known.json" }).status]).toEqual([1, 0]);
});

test("a config's plugin runs only when the workflow trusts it", () => {
  const { root } = project({
    ".manifix.yaml": "plugins: [./loud.js]\n",
    "loud.js":
      'console.log("::warning::from the plugin"); export default { name: "loud", description: "", resource() {} };',
    "a.yaml": NEW_ROLE,
  });
  expect(runAction(root).log).not.toContain("from the plugin");
  expect(runAction(root, { "trust-config": "true" })).toMatchObject({
    log: expect.stringContaining("from the plugin"),
    commands: [],
  });
});

test("no expression is pasted into a script", () => {
  for (const { run } of ACTION.runs.steps) expect(run).not.toContain("${{");
});

test("paths that look like shell text, flags or commands are only paths", () => {
  const names = ["$(touch made).yaml", "a; touch made.yaml", "--write", "-", "init", 'it\'s "x".yaml'];
  const { root, read } = project(Object.fromEntries(names.map((name) => [name, OLD_ROLE])));
  const { status, commands } = runAction(root, { paths: names.join("\r\n") });
  expect([status, commands.length]).toEqual([1, names.length]);
  expect(readdirSync(root).sort()).toEqual(names.toSorted());
  expect(read("--write")).toBe(OLD_ROLE);
});

const HOSTILE = '--write "; touch made; `touch made` $(touch made)\n::warning::injected\r::warning::injected';

test.each(Object.keys(ACTION.inputs).filter((name) => name !== "sarif-file"))("a hostile %s is refused", (name) => {
  const { root, read } = project({ "a.yaml": OLD_ROLE });
  const { status, commands, outputs } = runAction(root, { [name]: HOSTILE, "sarif-file": "out.sarif" });
  expect(status).toBe(2);
  expect(commands).toEqual([expect.stringMatching(/^::error title=manifix::./)]);
  expect([readdirSync(root), read("a.yaml"), outputs["sarif-file"]]).toEqual([["a.yaml"], OLD_ROLE, ""]);
});

test("a hostile sarif-file is only a file's name", () => {
  const { root, path } = project({ "a.yaml": NEW_ROLE });
  const name = "$(touch made)\nchanged=true";
  expect(runAction(root, { "sarif-file": name }).outputs).toEqual({ changed: "false", "sarif-file": path(name) });
  expect(readdirSync(root).sort()).toEqual([name, "a.yaml"]);
});

test("empty paths rewrite nothing", () => {
  const { root, read } = project({ "a.yaml": OLD_ROLE });
  expect(runAction(root, { paths: "\n", write: "true" }).status).toBe(2);
  expect(read("a.yaml")).toBe(OLD_ROLE);
});

test("a runner without a usable Node is told what to add", () => {
  const { root, path } = project({ "bin/node": "#!/bin/sh\nexit 1\n" });
  chmodSync(path("bin/node"), 0o755);
  const { commands } = runAction(root, {}, { env: { PATH: `${path("bin")}:${process.env.PATH}` } });
  expect(commands).toEqual([expect.stringContaining("actions/setup-node")]);
});
