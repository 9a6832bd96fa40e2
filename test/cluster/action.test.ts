import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { ACTION, runAction } from "../support/action.ts";
import { project } from "../support/command.ts";
import { codeBlocks, ROOT } from "../support/docs.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";
import { run } from "./support.ts";

const recipes = codeBlocks("docs/pipelines.md", "yaml").filter((block) => block.includes("/manifix@"));

/** actionlint reads an action's metadata only where a workflow uses it from the same repository. */
function lint(workflow: string) {
  const { root } = project({
    ".git/HEAD": "",
    ".github/workflows/a.yml": workflow.replace(/\S+\/manifix@\S+/g, "./"),
    "action.yml": readFileSync(join(ROOT, "action.yml")),
  });
  return run("actionlint", [], { cwd: root });
}

test("actionlint passes the action and the manual's recipes, and would notice a wrong input", async () => {
  const [first, ...fragments] = recipes;
  const header = first.slice(0, first.search(/^ *- uses: \S+\/manifix@/m));
  for (const workflow of [first, ...fragments.map((steps) => header + steps.replace(/^(?=.)/gm, "      "))]) {
    expect(await lint(workflow), workflow).toMatchObject({ status: 0, stdout: "" });
  }
  expect((await lint(first.replace("target:", "tarjet:"))).stdout).toContain('input "tarjet" is not defined');
});

test("actionlint passes the action's steps, which it reads only in a workflow", async () => {
  const jobs = { a: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } };
  expect(await lint(stringify({ on: "workflow_dispatch", jobs }))).toMatchObject({ status: 0, stdout: "" });
});

test("it builds and runs its own checkout", () => {
  const checkout = project().root;
  execFileSync("git", ["clone", "--quiet", ROOT, checkout]);
  const { root, read, path } = project({ "role.yaml": OLD_ROLE });
  const inherited = Object.entries(process.env).filter(([key]) => !/^(?:npm_(?!config_registry)|VITEST)/.test(key));
  const env = { ...Object.fromEntries(inherited), NODE_ENV: "production" };
  const { status, log } = runAction(root, { write: "true" }, { checkout, env });
  expect(status, log).toBe(0);
  expect(read("role.yaml")).toBe(NEW_ROLE);
  expect([existsSync(join(checkout, "dist")), existsSync(path("node_modules"))]).toEqual([true, false]);
});
