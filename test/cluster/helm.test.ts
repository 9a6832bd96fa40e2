// Holds the model of Helm to the real program. HELM_CHARTS sets how many charts are generated.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { semverCompare } from "../../src/formats/helm/semver.ts";
import { fix } from "../../src/index.ts";
import { fixFiles } from "../../src/run/fix-files.ts";
import { settingsFor } from "../../src/run/fix-options.ts";
import { readValues } from "../../src/yaml/index.ts";
import { chart, filesOf, SERVED } from "../helm/charts.ts";
import { CONSTRAINTS, FILES, HELPERS, RENDERED, VALUES } from "../helm/expressions.ts";
import { run } from "./support.ts";

const COUNT = Number(process.env.HELM_CHARTS ?? 50);
/** They are rendered together, as the subcharts of one chart, since starting Helm takes longest. */
const BATCH = 25;
const root = mkdtempSync(join(tmpdir(), "manifix-helm-"));
afterAll(() => rmSync(root, { recursive: true }));

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

async function template(program, folder, ...args) {
  const { status, stdout, stderr } = await run(program, [
    "template",
    "one",
    folder,
    "--kube-version",
    "v1.34.0",
    ...args,
  ]);
  expect(status, stderr).toBe(0);
  return stdout;
}

/** What Helm renders for each of some templates. */
async function evaluate(program, templates) {
  const folder = mkdtempSync(join(root, "probe-"));
  write(folder, {
    "Chart.yaml": "apiVersion: v2\nname: probe\nversion: 1.0.0\n",
    ...FILES,
    "values.yaml": VALUES,
    "templates/_a.tpl": HELPERS + templates.map((text, index) => `{{ define "t${index}" }}${text}{{ end }}`).join(""),
    "templates/a.yaml": `all:\n${templates.map((_, index) => `- {{ include "t${index}" . | replace "<no value>" "" | toJson }}\n`).join("")}`,
  });
  return readValues(await template(program, folder)).find(Boolean).all;
}

test.each(["helm3", "helm4"])("%s renders each expression as the model does", async (program) => {
  expect(await evaluate(program, Object.keys(RENDERED))).toEqual(Object.values(RENDERED));
});

test.each(["helm3", "helm4"])("%s compares versions as the model does", async (program) => {
  const operators = ["", "=", "!=", ">", ">=", "=>", "<", "<=", "~", "~>", "^"];
  const bounds = "* 0 0.0 0.0.0 0.2.3 1 1.x 1.21 v1.21.x 1.21-0 1.21.0 1.21.3 1.21.3-0 1.21.3-eks 1.34.x-0".split(" ");
  const constraints = [
    ...CONSTRAINTS.map(([text]) => text),
    ...operators.flatMap((operator) => bounds.map((bound) => operator + bound)),
  ];
  const versions = [
    ...new Set(
      CONSTRAINTS.flatMap(([, meeting, failing]) => `${meeting} ${failing} 0.0.0 0.0.1 1.21.3-eks`.split(" ")),
    ),
  ];
  const templates = constraints.map((text) =>
    versions.map((version) => `{{ if semverCompare "${text}" "${version}" }}${version} {{ end }}`).join(""),
  );
  const meeting = (text) => versions.map((version) => (semverCompare(text, version) ? `${version} ` : "")).join("");
  const real = await evaluate(program, templates);
  expect(constraints.map((text) => [text, meeting(text)])).toEqual(
    constraints.map((text, index) => [text, real[index]]),
  );
});

const charts = fc
  .sample(chart, { seed: 11, numRuns: COUNT })
  .map((shape, index) => ({ shape, id: `c${index}`, ...filesOf(shape, `c${index}`) }));
const batches = Array.from({ length: Math.ceil(COUNT / BATCH) }, (_, index) => index * BATCH);

test.each(batches)(
  "no safe fix breaks or alters what generated charts render, from number %i",
  { timeout: 600_000 },
  async (first) => {
    const batch = charts.slice(first, first + BATCH);
    const [before, after] = ["before", "after"].map((name) => join(root, `${name}${first}`));
    for (const { id, files, libraryTarget } of batch) {
      const folder = join(root, id);
      const names = Object.keys(files).filter((name) => /\.(?:yaml|tpl)$/.test(name));
      const fixAll = () => fixFiles(folder, names, settingsFor({}));
      const copyTo = (parent) => {
        cpSync(join(folder, id), join(parent, "charts", id), { recursive: true });
        if (libraryTarget)
          cpSync(join(folder, `${id}-lib`), join(parent, "charts", libraryTarget), { recursive: true });
      };
      write(folder, files);
      copyTo(before);
      write(folder, Object.fromEntries((await fixAll()).map(({ file, text }) => [file, text])));
      copyTo(after);
      expect((await fixAll()).filter(({ changes }) => changes.length > 0).map(({ file }) => file)).toEqual([]);
    }
    const otherValues = JSON.stringify(Object.fromEntries(batch.map(({ id, otherValues }) => [id, otherValues])));
    for (const parent of [before, after])
      write(parent, { "Chart.yaml": "apiVersion: v2\nname: all\nversion: 1.0.0\n", "other.yaml": otherValues });

    const served = SERVED.flatMap((name) => ["--api-versions", name]);
    const [faults, moved] = [[], new Set()];
    for (const args of [
      served,
      [...served, "--values", join(before, "other.yaml")],
      ["--kube-version", "v1.34.1-eks-1"],
    ]) {
      const [old, fresh] = [await documentsOf(before, args), await documentsOf(after, args)];
      expect(fresh.map(({ source }) => source)).toEqual(old.map(({ source }) => source));
      for (const [index, { source, text }] of old.entries()) {
        if (fresh[index].text === text) continue;
        const [actual, same, migrated] = [
          await meaning(fresh[index].text),
          await meaning(text),
          await meaning(text, "removed-api"),
        ];
        if (actual.apiVersion !== same.apiVersion) moved.add(source);
        if (!isDeepStrictEqual(actual, same) && !isDeepStrictEqual(actual, migrated))
          faults.push({ source, args: args.at(-1), before: text, after: fresh[index].text });
      }
    }
    expect(faults).toEqual([]);
    expect(moved.size).toBeGreaterThan(batch.length / 5);
    if (process.env.HELM_CHARTS) console.log(`${moved.size} templates of ${batch.length} charts moved`);
  },
);

/** In the order of their templates. */
async function documentsOf(folder, args) {
  const documents = (await template("helm3", folder, ...args))
    .split(/^---\r?\n/m)
    .filter((text) => /^kind:/m.test(text));
  return documents
    .map((text) => ({ source: /# Source: (.*)/.exec(text)?.[1], text }))
    .sort((a, b) => a.source.localeCompare(b.source));
}

/** The servers judge what these transforms make of a plain manifest, in other tests. */
async function meaning(text, ...transforms) {
  return readValues((await fix(text, { only: ["invalid-value", ...transforms], unsafe: true })).text)[0];
}
