import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/command.ts";
import { ROOT } from "../support/docs.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";

const TEST_DATA = ["pkg/testdata/a.yaml", "policy/check/a.yaml", "chart/tests/a.yaml", "policy/.chainsaw-test/a.yaml"];
const DEPLOYED = ["test/a.yaml", "chart/templates/tests/a.yaml", "tests/a.yaml"];
const withTests = () =>
  project({
    ...Object.fromEntries([...TEST_DATA, ...DEPLOYED].map((name) => [name, OLD_ROLE])),
    "policy/check/kyverno-test.yaml": "",
    "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  });

test.each([".", "**/*.yaml"])("a search of %s leaves test data alone, and says so", (path) => {
  const { run, read } = withTests();
  expect(run([path, "--write"]).stderr).toContain("5 files of test data");
  expect(TEST_DATA.map(read)).toEqual(TEST_DATA.map(() => OLD_ROLE));
  expect(DEPLOYED.map(read)).toEqual(DEPLOYED.map(() => NEW_ROLE));
});

test("a search leaves a folder alone only if its name says that the files are wrong on purpose", () => {
  const fileIn = (folder) => `${folder}/a.yaml`;
  const left = ["hack/invalid-examples/roles", "cel-tests", "negative_cases", "tests/invalid", "conformance/tests"];
  const fixed = ["invalid-token-sweeper", "load-tests", "examples", "apps/invalid", "conformance"];
  const { run, read } = project(Object.fromEntries([...left, ...fixed].map((folder) => [fileIn(folder), OLD_ROLE])));
  run([".", "--write"]);
  expect(left.map(fileIn).map(read)).toEqual(left.map(() => OLD_ROLE));
  expect(fixed.map(fileIn).map(read)).toEqual(fixed.map(() => NEW_ROLE));
  run([...left, "--write"]);
  expect(left.map(fileIn).map(read)).toEqual(left.map(() => NEW_ROLE));
});

test("test data that is named is fixed, except by the hook", () => {
  const { run, read } = withTests();
  const [hook] = parse(readFileSync(join(ROOT, ".pre-commit-hooks.yaml"), "utf8"));
  run([...hook.entry.split(" ").slice(1), ...TEST_DATA]);
  expect(TEST_DATA.map(read)).toEqual(TEST_DATA.map(() => OLD_ROLE));
  run(["pkg/testdata", ...TEST_DATA.slice(1), "--write"]);
  expect(TEST_DATA.map(read)).toEqual(TEST_DATA.map(() => NEW_ROLE));
  expect("chart/templates/_helpers.tpl").toMatch(new RegExp(hook.files));
});

test("a glob honours .gitignore as a folder's search does", () => {
  const { run, read } = project({ ".gitignore": "built/\n", "built/a.yaml": OLD_ROLE, "k8s/a.yaml": OLD_ROLE });
  run(["**/*.yaml", "--write"]);
  expect([read("built/a.yaml"), read("k8s/a.yaml")]).toEqual([OLD_ROLE, NEW_ROLE]);
});

test("a removed version in a file that is not rewritten is a note", () => {
  const files = {
    "README.adoc": `= Roles\n\n----\n${OLD_ROLE}----\n`,
    "a.libsonnet": "{\n  kind: 'CronJob',\n  apiVersion: 'batch/v1beta1',\n}\n",
    "a.yaml.erb": OLD_ROLE,
    "setup.sh": `kubectl apply -f - <<END\n${OLD_ROLE}END\n`,
    "CHANGELOG.md": OLD_ROLE,
    "diff.md": `-${OLD_ROLE}+${NEW_ROLE}`,
    "silenced.txt": OLD_ROLE.replace("旧", "manifix-ignore"),
  };
  const { run, read } = project(files);
  const { status, stdout } = run([".", "--write", "--format", "json"]);
  const { findings, summary } = JSON.parse(stdout);
  expect(findings.map(({ file, line, severity }) => `${file}:${line} ${severity}`)).toEqual([
    "README.adoc:4 note",
    "a.libsonnet:3 note",
    "a.yaml.erb:1 note",
    "setup.sh:2 note",
  ]);
  expect([status, summary.files, ...Object.keys(files).map(read)]).toEqual([0, 0, ...Object.values(files)]);
});

test.each([
  ["github", "file=deploy/a.yaml,"],
  ["sarif", '"uri":"deploy/a.yaml"'],
  ["gitlab", '"path":"deploy/a.yaml"'],
  ["junit", 'file="deploy/a.yaml"'],
])("%s names paths from the repository's root", (format, path) => {
  const { run, root, write } = project({ "deploy/a.yaml": OLD_ROLE });
  expect(run([".", "--format", format], { cwd: "deploy", env: { GITHUB_WORKSPACE: root } }).stdout).toContain(path);
  write(".git/HEAD", "");
  expect(run([".", "--format", format], { cwd: "deploy" }).stdout).toContain(path);
});
