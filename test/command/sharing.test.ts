// One thread, several threads and the cache give the same bytes.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { deployment, manifest } from "../../bench/workloads.ts";
import { sharingOf } from "../../src/run/batches.ts";
import { bin, project } from "../support/command.ts";

/** Long comments make a few files enough work for three threads. */
const PADDING = `# ${"-".repeat(100)}\n`.repeat(100);
const PLUGIN = `
import { isMainThread } from "node:worker_threads";
import { appendFileSync } from "node:fs";
console.log("loaded");
if (!isMainThread && process.env.MAIN_ONLY) throw new Error("not here");
export default {
  name: "house",
  description: "Tests.",
  resource(resource, context) {
    if (!isMainThread) appendFileSync("workers.log", ".");
    if (!isMainThread && process.env.DIE && resource.name === "app-9") process.exit(3);
    if (resource.name === "app-11") console.log("saw app-11");
    if (resource.name === "app-13" && process.env.THROW) throw new Error("no");
    if (resource.kind === "Deployment") context.report(resource.at("kind"), "Name an owner.", { severity: "warning" });
  },
};`;

function repository() {
  const files = {
    "house.mjs": PLUGIN,
    ".manifix.yaml": "overrides: [{paths: [k8s/2*], severity: {house: error}}]\nplugins: [./house.mjs]\n",
    "k8s/12-broken.yaml": "apiVersion: v1\nkind: [\n",
    "k8s/12-wide.yaml": Buffer.from(`\uFEFF${deployment(100)}`, "utf16le"),
    "k8s/13-chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "k8s/13-chart/templates/web.yaml": deployment(101).replace("replicas: 2", "replicas: {{ .Values.replicas }}"),
    "k8s/14-tree/kustomization.yaml": "resources: [web.yaml]\n",
    "k8s/14-tree/web.yaml": deployment(102),
    "k8s/notes.txt": deployment(103),
  };
  for (let index = 0; index < 45; index++)
    files[`k8s/${String(index).padStart(2, "0")}.yaml`] = PADDING + manifest(index);
  const made = project(files);
  /** Both streams go to one place, so their order counts too. */
  const run = (args, env = {}) => {
    const script = 'exec "$@" 2>&1';
    const command = [process.execPath, bin, "k8s", "--trust-config", ...args];
    const options = { cwd: made.root, env: { PATH: process.env.PATH, ...env }, encoding: "latin1" };
    const { status, stdout } = spawnSync("sh", ["-c", script, "sh", ...command], options);
    return { status, output: stdout };
  };
  const texts = () =>
    readdirSync(made.path("k8s"), { recursive: true })
      .filter((name) => name.endsWith(".yaml"))
      .sort()
      .map((name) => readFileSync(made.path(`k8s/${name}`), "latin1"));
  return { ...made, run, texts };
}

