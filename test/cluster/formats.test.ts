import { expect, test } from "vitest";
import { project } from "../support/command.ts";
import { CHART, TERRAFORM, TREES } from "../support/trees.ts";
import { objectsIn, refusal, storedForms } from "./objects.ts";
import { run } from "./support.ts";

async function expectSameAfterMigration(files, render: (root: string) => ReturnType<typeof run>) {
  const tree = project(files);
  const objects = async () => {
    const { status, stdout, stderr } = await render(tree.root);
    expect(status, stderr).toBe(0);
    return objectsIn(stdout);
  };
  const before = await objects();
  expect(tree.run([".", "--write"]).status).toBe(0);
  const after = await objects();
  expect(after).toHaveLength(before.length);
  for (const [index, object] of after.entries()) {
    expect(await refusal(object)).toBeUndefined();
    const { old, upgraded, fresh } = await storedForms(before[index], object);
    expect(fresh.meaning).toEqual(old.meaning);
    expect(upgraded).toEqual(fresh);
  }
}

test.each(Object.entries(TREES))("kustomize builds the same from a tree with %s", (_, files) =>
  expectSameAfterMigration(files, (cwd) => run("kustomize", ["build", "prod"], { cwd })),
);

test.each(["80", "web"])("helm renders the same from a chart whose port is %s", (port) =>
  expectSameAfterMigration(CHART, (cwd) => run("helm3", ["template", "one", "shop", "--set", `port=${port}`], { cwd })),
);

test("tofu finds a migrated file well formed", async () => {
  const { root, run: manifix, read } = project({ "main.tf": TERRAFORM });
  manifix([".", "--write", "--unsafe"]);
  expect(read("main.tf")).not.toBe(TERRAFORM);
  expect(await run("tofu", ["fmt", "-check"], { cwd: root })).toMatchObject({ status: 0 });
});
