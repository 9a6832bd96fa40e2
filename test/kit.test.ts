import { expect, test } from "vitest";
import { fix } from "../src/index.ts";
import traefik from "../transforms/traefik/index.ts";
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

test("an operator reads only the CRDs of the kind that it migrates", async () => {
  const definition = (kind) =>
    `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: ${kind}\nspec:\n  names:\n    kind: ${kind}\n`;
  const middleware = "apiVersion: traefik.containo.us/v1alpha1\nkind: Middleware\nmetadata:\n  name: a\nspec: {}\n";
  const read = new Set();
  const resource = (object, context) => {
    const objects = (...query) => {
      const found = context.objects(...query);
      for (const { name } of found) read.add(name);
      return found;
    };
    traefik.resource(object, { ...context, objects });
  };
  const text = [definition("Middleware"), definition("Widget"), middleware].join("---\n");
  await fix(text, { plugins: [{ ...traefik, name: "watched", resource }] });
  expect([...read]).toEqual(["Middleware"]);
});
