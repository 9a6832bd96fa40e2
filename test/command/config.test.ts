import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/command.ts";
import { NEW_ROLE, OLD_DEFINITION, OLD_DEPLOYMENT, OLD_ROLE } from "../support/manifests.ts";

const CERTIFICATE = "apiVersion: cert-manager.io/v1alpha2\nkind: Certificate\nmetadata:\n  name: web\n";
const STRAY_KEY = `${NEW_ROLE}colour: green\n`;
/** Two checks that find something in every object. */
const PLUGIN = `export default {
  name: "house", description: "", options: { tone: { description: "", default: "plain" } },
  checks: { one: { description: "", strict: true }, two: { description: "" } },
  resource(resource, { report, options }) { for (const check of ["one", "two"]) report(resource, options.tone + check, { check }); },
};`;

function findings(files, ...args) {
  const { stdout, stderr } = project(files).run([".", "--format", "json", ...args]);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout).findings;
}

test.each([
  ["", ["--skip", "house/one"], ["house/two warning", "house/two warning"]],
  ["", ["--only", "house/one"], ["house/one warning", "house/one warning"]],
  ["transforms: {house: false, house/one: true}", [], ["house/one warning", "house/one warning"]],
  ["transforms: {house: false}", ["--only", "house/two"], ["house/two warning", "house/two warning"]],
  [
    "severity: {house: note, house/two: error}",
    ["b"],
    ["house/one note", "house/two error", "house/one note", "house/two error"],
  ],
  [
    "transforms: {house/one: false}\noverrides: [{paths: [./b/], transforms: {house: true}, severity: {house/two: error}}]",
    [],
    ["house/two warning", "house/one warning", "house/two error"],
  ],
])("the config %j with %j chooses checks", (config, args, expected) => {
  const files = { ".manifix.yaml": config, "house.mjs": PLUGIN, "a/x.yaml": NEW_ROLE, "b/x.yaml": NEW_ROLE };
  const found = findings(files, "--plugin", "./house.mjs", ...args);
  expect(found.map(({ check, severity }) => `${check} ${severity}`)).toEqual(expected);
});

test("--option wins over the config", () => {
  const files = { ".manifix.yaml": "transforms: {house: {tone: soft}}", "house.mjs": PLUGIN, "a.yaml": NEW_ROLE };
  const first = (...args) => findings(files, "--plugin", "./house.mjs", ...args)[0].message;
  expect([first(), first("--option", "house.tone=a=b.")]).toEqual(["softone", "a=b.one"]);
});

test("an override gives some paths another target and other packs", () => {
  const { run, read } = project({
    ".manifix.yaml": "packs: [cert-manager]\noverrides:\n  - {paths: [old/], target: 1.20, packs: []}\n",
    "old/a.yaml": `${CERTIFICATE}---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n`,
    "new/a.yaml": CERTIFICATE,
  });
  const before = read("old/a.yaml");
  expect(run([".", "--write"]).stderr).toContain("for Kubernetes 1.20, 1.");
  expect(read("old/a.yaml")).toBe(before);
  expect(read("new/a.yaml")).toContain("cert-manager.io/v1\n");
});

test("a tree that overrides split keeps to the oldest target, and each file to its own checks", () => {
  const job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n";
  const { run, read } = project({
    ".manifix.yaml": "overrides:\n  - {paths: [old/], target: 1.20, transforms: {removed-api: false}}\n",
    "base/kustomization.yaml": "resources: [job.yaml, role.yaml]\n",
    "base/job.yaml": job,
    "base/role.yaml": OLD_DEPLOYMENT,
    "old/kustomization.yaml": "resources: [../base, role.yaml]\n",
    "old/role.yaml": OLD_DEPLOYMENT.replace("name: web", "name: other"),
  });
  run([".", "--write"]);
  expect(read("base/job.yaml")).toBe(job);
  expect(read("base/role.yaml")).toContain("apps/v1");
  expect(read("old/role.yaml")).toContain("extensions/v1beta1");
});

