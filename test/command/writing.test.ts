import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, utimesSync, watch } from "node:fs";
import { expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";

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
