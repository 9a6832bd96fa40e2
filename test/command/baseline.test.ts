import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/command.ts";
import { BROKEN, NEW_ROLE, OLD_DEPLOYMENT, OLD_INGRESS, OLD_ROLE, POLICY } from "../support/manifests.ts";
import { CHART, TERRAFORM, TREES } from "../support/trees.ts";

const USE = [".", "--baseline", "known.json"];
const FILES = { "a.yaml": `${OLD_DEPLOYMENT}---\n${OLD_INGRESS}`, "b.yaml": POLICY, "c.yaml": BROKEN };

function recorded(files) {
  const tree = project(files);
  expect(tree.run([...USE, "--update-baseline"])).toMatchObject({ status: 0, stdout: "" });
  const report = (...args) => {
    const { status, stdout } = tree.run([...USE, "--format", "json", ...args]);
    return { status, ...JSON.parse(stdout) };
  };
  return { ...tree, report, entries: () => JSON.parse(tree.read("known.json")).findings };
}

test.each([
  ["plain files", FILES],
  ["a chart", CHART],
  ["a tree", TREES["inline patches"]],
  [
    "other formats",
    { "main.tf": TERRAFORM, "README.md": OLD_ROLE, "latin.yaml": Buffer.from(`${POLICY}# é`, "latin1") },
  ],
])("a baseline of %s hides every finding, also when lines move", (_, files) => {
  const { report, write, entries } = recorded(files);
  const clean = { status: 0, findings: [], summary: { changedFiles: 0, baseline: { unmatched: 0 } } };
  expect(entries()).not.toEqual([]);
  expect(report("--check", "--fail-on", "warning", "--unsafe")).toMatchObject(clean);
  for (const [name, text] of Object.entries(files)) {
    if (typeof text === "string") write(name, `# moved\n\n${text.replaceAll("---\n", "---\n# moved\n")}`);
  }
  expect(report("--check")).toMatchObject(clean);
});

test("only a new finding fails, and only it is fixed", () => {
  const { report, write, read } = recorded(FILES);
  write("a.yaml", `${OLD_ROLE}---\n${FILES["a.yaml"]}`);
  expect(report("--fail-on", "error")).toMatchObject({ status: 1, findings: [{ object: "Role/reader" }] });
  expect([report("--write").status, read("a.yaml")]).toEqual([0, `${NEW_ROLE}---\n${FILES["a.yaml"]}`]);
});

test("one more of an entry is new", () => {
  const { report, write, entries } = recorded({ "a.yaml": `${BROKEN}---\n${BROKEN}` });
  expect(entries()).toMatchObject([{ count: 2 }]);
  write("a.yaml", `${BROKEN}---\n${BROKEN}---\n${BROKEN}`);
  expect(report()).toMatchObject({ status: 1, findings: [{ transform: "syntax" }] });
});

test("entries that no longer match are counted, but not those that the run did not try", () => {
  const { report, write, path, run, entries } = recorded({
    "a.yaml": OLD_ROLE,
    "b.yaml": OLD_ROLE,
    "c.yaml": OLD_ROLE,
  });
  expect(report("--only", "missing-group").summary.baseline).toEqual({ known: 0, unmatched: 0 });
  write("a.yaml", NEW_ROLE);
  rmSync(path("b.yaml"));
  expect(report().summary.baseline).toEqual({ known: 1, unmatched: 2 });
  run(["a.yaml", "--baseline", "known.json", "--update-baseline"]);
  expect(entries()).toMatchObject([{ file: "c.yaml" }]);
});

test("the config's baseline holds from any folder, until --no-baseline", () => {
  const { run } = project({ ".manifix.yaml": "baseline: ci/known.json\n", "k8s/a.yaml": POLICY });
  run([".", "--update-baseline"]);
  expect([[], ["--no-baseline"]].map((args) => run([".", ...args], { cwd: "k8s" }).status)).toEqual([0, 1]);
});

test("nothing of a Secret's content is recorded", () => {
  const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  hunter2: 1234567\n";
  const { read, entries } = recorded({ "a.yaml": secret });
  expect(entries()).toMatchObject([{ object: "Secret/db", field: "stringData" }]);
  expect(read("known.json")).not.toMatch(/hunter2|1234567/);
});

test("a baseline does not hold back substitution", () => {
  const { run } = project({ "a.yaml": NEW_ROLE.replace("reader", "$NAME") });
  run([...USE, "--update-baseline", "--set", "NAME=reader"]);
  expect(run([...USE, "--stdout", "--set", "NAME=reader"]).stdout).toContain("name: reader");
});

test.each([
  ["", "<<<<<<< ours\n", "not valid JSON"],
  ["", '{"version": 2, "findings": []}', "Upgrade manifix"],
  ["", '{"version": 1, "findings": [null]}', "lacks its file"],
  ["--update-baseline", '{"name": "another file"}', "is not a baseline"],
])("a bad baseline is refused and kept: %s %s", (flag, text, cause) => {
  const { run, read } = project({ "known.json": text, "a.yaml": OLD_ROLE });
  expect(run([...USE, flag || "--write"])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect([read("known.json"), read("a.yaml")]).toEqual([text, OLD_ROLE]);
});
