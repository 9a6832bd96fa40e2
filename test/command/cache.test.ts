import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { definition, deployment } from "../../bench/workloads.ts";
import { project } from "../support/command.ts";
import { definitionOf } from "../support/manifests.ts";

/** It logs the files that are really checked. */
const SPY = `
import { appendFileSync } from "node:fs";
export default { name: "spy", description: "Tests.", resource: ({ file }) => appendFileSync("seen.log", file + "\\n") };`;
const BED = "apiVersion: garden.example/v1\nkind: Bed\nmetadata: {name: rose}\nspec: {size: large}\n";
const bedsWith = (type) => definitionOf("Bed", `properties: {size: {type: ${type}}}`);
const chart = (name, more = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
const USES_LIBRARY = "dependencies: [{name: library, version: 1.0.0, repository: 'file://../../library'}]\n";
const helper = (version) => `{{- define "version" -}}${version}{{- end -}}\n`;
const TEMPLATE = deployment(1, '{{ include "version" . }}');
const NO_SELECTOR = deployment(1).replace(/ {2}selector:\n.*\n/, "");
const KNOWN = { file: "k8s/a.yaml", object: "Deployment/app-1", check: "removed-api/workload", field: "apiVersion" };
const saying = (text) => `export const text = "${text}";`;
const SPEAKER = `import { text } from "./text.mjs";
export default { name: "speaker", description: "Tests.", resource: (resource, context) => context.report(resource.at("kind"), text) };`;
/** Only the first file that it sees asks for the Services. */
const COUNTER = `let count;
export default { name: "counter", description: "Tests.", gathers: ["Namespace", "Service"], resource(resource, context) {
  context.objects("Namespace");
  count ??= context.objects("Service").length;
  context.report(resource.at("kind"), count + " Services.");
} };`;

function cached(files, flags = []) {
  const made = project({ "spy.mjs": SPY, ...files });
  function run(...more) {
    made.write("seen.log", "");
    const { status, stdout, stderr } = made.run(["k8s", "--plugin", "./spy.mjs", ...flags, ...more]);
    return { said: { status, stdout, stderr }, seen: [...new Set(made.read("seen.log").match(/.+/g))] };
  }
  const stored = () => readdirSync(made.path(".manifix-cache")).filter((name) => name.endsWith(".cache"));
  return { ...made, run, stored: () => stored().map((name) => `.manifix-cache/${name}`) };
}

describe("the cache", { timeout: 60_000 }, () => {
  test("skips what has not changed, also in other charts and trees", () => {
    const files = { "k8s/a.yaml": deployment(1), "k8s/b.yaml": deployment(2) };
    for (const name of ["one", "two"]) {
      files[`k8s/${name}-chart/Chart.yaml`] = chart(name);
      files[`k8s/${name}-chart/templates/web.yaml`] = deployment(3, "apps/v1");
      files[`k8s/${name}-tree/kustomization.yaml`] = "resources: [web.yaml]\n";
      files[`k8s/${name}-tree/web.yaml`] = deployment(4, "apps/v1");
    }
    const { run, write } = cached(files, ["--cache"]);
    const first = run();
    expect(run()).toEqual({ said: first.said, seen: [] });
    const edited = ["k8s/a.yaml", "k8s/one-chart/templates/web.yaml", "k8s/one-tree/web.yaml"];
    for (const name of edited) write(name, `${files[name]}# edited\n`);
    expect(run().seen.filter((name) => !name.endsWith("kustomization.yaml"))).toEqual(edited);
  });

  test.each([
    {
      what: "a gathered CRD",
      files: { "k8s/bed.yaml": BED, "k8s/crd.yaml": bedsWith("string") },
      edit: { "k8s/crd.yaml": bedsWith("integer") },
    },
    { what: "a CRD that was not there", files: { "k8s/bed.yaml": BED }, edit: { "k8s/crd.yaml": bedsWith("integer") } },
    {
      what: "--crds",
      flags: ["--crds", "crds"],
      files: { "k8s/bed.yaml": BED, "crds/a.yaml": bedsWith("string") },
      edit: { "crds/a.yaml": bedsWith("integer") },
    },
    {
      what: "--live",
      flags: ["--live", "live.yaml"],
      files: { "k8s/a.yaml": NO_SELECTOR, "live.yaml": deployment(1, "apps/v1") },
      edit: { "live.yaml": deployment(1, "apps/v1").replace("replicas: 2", "revisionHistoryLimit: 7") },
    },
    {
      what: "the config",
      files: { "k8s/a.yaml": deployment(1), ".manifix.yaml": "strict: true\n" },
      edit: { ".manifix.yaml": "transforms: {removed-api: false}\n" },
    },
    {
      what: "the baseline",
      flags: ["--baseline", "known.json"],
      files: { "k8s/a.yaml": deployment(1), "known.json": "" },
      edit: { "known.json": JSON.stringify({ version: 1, findings: [KNOWN] }) },
    },
    {
      what: "a module that a plugin imports",
      flags: ["--plugin", "./speaker.mjs"],
      files: { "k8s/a.yaml": deployment(1), "speaker.mjs": SPEAKER, "text.mjs": saying("One.") },
      edit: { "text.mjs": saying("Two.") },
    },
    {
      what: "objects that a transform read for an earlier file",
      flags: ["--plugin", "./counter.mjs"],
      files: { "k8s/a.yaml": deployment(1), "k8s/b.yaml": deployment(2), "counter.mjs": COUNTER },
      edit: { "k8s/c.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n" },
    },
    {
      what: "a base outside the run",
      files: { "k8s/kustomization.yaml": "resources: [../base]\n", "base/kustomization.yaml": "resources: []\n" },
      edit: { "base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": deployment(1) },
    },
    {
      what: "a file that was missing",
      files: { "k8s/kustomization.yaml": "configMapGenerator: [{name: a, envs: [a.env]}]\nresources: [web.txt]\n" },
      edit: { "k8s/a.env": "A=1\n", "k8s/web.txt": deployment(1) },
    },
    {
      what: "a library chart that two charts share",
      files: {
        "library/Chart.yaml": chart("library", "type: library\n"),
        "library/templates/_version.tpl": helper("apps/v1"),
        ...{ "k8s/a/Chart.yaml": chart("a", USES_LIBRARY), "k8s/a/templates/web.yaml": TEMPLATE },
        ...{ "k8s/b/Chart.yaml": chart("b", USES_LIBRARY), "k8s/b/templates/web.yaml": TEMPLATE },
      },
      edit: { "library/templates/_version.tpl": helper("extensions/v1beta1") },
    },
    {
      what: "a new file in a folder that a chart lists",
      files: {
        "library/Chart.yaml": chart("library", "type: library\n"),
        ...{ "k8s/a/Chart.yaml": chart("a", USES_LIBRARY), "k8s/a/templates/web.yaml": TEMPLATE },
      },
      edit: { "library/templates/_version.tpl": helper("extensions/v1beta1") },
    },
  ])("notices $what", ({ files, edit, flags }) => {
    const { run, write } = cached(files, flags);
    const before = run("--cache").said;
    for (const [name, text] of Object.entries(edit)) write(name, text);
    const after = run().said;
    expect(after).not.toEqual(before);
    expect(run("--cache").said).toEqual(after);
  });

  test("notices a flag", () => {
    const { run } = cached({ "k8s/a.yaml": definition(4) });
    expect(run("--cache").said).not.toEqual(run("--cache", "--target", "1.20").said);
  });

  test("notices an edit that keeps the size and the time", () => {
    const { run, write, path } = cached({ "k8s/a.yaml": deployment(1) }, ["--cache"]);
    const { atime, mtime } = statSync(path("k8s/a.yaml"));
    utimesSync(path("k8s/a.yaml"), atime, mtime);
    run();
    write("k8s/a.yaml", deployment(2));
    utimesSync(path("k8s/a.yaml"), atime, mtime);
    expect(run().said.stderr).toContain("Deployment/app-2");
  });

  test.runIf(process.platform !== "win32")("notices a link that leads elsewhere, since a diff names the target", () => {
    const { run, path } = cached({ "one/a.yaml": deployment(1), "two/a.yaml": deployment(1) }, ["--cache"]);
    symlinkSync("one", path("k8s"));
    run();
    rmSync(path("k8s"));
    symlinkSync("two", path("k8s"));
    expect(run().said.stdout).toContain("+++ b/two/a.yaml");
  });

  test.each([
    ["empty", () => ""],
    ["cut short", (bytes) => bytes.subarray(0, -20)],
    ["altered", (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("apps/v1", "apps/v2"), "latin1")],
  ])("is ignored and made anew when it is %s", (_, damage) => {
    const { run, write, path, stored } = cached({ "k8s/a.yaml": deployment(1) }, ["--cache"]);
    const first = run();
    for (const name of stored()) write(name, damage(readFileSync(path(name))));
    expect(run()).toEqual(first);
    expect(run().seen).toEqual([]);
  });

  test("holds nothing from a Secret or a variable", () => {
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: vault}\nstringData: {word: swordfish}\n";
    const files = {
      "k8s/beside-a-fix.yaml": `${secret}---\n${deployment(1)}`,
      "k8s/faulty.yaml": `${secret}data: {pin: 1234}\n`,
      "k8s/sound.yaml": secret,
      "k8s/variable.yaml": deployment(2).replace("app:2", "app:$TAG"),
    };
    const { run, read, stored } = cached(files, ["--cache"]);
    expect(run().said.stdout).toContain("swordfish");
    expect(run("--set", "TAG=marlin").said.stdout).toContain("marlin");
    expect(stored().map(read).join()).toContain("k8s/sound.yaml");
    expect(stored().map(read).join()).not.toMatch(/swordfish|vault|marlin/);
  });

  test("lives where --cache-location says, and fails nothing when it cannot", () => {
    const { run, path, read } = cached({ "k8s/a.yaml": deployment(1), taken: "" }, ["--cache", "--cache-location"]);
    run("build/cache");
    expect([read("build/cache/.gitignore"), run("build/cache").seen]).toEqual(["*\n", []]);
    mkdirSync(path("own"));
    run("own");
    expect(readdirSync(path("own"))).toHaveLength(1);
    expect(run("taken").said).toMatchObject({ status: 0, stderr: expect.stringContaining("cannot write the cache") });
  });
});