describe.runIf(process.platform !== "win32")("threads and the cache", { timeout: 120_000 }, () => {
  const formats = ["json", "sarif", "github", "gitlab", "junit", "markdown"].map((format) => `--format ${format}`);
  test.each(["", "--check --verbose", "--stdout --keep-going", ...formats])("change no byte of: %s", (flags) => {
    const { run, read } = repository();
    const args = flags.split(" ").filter(Boolean);
    const alone = run([...args, "--jobs", "1"]);
    expect(alone.output).toMatch(/saw app-11[\s\S]*Checked 48 objects/);
    expect(() => read("workers.log")).toThrow();
    expect(run([...args, "--jobs", "3", "--cache"])).toEqual(alone);
    expect(read("workers.log")).not.toBe("");
    expect(run([...args, "--cache"])).toEqual(alone);
  });

  // With a plugin or the cache, each file is fixed by itself.
  test.each(["--verbose", "--format json"])("change no byte where files are fixed together: %s", (flags) => {
    const { run, write } = repository();
    write(".manifix.yaml", "overrides: [{paths: [k8s/2*], transforms: {removed-api: false}}]\n");
    write("k8s/12-latin.yaml", Buffer.from(`# caf\xe9\n${deployment(104)}`, "latin1"));
    const args = flags.split(" ");
    const apart = run([...args, "--jobs", "1", "--cache"]);
    expect(apart.output).toMatch(/12-broken[\s\S]*12-latin[\s\S]*Checked 48 objects/);
    expect(run([...args, "--jobs", "1"])).toEqual(apart);
    expect(run([...args, "--jobs", "3"])).toEqual(apart);
  });

  test("write the same files and the same baseline", () => {
    const [alone, shared] = [
      ["--jobs", "1"],
      ["--jobs", "3", "--cache"],
    ].map((flags) => {
      const { run, read, texts, write } = repository();
      const recorded = run([...flags, "--baseline", "known.json", "--update-baseline", "--only", "house"]);
      write("k8s/50.yaml", deployment(50));
      const runs = [1, 2, 3].map(() => run([...flags, "--baseline", "known.json", "--write"]));
      return { recorded, baseline: read("known.json"), runs, texts: texts() };
    });
    expect(alone.texts.at(-1)).toContain("apps/v1");
    expect(alone.runs[0].output).toMatch(/baseline hides \d+/);
    expect(shared).toEqual(alone);
  });

  test("tell of a plugin's failure in the same place, and do not keep it", () => {
    const { run } = repository();
    const alone = run(["--jobs", "1"], { THROW: "1" });
    expect(alone).toMatchObject({ status: 2, output: expect.stringContaining("house failed on k8s/13.yaml") });
    expect(run(["--jobs", "3", "--cache"], { THROW: "1" })).toEqual(alone);
    expect(run(["--cache"]).status).toBe(1);
  });

  test("a worker that dies names its files, which stay as they were, and the others are fixed", () => {
    const { run, read } = repository();
    const { status, output } = run(["--jobs", "2", "--write"], { DIE: "1" });
    expect(status).toBe(2);
    expect(output).toContain("cannot check k8s/08.yaml: its thread stopped (it exited with code 3)");
    expect(read("k8s/08.yaml")).toBe(PADDING + manifest(8));
    expect(read("k8s/44.yaml")).toContain("apps/v1");
  });

  test("the main thread stands in for workers that cannot start", () => {
    const { run } = repository();
    expect(run(["--jobs", "3"], { MAIN_ONLY: "1" })).toEqual(run(["--jobs", "1"]));
  });

  test("workers get a config that came through a pipe", () => {
    const { root } = repository();
    const script = 'echo "transforms: {removed-api: false}" | "$@" k8s --config /dev/stdin --jobs 3 --format json';
    const { stdout } = spawnSync("sh", ["-c", script, "sh", process.execPath, bin], { cwd: root, encoding: "utf8" });
    const { findings, summary } = JSON.parse(stdout);
    expect(summary.objects).toBeGreaterThan(45);
    expect(findings.filter(({ transform }) => transform === "removed-api")).toEqual([]);
  });
});

test.each([
  { files: 20, jobs: 8, cores: 16, workers: 0 },
  { files: 500, jobs: undefined, cores: 16, workers: 0 },
  { files: 5000, jobs: undefined, cores: 2, workers: 0 },
  { files: 5000, jobs: undefined, cores: 8, workers: 2 },
  { files: 5000, jobs: 1, cores: 8, workers: 0 },
  { files: 5000, jobs: 6, cores: 2, workers: 5 },
  { files: 50_000, jobs: undefined, cores: 2, workers: 0 },
  { files: 50_000, jobs: undefined, cores: 8, workers: 1 },
])("$files files on $cores cores with --jobs $jobs start $workers workers", ({ files, jobs, cores, workers }) => {
  const tasks = Array(files).fill({ files: [{ size: 1400 }], isGroup: false });
  expect(sharingOf(tasks, () => true, jobs, cores).workers).toBe(workers);
});
