import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";

// Node 20 has no compile cache, so this stands in for it.
const COMPILE_CACHE = 'require("module").getCompileCacheDir = () => __dirname + "/compiled";';

function installed() {
  const copy = project({ "node.cjs": COMPILE_CACHE, "compiled/.keep": "" });
  const names = readdirSync(dirname(bin)).filter((name) => /\.(cjs|cache)$/.test(name));
  for (const name of names) copyFileSync(join(dirname(bin), name), copy.path(name));
  const start = (...args) =>
    spawnSync(process.execPath, ["--require", "./node.cjs", "manifix.cjs", ...args], {
      cwd: copy.root,
      input: OLD_ROLE,
      encoding: "utf8",
    });
  return { ...copy, start, cache: copy.path(names.find((name) => name.endsWith(".cache"))) };
}

test.runIf(process.platform !== "win32")("the launcher is a program", () => {
  expect(spawnSync(bin, { input: OLD_ROLE, encoding: "utf8" }).stdout).toBe(NEW_ROLE);
});

test("a plain manifest needs only the first bundle", () => {
  const { start, path } = installed();
  for (const name of ["features.cjs", "yaml.cjs"]) rmSync(path(name));
  expect(start().stdout).toBe(NEW_ROLE);
});

test("a cache of another bundle of the same length is not run", () => {
  const { start, read, write } = installed();
  write("command.cjs", read("command.cjs").replace("Checked ", "Chekked "));
  expect(start()).toMatchObject({ stdout: NEW_ROLE, stderr: expect.stringContaining("Chekked 1 object") });
});

test("without the build's cache, the first run that fixes something leaves one for the next", () => {
  const { start, cache, path } = installed();
  const saved = () => readdirSync(path("compiled")).filter((name) => name.endsWith(".cache"));
  start();
  rmSync(cache);
  start("--version");
  expect(saved()).toEqual([]);
  expect([start().stdout, saved().length, start().stdout]).toEqual([NEW_ROLE, 1, NEW_ROLE]);
});

test("the package has the licences of what it bundles, the HCL grammar's too", () => {
  const notices = readFileSync(join(dirname(bin), "THIRD-PARTY-NOTICES.md"), "utf8");
  for (const name of ["yaml", "@tree-sitter-grammars/tree-sitter-hcl"]) expect(notices).toContain(`\n## ${name} `);
});
