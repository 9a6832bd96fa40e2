import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { unpack } from "../../src/formats/helm/archive.ts";
import { ChartReader } from "../../src/formats/helm/chart.ts";
import { helm } from "../../src/formats/helm/index.ts";
import { Release } from "../../src/formats/helm/release.ts";
import { render } from "../../src/formats/helm/render.ts";
import { semverCompare } from "../../src/formats/helm/semver.ts";
import { createCluster } from "../../src/kube/cluster.ts";
import { fixFiles } from "../../src/run/fix-files.ts";
import { settingsFor } from "../../src/run/fix-options.ts";
import { findFixtures, readFixture } from "../../src/testing/fixture.ts";
import { pack } from "./charts.ts";
import { CONSTRAINTS, FILES, HELPERS, RENDERED, VALUES } from "./expressions.ts";

const CHART = "apiVersion: v2\nname: probe\nversion: 1.0.0\n";

const workspaceOf = (files) => ({
  files: Object.keys(files).filter((file) => !file.endsWith(".tgz")),
  read: (file) => (typeof files[file] === "string" ? files[file] : undefined),
  bytes: (file) => files[file],
  list: (folder) => Object.keys(files).filter((file) => folder === "." || file.startsWith(`${folder}/`)),
  above: () => [],
  shared: (_, make) => make(),
});

function rendered(template) {
  const files = {
    "Chart.yaml": CHART,
    ...FILES,
    "values.yaml": VALUES,
    "templates/_a.tpl": HELPERS,
    "templates/a.yaml": template,
  };
  const chart = new ChartReader(workspaceOf(files)).read(".");
  return render(new Release(chart), createCluster("1.34"), () => true)[0]?.text;
}

async function fixed(files) {
  const [group] = await helm.groups(workspaceOf({ "Chart.yaml": CHART, ...files }));
  return group.fix(settingsFor({})).at(-1);
}

test.each(Object.entries(RENDERED))("%s", (template, text) => {
  expect(rendered(template)).toBe(text);
});

test.each(CONSTRAINTS)("semverCompare %s", (constraint, meeting, failing) => {
  const all = `${meeting} ${failing}`.split(" ");
  expect(all.filter((version) => semverCompare(constraint, version))).toEqual(meeting.split(" "));
});

test("semverCompare knows what Helm refuses", () => {
  expect([semverCompare("about 1", "1.0.0"), semverCompare(">1", "34+")]).toEqual([undefined, undefined]);
});

test.each([
  "{{ randAlpha 5 }}",
  '{{ include "absent" . }}',
  '{{ include "down" 100000 | len }}',
  '{{ repeat 99999999 "ab" }}',
  '{{ regexMatch "(a+)+$" "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!" }}',
  '{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ toJson $d }}',
  '{{ .Files.Get "../../etc/passwd" | required "" }}',
  "{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}",
])("%s is unknown", (template) => {
  expect(rendered(template)).toMatch(/^(?:\{\{ unknown \}\}|\s*)$/);
});

test("documents are trimmed as Helm trims them", () => {
  expect(rendered("  a: 1\n---\n{{- if true -}}\nb: 2{{ end }}")).toBe("\na: 1\n---\nb: 2");
});

test("a template that Helm cannot parse has no rendering", () => {
  expect(rendered("{{ if true }}")).toBeUndefined();
});

const BUDGET = 'apiVersion: {{ include "api" . }}\nkind: PodDisruptionBudget\nmetadata:\n  name: a\n';

test("a packed library is read, and never changed", async () => {
  const library = pack({
    "base/Chart.yaml": "name: base\ntype: library\n",
    "base/templates/_a.tpl": '{{ define "api" }}policy/v1beta1{{ end }}',
  });
  const { findings, changes } = await fixed({ "charts/base-1.0.0.tgz": library, "templates/a.yaml": BUDGET });
  expect(changes).toEqual([]);
  expect(findings).toMatchObject([{ severity: "error", fix: null }]);
  expect(findings[0].notes.join()).toContain("charts/base-1.0.0.tgz/templates/_a.tpl");
});

test("an object that a missing library writes counts as not checked", async () => {
  const result = await fixed({ "templates/a.yaml": '{{ include "base.deployment" . }}\n' });
  expect([...result.unchecked]).toEqual([["a template", 1]]);
});

test("the value of a variable stays out of the findings about a rendering", async () => {
  const files = {
    "Chart.yaml": CHART,
    "values.yaml": "name: $NAME\n",
    "templates/a.yaml": 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ "$NAME" }}-$NAME\n',
  };
  const [group] = await helm.groups(workspaceOf(files));
  const results = group.fix(settingsFor({ variables: { NAME: "Top_Secret" } }));
  expect(results.map(({ text }) => text).join()).toContain("Top_Secret");
  expect(JSON.stringify(results.flatMap(({ findings }) => findings))).not.toContain("Top_Secret");
});

test("an object whose version comes from a damaged archive counts as not checked", async () => {
  expect(unpack("a.tgz", Buffer.from("no archive"))).toBeUndefined();
  const result = await fixed({ "charts/base-1.0.0.tgz": Buffer.from("no archive"), "templates/a.yaml": BUDGET });
  expect([result.findings, result.checked, [...result.unchecked]]).toEqual([[], 0, [["a template", 1]]]);
});

const FIXTURES = findFixtures(join(import.meta.dirname, "../../fixtures/helm"));

test.each(FIXTURES.map((folder) => [basename(folder), folder]))(
  "%s is the same as Windows saves it",
  async (_, folder) => {
    const { files, isFolder, options } = readFixture(folder);
    const asWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const names = files.map(({ name }) => name).filter((name) => !name.endsWith(".json"));
    const run = async (save) => {
      const texts = new Map(files.map(({ name, input }) => [name, save(input)]));
      return fixFiles(isFolder ? join(folder, "input") : folder, names, settingsFor({ unsafe: options.unsafe }), texts);
    };
    const [clean, windows] = [await run((text) => text), await run(asWindows)];
    const said = (results) =>
      results.flatMap(({ findings }) => findings.map(({ file, line, message, fix }) => [file, line, message, fix]));
    expect(said(windows)).toEqual(said(clean));
    expect(windows.map(({ text }) => text)).toEqual(clean.map(({ text }) => asWindows(text)));
  },
);
