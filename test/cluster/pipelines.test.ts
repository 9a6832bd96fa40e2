import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { codeBlocks, ROOT } from "../support/docs.ts";
import { OLD_DEFINITION, OLD_DEPLOYMENT, OLD_ROLE } from "../support/manifests.ts";
import { CHART } from "../support/trees.ts";
import { objectsIn } from "./objects.ts";
import { run } from "./support.ts";

function helmProject(files) {
  const tree = project(files);
  const env = Object.fromEntries(["DATA", "CACHE", "CONFIG"].map((name) => [`HELM_${name}_HOME`, tree.path(name)]));
  return { ...tree, helm: (version, ...args) => run(version, args, { cwd: tree.root, env }) };
}

/** Installs what the version needs, and returns the flag. */
async function postRenderer({ helm }, version) {
  if (version === "helm3") return `--post-renderer=${bin}`;
  expect(await helm(version, "plugin", "install", ROOT)).toMatchObject({ status: 0 });
  return "--post-renderer=manifix";
}

test("helm template | manifix | kubectl apply", async () => {
  const tree = helmProject(CHART);
  const { stdout: input } = await tree.helm("helm3", "template", "piped", "shop");
  const apply = (input) => run("kubectl", ["apply", "--dry-run=server", "-f", "-"], { input });
  expect((await apply(input)).status).toBe(1);
  expect(await apply(tree.run([], { input }).stdout)).toMatchObject({ status: 0, stderr: "" });
});

test.each(["helm3", "helm4"])("%s installs an old chart through the post-renderer", async (version) => {
  const tree = helmProject(CHART);
  const install = ["install", version, "shop", "--namespace", version, "--create-namespace"];
  expect((await tree.helm(version, ...install)).stderr).toContain("no matches for kind");
  const installed = await tree.helm(
    version,
    ...install,
    await postRenderer(tree, version),
    "--post-renderer-args=--target=1.34",
  );
  expect(installed.status, installed.stderr).toBe(0);
  const { stdout } = await run("kubectl", [
    "get",
    "deployments,ingresses,roles",
    "--namespace",
    version,
    "--output",
    "name",
  ]);
  expect(stdout.trim().split("\n")).toHaveLength(3);
});

test.each([
  ["helm3", "rbac.authorization.k8s.io/v1beta1"],
  ["helm4", "rbac.authorization.k8s.io/v1"],
])("%s keeps crds/ from a post-renderer, and leaves a hook at %s", async (version, hookVersion) => {
  const hook = `${OLD_ROLE.replace("reader", "hook")}  annotations: {helm.sh/hook: pre-install}\n`;
  const tree = helmProject({ ...CHART, "shop/templates/hook.yaml": hook, "shop/crds/pots.yaml": OLD_DEFINITION });
  const { stdout } = await tree.helm(version, "template", "one", "shop", await postRenderer(tree, version));
  expect(objectsIn(stdout).find(({ metadata }) => metadata.name === "hook").apiVersion).toBe(hookVersion);
  const install = await tree.helm(
    version,
    "install",
    "crds",
    "shop",
    "--post-renderer",
    version === "helm3" ? bin : "manifix",
  );
  expect(install.stderr).toContain('no matches for kind "CustomResourceDefinition"');
  const input = tree.run([], { input: (await tree.helm(version, "show", "crds", "shop")).stdout }).stdout;
  expect(await run("kubectl", ["apply", "--dry-run=server", "-f", "-"], { input })).toMatchObject({ status: 0 });
});

test("kustomize runs it as an exec transformer", async () => {
  const { root, path } = project({
    "kustomization.yaml": "resources: [web.yaml]\ntransformers: [manifix.yaml]\n",
    "web.yaml": OLD_DEPLOYMENT,
    "manifix.yaml": codeBlocks("docs/pipelines.md", "yaml").find((block) => block.includes("function")),
    "manifix.sh": `#!/bin/sh\nexec "${bin}"\n`,
  });
  chmodSync(path("manifix.sh"), 0o755);
  const { stdout, stderr } = await run("kustomize", ["build", "--enable-alpha-plugins", "--enable-exec", "."], {
    cwd: root,
  });
  expect(objectsIn(stdout), stderr).toMatchObject([
    { apiVersion: "apps/v1", spec: { selector: { matchLabels: { app: "web" } } } },
  ]);
});
