import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, utimesSync, watch, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";
import { TERRAFORM, TREES } from "../support/trees.ts";

test("modes and links survive, a file reached twice is fixed once, and an unchanged one keeps its time", () => {
  const { run, path, read } = project({ "k8s/a.yaml": OLD_ROLE, "k8s/new.yaml": NEW_ROLE, "outside.yaml": OLD_ROLE });
  chmodSync(path("k8s/a.yaml"), 0o750);
  utimesSync(path("k8s/new.yaml"), 1000, 1000);
  symlinkSync("a.yaml", path("k8s/link.yaml"));
  symlinkSync("../outside.yaml", path("k8s/out.yaml"));
  const { stdout } = run(["k8s", "k8s/link.yaml", "--write", "--format", "json"]);
  expect(JSON.parse(stdout).summary.fixes).toBe(1);
  expect([read("k8s/a.yaml"), read("outside.yaml")]).toEqual([NEW_ROLE, OLD_ROLE]);
  expect(statSync(path("k8s/a.yaml")).mode & 0o777).toBe(0o750);
  expect(lstatSync(path("k8s/link.yaml")).isSymbolicLink()).toBe(true);
  expect(statSync(path("k8s/new.yaml")).mtimeMs).toBe(1_000_000);
});

test("a read-only file is named and left", () => {
  const { run, path, read } = project({ "a.yaml": OLD_ROLE, "b.yaml": OLD_ROLE });
  chmodSync(path("a.yaml"), 0o444);
  expect(run([".", "--write"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("a.yaml: it is read-only"),
  });
  expect([read("a.yaml"), read("b.yaml")]).toEqual([OLD_ROLE, NEW_ROLE]);
});

test("a write that runs out of room leaves the file whole, and a second run finishes", () => {
  const padding = "# padding\n".repeat(5000);
  const { root, run, read } = project({ "a.yaml": OLD_ROLE + padding });
  const limited = ['trap "" XFSZ; ulimit -f 8; exec "$0" "$1" . --write', process.execPath, bin];
  const { status, stderr } = spawnSync("sh", ["-c", ...limited], { cwd: root, encoding: "utf8" });
  expect([status, read("a.yaml"), readdirSync(root)]).toEqual([2, OLD_ROLE + padding, ["a.yaml"]]);
  expect(stderr).toContain("cannot write a.yaml");
  run([".", "--write"]);
  expect(read("a.yaml")).toBe(NEW_ROLE + padding);
});

test("a file that changed since it was read is not overwritten", () => {
  const plugin =
    'import fs from "node:fs"; export default { name: "meddle", description: "", resource() { fs.writeFileSync("a.yaml", "mine"); } };';
  const { run, read } = project({ "a.yaml": OLD_ROLE, "meddle.mjs": plugin });
  expect(run(["a.yaml", "--write", "--plugin", "./meddle.mjs"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("changed after it was read"),
  });
  expect(read("a.yaml")).toBe("mine");
});

test("after a kill each file is old or new, and a second run finishes and tidies", async () => {
  const names = Array.from({ length: 400 }, (_, index) => `${index}.yaml`).sort();
  const { root, run, read } = project(Object.fromEntries(names.map((name) => [name, OLD_ROLE])));
  const child = spawn(process.execPath, [bin, ".", "--write"], { cwd: root, stdio: "ignore" });
  const watcher = watch(root, () => child.kill("SIGKILL"));
  await once(child, "exit");
  watcher.close();
  for (const name of names) expect([OLD_ROLE, NEW_ROLE]).toContain(read(name));
  expect(run([".", "--write"]).status).toBe(0);
  expect(new Set(names.map(read))).toEqual(new Set([NEW_ROLE]));
  expect(readdirSync(root).sort()).toEqual(names);
});

describe("a run that is killed between two renames of one tree", () => {
  const files = TREES["a JSON patch"];
  const killer = `const fs = require("fs"), { renameSync } = fs;
    fs.renameSync = (...paths) => { renameSync(...paths); process.kill(process.pid, "SIGKILL"); };`;
  const contents = ({ root, read }) =>
    Object.fromEntries(
      readdirSync(root, { recursive: true }).flatMap((name) =>
        /\.(yaml|tmp)$/.test(name) ? [[name, read(name)]] : [],
      ),
    );
  function killed() {
    const tree = project({ ...files, "killer.cjs": killer });
    expect(tree.run([".", "--write"], { env: { NODE_OPTIONS: "--require ./killer.cjs" } }).status).toBeNull();
    return tree;
  }

  test("is finished by the next, which leaves no temporary file", () => {
    const [torn, whole] = [killed(), project(files)];
    whole.run([".", "--write"]);
    expect(torn.run([".", "--check"])).toMatchObject({ status: 2, stderr: expect.stringContaining("was stopped") });
    expect(torn.run([".", "--write"]).status).toBe(0);
    expect(contents(torn)).toEqual(contents(whole));
  });

  test("does not overwrite what was edited since", () => {
    const torn = killed();
    const pending = Object.keys(files).filter((name) => torn.read(name) === files[name]);
    for (const name of pending) torn.write(name, `${files[name]}# mine\n`);
    expect(torn.run([".", "--write"])).toMatchObject({ status: 2, stderr: expect.stringContaining("edited since") });
    for (const name of pending) expect(torn.read(name)).toContain("# mine");
  });
});

test("a FIFO that a kustomization names does not hang the run", () => {
  const { run, path, read } = project({ "kustomization.yaml": "resources: [pipe.yaml]\n", "other/a.yaml": OLD_ROLE });
  spawnSync("mkfifo", [path("pipe.yaml")]);
  run([".", "--write"]);
  expect(read("other/a.yaml")).toBe(NEW_ROLE);
});

test.runIf(process.platform === "linux")("a file whose name is not UTF-8 is named", () => {
  const { run, root } = project();
  writeFileSync(Buffer.from(`${root}/caf\xe9.yaml`, "latin1"), OLD_ROLE);
  expect(run(["."]).stderr).toContain("caf\uFFFD.yaml: its name is not valid UTF-8");
});

test.runIf(process.platform === "linux")("under ulimit -v a Terraform file does not stop the others", () => {
  const { root, read } = project({ "a.tf": TERRAFORM, "b.yaml": OLD_ROLE });
  const limited = ['ulimit -v 4000000; exec "$0" "$1" . --write', process.execPath, bin];
  const { stderr } = spawnSync("sh", ["-c", ...limited], { cwd: root, encoding: "utf8" });
  expect(read("b.yaml")).toBe(NEW_ROLE);
  expect(stderr).toContain("a.tf");
  expect(stderr).not.toContain("bug");
});