test.each([
  ["overrides: [{target: 1.30}]", "1:13: an override needs paths"],
  ["overrides: [{paths: [a], plugins: [b]}]", 'unknown key "plugins"'],
  ["severity: {removed-api: fatal}", "must be error, warning or note"],
  ["transforms: {removed-api/nothing: false}", 'unknown check "removed-api/nothing"'],
  ["strict: maybe", "true or false"],
  ["crds: [missing/]", "no such file or folder: missing"],
  ["baseline: missing.json", "Create it with --update-baseline"],
])("the config %j is refused", (config, cause) => {
  expect(project({ ".manifix.yaml": config }).run(["."])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("--crds and --live are read and never fixed", () => {
  const plugin = `export default { name: "peek", description: "", gathers: ["CustomResourceDefinition"], resource(resource, context) {
    context.report(resource, context.objects("CustomResourceDefinition").map(({ name }) => name) + " " + resource.live?.at("rules").exists); } };`;
  const { run, read } = project({
    "peek.mjs": plugin,
    "k8s/a.yaml": NEW_ROLE,
    "crds/a.yaml": OLD_DEFINITION,
    "live.yaml": `${NEW_ROLE}rules: []\n`,
  });
  const { stderr } = run(["k8s", "--write", "--plugin", "./peek.mjs", "--crds", "crds", "--live", "live.yaml"]);
  expect(stderr).toContain("pots.garden.example true");
  expect(read("crds/a.yaml")).toBe(OLD_DEFINITION);
});

test("unknown keys are counted, and fail only a strict run", () => {
  const { run: manifix, write } = project({ "a.yaml": `${STRAY_KEY}shade: dark\n`, "house.mjs": PLUGIN });
  const run = (...args) => manifix([".", "--plugin", "./house.mjs", ...args]);
  expect(run()).toMatchObject({ status: 0, stderr: expect.stringContaining("kubectl would refuse 1 object") });
  expect(run("--strict").status).toBe(1);
  write(".manifix.yaml", "strict: true\n");
  expect(run().status).toBe(1);
});

test("--fail-on judges the files as they stand, and writes nothing", () => {
  const statuses = (text) => {
    const { run, read } = project({ "a.yaml": text });
    const all = ["error", "warning"].map((level) => run([".", "--fail-on", level, "--target", "1.30"]).status);
    expect(read("a.yaml")).toBe(text);
    return all;
  };
  expect([OLD_ROLE, STRAY_KEY, NEW_ROLE].map(statuses)).toEqual([
    [1, 1],
    [0, 1],
    [0, 0],
  ]);
  expect(project().run(["--fail-on", "error", "--quiet"], { input: OLD_ROLE })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("<stdin>:1:13"),
  });
});

test("init writes a config that opens, and never over another", () => {
  const { run, read } = project({
    "a.yaml": CERTIFICATE,
    "b.yaml": "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: a}\nspec: {ingressClassName: nginx}\n",
    "crds/a.yaml": OLD_DEFINITION,
    "x [1]: y/vendor/a.yaml": OLD_ROLE,
  });
  expect(run(["init", "--target", "1.30"]).status).toBe(0);
  expect(parse(read(".manifix.yaml"))).toMatchObject({ target: "1.30", packs: ["cert-manager"], crds: ["crds/"] });
  expect(read(".manifix.yaml")).toContain("# ingress-to-gateway also applies.");
  expect(JSON.parse(run([".", "--format", "json"]).stdout).findings.map(({ file }) => file)).not.toContain(
    "x [1]: y/vendor/a.yaml",
  );
  expect(run(["init"])).toMatchObject({ status: 2, stderr: expect.stringContaining("exists already") });
});

test("a folder named init is still a path", () => {
  expect(project({ "init/a.yaml": OLD_ROLE }).run(["init", "--check"]).status).toBe(1);
});
