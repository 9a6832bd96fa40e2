// Files in each format that users keep. They are never updated: a later manifix must go on reading them.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/command.ts";

function released() {
  const tree = project();
  cpSync(join(import.meta.dirname, "released"), tree.root, { recursive: true });
  return tree;
}

test("a config and ignore comments of 0.1 give the JSON report of 0.1, but for its wording", () => {
  const { run, read } = released();
  const { version, findings, summary } = JSON.parse(read("report.v1"));
  const { status, stdout } = run([".", "--format", "json"]);
  const report = JSON.parse(stdout);
  // Notes may be added.
  const lasting = findings.map((finding) => ({ ...finding, message: expect.any(String) }));
  expect(report.findings.filter(({ severity }) => severity !== "note")).toMatchObject(lasting);
  expect({ status, ...report }).toMatchObject({
    status: 1,
    version,
    summary,
  });
});

test("a baseline of version 1 is read, and written again byte for byte", () => {
  const { run, read } = released();
  const before = read("baseline.v1");
  const use = [".", "--baseline", "baseline.v1", "--only", "removed-api"];
  expect(run([...use, "--check"]).status).toBe(0);
  run([...use, "--update-baseline"]);
  expect(read("baseline.v1")).toBe(before);
});
