import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";

// Node 20 has no compile cache, so this stands in for it. It also logs what becomes of each cache, and changes of flags.
const PRELOAD = `
require("module").getCompileCacheDir = () => __dirname + "/compiled";
const [fs, path, v8, vm] = ["fs", "path", "v8", "vm"].map((name) => require(name));
const log = (line) => fs.appendFileSync(__dirname + "/events.log", line + "\\n");
const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flags) => (log("flags"), setFlagsFromString(flags));
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    log(path.basename(options.filename) + (this.cachedDataRejected === false ? " cached" : " compiled"));
  }
};`;

function installed(files = {}) {
  const copy = project({ "node.cjs": PRELOAD, "compiled/.keep": "", "role.yaml": OLD_ROLE, ...files });
  const names = readdirSync(dirname(bin)).filter((name) => /\.(cjs|cache)$/.test(name));
  for (const name of names) copyFileSync(join(dirname(bin), name), copy.path(name));
  const start = (...args) => {
    copy.write("events.log", "");
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ["--require", "./node.cjs", "manifix.cjs", ...args],
      {
        cwd: copy.root,
        input: OLD_ROLE,
        encoding: "utf8",
      },
    );
    return { status, stdout, stderr, events: copy.read("events.log").trimEnd().split("\n") };
  };
  const removeCache = (name: string) => rmSync(copy.path(`${name}-${process.versions.v8}-${process.arch}.cache`));
  return { ...copy, start, removeCache };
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
  const { start, removeCache, path } = installed();
  const saved = () => readdirSync(path("compiled")).filter((name) => name.endsWith(".cache"));
  start();
  removeCache("command");
  start("--version");
  expect(saved()).toEqual([]);
  expect([start().stdout, saved().length, start().stdout]).toEqual([NEW_ROLE, 1, NEW_ROLE]);
});

test.each([
  { name: "command", own: [], other: ["role.yaml"] },
  { name: "command-whole", own: ["role.yaml"], other: [] },
])("a pipe and a run over files each have their own cache: $name", ({ name, own, other }) => {
  const { start, removeCache } = installed();
  const usual = start(...own);
  expect(usual.events).toEqual(["command.cjs cached"]);
  removeCache(name);
  expect(start(...other).events).toEqual(["command.cjs cached"]);
  expect(start(...own)).toEqual({ ...usual, events: ["command.cjs compiled"] });
  expect(start(...own)).toEqual(usual);
});

describe("a long run, which changes V8's flags,", () => {
  const LONG = ["k8s", "--jobs", "1"];
  const files = {
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((name) => [`k8s/${name}.yaml`, `# ${"-".repeat(200_000)}\n${NEW_ROLE}`]),
    ),
    "k8s/anchor.yaml": NEW_ROLE.replace("reader", "&name reader"),
    "page.md": `~~~yaml\n${NEW_ROLE}~~~\n`,
  };

  test("gets the cache of a bundle that it loads late, and prints only its report", () => {
    const { start } = installed(files);
    const { events, ...output } = start(...LONG, "page.md");
    const late = events.slice(events.indexOf("flags")).filter((event) => event !== "flags");
    expect(late.sort()).toEqual(["features.cjs cached", "yaml.cjs cached"]);
    expect(output).toEqual({
      status: 0,
      stdout: "",
      stderr: expect.stringMatching(/^Checked 8 objects.*\nNothing to fix\n$/),
    });
  });

  test("leaves a cache that a short run can use", () => {
    const { start, removeCache } = installed(files);
    removeCache("command-whole");
    expect(start(...LONG).events.slice(0, 2)).toEqual(["command.cjs compiled", "flags"]);
    expect(start("role.yaml").events).toEqual(["command.cjs cached"]);
  });
});

test("the package has the licences of what it bundles, the HCL grammar's too", () => {
  const notices = readFileSync(join(dirname(bin), "THIRD-PARTY-NOTICES.md"), "utf8");
  for (const name of ["yaml", "@tree-sitter-grammars/tree-sitter-hcl"]) expect(notices).toContain(`\n## ${name} `);
});
