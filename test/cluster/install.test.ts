// The git installs see only what is committed.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project } from "../support/command.ts";
import { codeBlocks, ROOT } from "../support/docs.ts";
import { NEW_ROLE, OLD_DEFINITION, OLD_DEPLOYMENT, OLD_ROLE, SCALER } from "../support/manifests.ts";

const [RULE, RULE_TEST] = codeBlocks("docs/plugins.md", "ts");
const POD =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: idle\nspec:\n  containers:\n    - name: idle\n      image: k8s.gcr.io/pause\n";

/** Runs a command that must succeed, without the settings that npm and vitest give their children. */
function shell(cwd: string, command: string, input = "", status = 0): string {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([key]) => !/^(?:npm_(?!config_registry)|VITEST|NODE_ENV)/.test(key)),
  );
  const result = spawnSync("sh", ["-c", command], { cwd, input, env, encoding: "utf8" });
  expect(result.status, `${command}\n${result.stdout}${result.stderr}`).toBe(status);
  return result.stdout;
}

function packed(folder: string): string {
  shell(ROOT, `npm pack --pack-destination "${folder}"`);
  return `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`;
}

test.each([
  ["a tarball", (root) => `npm install ${packed(root)}`, "node_modules/.bin/manifix"],
  ["a tarball, globally", (root) => `npm install --global --prefix global ${packed(root)}`, "global/bin/manifix"],
  ["a git URL", () => `npm install git+${pathToFileURL(ROOT)}`, "node_modules/.bin/manifix"],
])(
  "installed from %s, it repairs a reference, a template and a definition, and runs a plugin",
  (_, install, manifix) => {
    const { root } = project({ "package.json": "{}", "rule.ts": RULE });
    shell(root, install(root));
    expect(shell(root, manifix, SCALER)).toBe(SCALER.replace(" /v1", " apps/v1"));
    expect(shell(root, `${manifix} --set TAG=2`, OLD_DEPLOYMENT.replace("web:1", "web:$TAG"))).toMatch(
      /apps\/v1.*web:2/s,
    );
    expect(shell(root, manifix, OLD_DEFINITION)).toContain("x-kubernetes-preserve-unknown-fields: true");
    expect(shell(root, `${manifix} --plugin ./rule.ts`, POD)).toContain("registry.k8s.io/pause");
  },
);

test("the manual's plugin is tested and type-checked outside the checkout", () => {
  const { root, read, write } = project({
    "package.json": '{"type": "module"}',
    "rule.ts": RULE,
    "rule.test.ts": RULE_TEST,
    "harness.ts": 'export * from "manifix/testing";',
    "fixtures/pod/input.yaml": POD,
  });
  shell(root, `npm install ${packed(root)}`);
  const vitest = `"${ROOT}/node_modules/.bin/vitest" run`;
  shell(root, `ln -s "${ROOT}/node_modules/vitest" node_modules/vitest && UPDATE_FIXTURES=1 ${vitest} && ${vitest}`);
  expect(read("fixtures/pod/output.yaml")).toContain("registry.k8s.io/pause");
  write("fixtures/pod/output.yaml", POD);
  shell(root, vitest, "", 1);
  shell(
    root,
    `"${ROOT}/node_modules/.bin/tsc" --noEmit --strict --module nodenext --allowImportingTsExtensions rule.ts harness.ts`,
  );
});

test("pre-commit runs the hook from a clone", () => {
  const revision = shell(ROOT, "git rev-parse HEAD").trim();
  const config = JSON.stringify({ repos: [{ repo: ROOT, rev: revision, hooks: [{ id: "manifix" }] }] });
  const { root, read } = project({ "repo/.pre-commit-config.yaml": config, "repo/a.yaml": OLD_ROLE });
  const hook = `cd repo && git init --quiet && git add . && PRE_COMMIT_HOME="${root}/home" pre-commit run --all-files`;
  expect(shell(root, hook, "", 1)).toContain("files were modified by this hook");
  expect(read("repo/a.yaml")).toBe(NEW_ROLE);
  shell(root, hook);
});
