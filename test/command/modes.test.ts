import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { BROKEN, NEW_ROLE, OLD_DEPLOYMENT, OLD_INGRESS, OLD_ROLE, POLICY } from "../support/manifests.ts";

test("a dry run writes nothing, and its diff gives what --write gives", () => {
  const files = { "k8s/a b.yaml": OLD_INGRESS, "k8s/é\"'.yml": OLD_DEPLOYMENT.trimEnd(), "-c.yaml": OLD_ROLE };
  const [patched, written] = [project(files), project(files)];
  const { status, stdout } = patched.run(["."]);
  expect([status, patched.read("-c.yaml")]).toEqual([0, OLD_ROLE]);
  execFileSync("git", ["apply"], { cwd: patched.root, input: stdout });
  expect(written.run([".", "--write"])).toMatchObject({ status: 0, stdout: "" });
  for (const [name, text] of Object.entries(files)) {
    expect(written.read(name)).not.toBe(text);
    expect(patched.read(name)).toBe(written.read(name));
  }
  expect(written.run([".", "--check"]).status).toBe(0);
});

test("--check fails on a change, and writes nothing", () => {
  const { run, read } = project({ "a.yaml": OLD_ROLE });
  expect([run([".", "--check"]).status, read("a.yaml")]).toEqual([1, OLD_ROLE]);
});

test("a pipe gives the manifests, or nothing if an error remains", () => {
  const { run } = project();
  expect(run([], { input: OLD_ROLE })).toMatchObject({ status: 0, stdout: NEW_ROLE });
  const input = `${OLD_ROLE}---\n${POLICY}`;
  expect(run([], { input })).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("<stdin>:6:13") });
  expect(run(["--keep-going"], { input })).toMatchObject({ status: 0, stdout: `${NEW_ROLE}---\n${POLICY}` });
});

test("--stdout joins the files' manifests, and leaves other YAML out", () => {
  const { run } = project({ "a.yaml": OLD_ROLE.trimEnd(), "b.yaml": OLD_ROLE, "compose.yaml": "services: {}\n" });
  expect(run([".", "--stdout"]).stdout).toBe(`---\n${NEW_ROLE}---\n${NEW_ROLE}`);
});

test("a broken manifest is located and left, and the other files go on", () => {
  const { run, read } = project({ "a.yaml": BROKEN, "b.yaml": OLD_ROLE, "other.yaml": "a: [\n" });
  const { status, stdout } = run([".", "--write", "--format", "json"]);
  expect([status, read("a.yaml"), read("b.yaml")]).toEqual([1, BROKEN, NEW_ROLE]);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { file: "a.yaml", line: 4, transform: "syntax", severity: "error", message: expect.stringContaining("tab") },
    { file: "b.yaml", line: 1, fix: "safe" },
  ]);
});

test("a folder's search honours .gitignore and endings, and a named file is read regardless", () => {
  const skipped = ["built/a.yaml", "node_modules/a.yaml", "a.txt"];
  const found = ["a.yaml.j2", "deep/a.yml"];
  const { run, read } = project({
    ".gitignore": "built/\n",
    ...Object.fromEntries([...skipped, ...found].map((name) => [name, OLD_ROLE])),
  });
  run([".", "--write"]);
  expect([...skipped, ...found].map(read)).toEqual([OLD_ROLE, OLD_ROLE, OLD_ROLE, NEW_ROLE, NEW_ROLE]);
  run(["a.txt", "--write"]);
  expect(read("a.txt")).toBe(NEW_ROLE);
});

test.each([
  [["missing"], "no such file"],
  [[".", "--wirte"], "--write"],
  [[".", "--only", "removed-apis"], "did you mean removed-api?"],
  [[".", "--target", "1.9"], "1.16"],
  [[".", "--dotenv", "missing.env"], "missing.env"],
  [[".", "--env", "--write"], "--overwrite-templates"],
])("%j is refused", (args, cause) => {
  const { status, stdout, stderr } = project({ "a.yaml": OLD_ROLE }).run(args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a substituted value reaches the manifests and no message", () => {
  const input = `${OLD_DEPLOYMENT}          resources:\n            limits: {cpu: '$CPU'}\n`;
  const { run } = project({ "a.env": "export CPU=257Mi\r\n" });
  const { stdout, stderr } = run(["--dotenv", "a.env"], { input });
  expect(stdout).toContain("{cpu: '257Mi'}");
  expect(stderr).toContain("<stdin>:15:");
  expect(stderr).not.toContain("257");
  expect(run(["--env"], { input })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("$CPU is not set"),
  });
});

test("a report holds no value, even one that a later fix respells", () => {
  const input = `${OLD_DEPLOYMENT}          resources:\n            limits: {memory: $MEMORY}\n`;
  const { stdout } = project().run(["--set", "MEMORY=257mi", "--format", "sarif"], { input });
  expect(stdout).toContain("is not a quantity");
  expect(stdout).not.toContain("257");
});

test("--max-warnings counts the warnings that remain", () => {
  const { run } = project({ "a.yaml": `${NEW_ROLE}colour: green\n` });
  expect(["0", "1"].map((most) => run([".", "--max-warnings", most]).status)).toEqual([1, 0]);
});

test("a bad value in a functionConfig is refused, as it is in a flag", () => {
  const input =
    "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nfunctionConfig: {data: {max-warnings: none}}\n";
  expect(project().run([], { input })).toMatchObject({ status: 2, stderr: expect.stringContaining("whole number") });
});

test("a reader that leaves early gets no complaint", () => {
  const { root } = project({ "a.yaml": Array(2000).fill(OLD_INGRESS).join("---\n") });
  const { stdout, stderr } = spawnSync("sh", ["-c", '"$0" "$1" . --quiet | head -n 1', process.execPath, bin], {
    cwd: root,
    encoding: "utf8",
  });
  expect([stdout, stderr]).toEqual(["--- a/a.yaml\n", ""]);
});

test.each([
  ['no matches for kind "Deployment" in group ""', "missing-group"],
  ['no matches for kind "CustomResourceDefinition" in version "apiextensions.k8s.io/v1beta1"', "removed-api"],
  ["quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'", "invalid-value"],
])("explain finds the page for %s", (error, name) => {
  expect(project().run(["explain", error]).stdout).toMatch(new RegExp(`^(# )?${name}(/.*)?$`, "m"));
});

test("the help shows a flag's choices and its default, also where a transform declares them", () => {
  const { stdout } = project().run(["--help"]);
  expect(stdout).toMatch(/--format .*\[text\|json\|.*junit\] \(default: text\)/);
  expect(stdout).toMatch(/--selector .*\[all\|stable\] \(default: all\)/);
});
