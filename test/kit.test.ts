import { expect, test } from "vitest";
import { project } from "./support/command.ts";
import { codeBlocks } from "./support/docs.ts";

const PLUGIN = codeBlocks("docs/plugins.md", "ts").find((code) => code.includes("new Migration"));
const widget = (version, spec) =>
  `apiVersion: example.com/${version}\nkind: Widget\nmetadata:\n  name: a\nspec:\n${spec}`;
const overlay = (version, path) =>
  `resources: [../base]\npatches:\n  - path: patch.yaml\n  - target: {version: ${version}, kind: Widget}\n    patch: |\n      - op: replace\n        path: ${path}\n        value: 5\n`;
const files = (version, size, colour, path) => ({
  "plain.yaml": widget(version, `${size("1 # few")}  parts:\n    - ${colour}: red\n`),
  "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
  "chart/values.yaml": "size: 1\n",
  "chart/templates/widget.yaml": widget(version, size("{{ .Values.size }}")),
  "base/kustomization.yaml": "resources: [widget.yaml]\n",
  "base/widget.yaml": widget(version, size("1")),
  "prod/kustomization.yaml": overlay(version, path),
  "prod/patch.yaml": widget(version, size("3")),
});

test("the manual's plugin migrates a custom resource in a plain file, a chart and an overlay", () => {
  const before = files("v1", (value) => `  size: ${value}\n`, "colour", "/spec/size");
  const after = files("v2", (value) => `  scale:\n    replicas: ${value}\n`, "color", "/spec/scale/replicas");
  const { run, read } = project({ ...before, "widgets.ts": PLUGIN });
  expect(run([".", "--plugin", "./widgets.ts", "--write"]).status).toBe(0);
  expect(Object.fromEntries(Object.keys(after).map((name) => [name, read(name)]))).toEqual(after);
});
