import { expect, test } from "vitest";
import { fix } from "../../src/index.ts";
import { project } from "../support/command.ts";
import { codeBlocks } from "../support/docs.ts";
import { NEW_ROLE, OLD_INGRESS, OLD_ROLE } from "../support/manifests.ts";

const [RULE] = codeBlocks("docs/plugins.md", "ts");
const POD =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: idle\nspec:\n  containers:\n    - name: idle\n      image: k8s.gcr.io/pause  # idle\n";
const MOVED = POD.replace("k8s.gcr.io", "registry.k8s.io");

test("the manual's plugin runs from a folder with no packages", () => {
  expect(project({ "rule.ts": RULE }).run(["--plugin", "./rule.ts"], { input: POD }).stdout).toBe(MOVED);
});

test.each([
  ["throws", 'throw new Error("no luck")', "no luck"],
  ["loops", "for (;;);", "bad"],
  [
    "never settles",
    'report(resource, "again", { safe: [resource.at("n").set((resource.at("n").number ?? 0) + 1)] })',
    "never remove their own cause",
  ],
  [
    "edits what is not there",
    'report(resource, "move", { safe: [resource.at("a").moveTo(resource.at("b"))] })',
    "impossible",
  ],
])("a plugin that %s is named with its file, which stays", (_, body, cause) => {
  const { run, read } = project({
    "a.yaml": OLD_ROLE,
    "bad.mjs": `export default { name: "bad", description: "", resource(resource, { report }) { ${body} } };`,
  });
  const { status, stderr } = run(["a.yaml", "--write", "--plugin", "./bad.mjs"]);
  expect([status, read("a.yaml")]).toEqual([2, OLD_ROLE]);
  expect(stderr).toContain("bad failed on a.yaml");
  expect(stderr).toContain(cause);
});

test("a config that was only found runs no code", () => {
  const { run } = project({ ".manifix.yaml": "plugins: [./rule.ts]\n", "rule.ts": RULE, "k8s/keep": "" });
  const outputs = [[], ["--trust-config"], ["--config", "../.manifix.yaml"]].map(
    (args) => run(args, { input: POD, cwd: "k8s" }).stdout,
  );
  expect(outputs).toEqual([POD, MOVED, MOVED]);
});

test("the manual's config opens, and flags win over it", () => {
  const [config] = codeBlocks("docs/config.md", "yaml");
  const { run, read } = project({ ".manifix.yaml": config, "a.yaml": OLD_ROLE, "vendor/a.yaml": OLD_ROLE });
  const targetOf = (...args) => JSON.parse(run([".", "--write", "--format", "json", ...args]).stdout).summary.target;
  expect([targetOf(), targetOf("--target", "v1.30.2-eks-1")]).toEqual(["1.31", "1.30"]);
  expect([read("a.yaml"), read("vendor/a.yaml")]).toEqual([NEW_ROLE, OLD_ROLE]);
});

test.each([
  ["targt: 1.30\n", '1:1: unknown key "targt": did you mean target?'],
  ["transforms:\n  removed-apis: false\n", "did you mean removed-api?"],
  ["transforms:\n  removed-api: {defaults: newer}\n", "new"],
])("the config %j is refused", (config, cause) => {
  expect(project({ ".manifix.yaml": config }).run(["."])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("a pack is off until asked for, and one note says that it would apply", () => {
  const certificate = "apiVersion: cert-manager.io/v1alpha2\nkind: Certificate\nmetadata:\n  name: web\n";
  const { run } = project({ "a.yaml": certificate, "b.yaml": certificate });
  const { stdout, stderr } = run(["."]);
  expect([stdout, stderr.match(/.*cert-manager.*/g)?.length]).toEqual(["", 1]);
  expect(run([".", "--with", "cert-manager"]).stdout).toContain("+apiVersion: cert-manager.io/v1\n");
});

test.each([
  ["a line", OLD_ROLE.replace("# 旧", "# manifix-ignore"), 0],
  ["another transform's line", OLD_ROLE.replace("# 旧", "# manifix-ignore env"), 1],
  ["a document", `# manifix-ignore removed-api\n${OLD_INGRESS}---\n${OLD_ROLE}`, 1],
  ["a document with an anchor", `# manifix-ignore\n${OLD_ROLE}rules: &none []\n`, 0],
  ["a file", `# manifix-ignore-file\n---\n${OLD_INGRESS}---\n${OLD_ROLE}`, 0],
  ["nothing from inside a string", `${OLD_ROLE}  annotations: {a: "# manifix-ignore-file"}\n`, 1],
])("a comment silences %s", async (_, input, left) => {
  expect((await fix(input)).findings.filter(({ transform }) => transform !== "syntax")).toHaveLength(left);
});
