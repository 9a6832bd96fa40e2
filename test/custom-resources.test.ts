// What no server can tell us: how custom resources are judged where the files leave something open.
import { describe, expect, test } from "vitest";
import { fix } from "../src/index.ts";
import { settingsFor } from "../src/run/fix-options.ts";
import { fixFile } from "../src/run/jobs.ts";
import { definitionOf } from "./support/manifests.ts";

const definition = (spec: string) => definitionOf("Loom", spec);
const loom = (spec: string) =>
  `apiVersion: garden.example/v1\nkind: Loom\nmetadata:\n  name: one\nspec:\n  ${spec.replaceAll("\n", "\n  ")}\n`;
const WIDTH = "required: [width]\nproperties:\n  width: { type: integer }\n  yarn: { type: string, enum: [Wool] }";
const ruled = (rule: string) =>
  definition(`x-kubernetes-validations: [{ rule: ${JSON.stringify(rule)} }]
properties: { width: { type: integer }, yarn: { type: string }, rows: { type: array, items: { type: integer } } }`);

async function found(text: string, crds?: string, options = {}) {
  const { findings } = await fix(text, { crds, ...options });
  return findings
    .filter(({ object }) => !object?.startsWith("Custom"))
    .map(({ severity, check }) => `${severity} ${check.split("/")[1]}`);
}
const unchecked = (text: string, crds?: string) => [
  ...fixFile({ file: "input.yaml", text }, settingsFor({ crds })).unchecked.keys(),
];

describe("where the CRD comes from", () => {
  const wrong = loom("width: wide");

  test("the same file, or a List from kubectl", async () => {
    expect(await found(`${wrong}---\n${definition(WIDTH)}`)).toEqual(["error custom-schema"]);
    const list = `apiVersion: v1\nkind: List\nitems:\n  - ${definition(WIDTH).replaceAll("\n", "\n    ")}`;
    expect(await found(wrong, list)).toEqual(["error custom-schema"]);
  });

  test("a v1beta1 CRD validates, and keeps unknown fields", async () => {
    const old = `apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: { name: looms.garden.example }
spec:
  group: garden.example
  version: v1
  names: { kind: Loom, plural: looms }
  validation: { openAPIV3Schema: { properties: { spec: { properties: { width: { type: integer } } } } } }
`;
    expect(await found(loom("width: wide\nother: 1"), old)).toEqual(["error custom-schema"]);
    expect(await found(loom("other: 1"), `${old}  preserveUnknownFields: false\n`)).toEqual(["warning custom-field"]);
  });

  test("of a templated CRD, only what is written for certain counts", async () => {
    const crds = definition(`required:
  - width
  {{- if .Values.strict }}
  - yarn
  {{- end }}
properties:
  width: { type: integer }
  yarn: { type: string }
  depth:
    type: integer
    maximum: {{ .Values.depth }}
  {{- toYaml .Values.fields | nindent 16 }}`);
    expect(await found(loom("width: 1\ndepth: 99\nother: 1"), crds)).toEqual([]);
    expect(await found(loom("depth: deep"), crds)).toEqual(["error custom-schema", "error custom-schema"]);
  });

  test("a CRD whose group is templated may take what another refuses", async () => {
    const crds = `${definition(WIDTH)}---\n${definition(WIDTH).replace("group: garden.example", "group: {{ .Values.group }}")}`;
    expect(await found(wrong, crds)).toEqual([]);
    expect(unchecked(wrong, crds)).toEqual(["a templated CRD"]);
  });

  test.each([
    ["a current object", "cert-manager.io/v1", "Issuer", "", []],
    ["an object that it moves", "cert-manager.io/v1alpha2", "Issuer", "", []],
    ["an encrypted object", "cert-manager.io/v1", "Issuer", "sops: { mac: x }\n", ["no CRD"]],
    ["another operator's object", "gateway.networking.k8s.io/v1", "Gateway", "", ["no CRD"]],
  ])("a pack stands in for it only where it checks the fields: %s", (_, apiVersion, kind, more, reasons) => {
    const text = `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: a }\nspec: { selfSigned: {} }\n${more}`;
    const result = fixFile({ file: "input.yaml", text }, settingsFor({ with: ["cert-manager"] }));
    expect([[...result.unchecked.keys()], result.checked]).toEqual([reasons, 1 - reasons.length]);
  });

  test("an object without one is counted, and a tool's configuration is not", () => {
    expect(unchecked(wrong)).toEqual(["no CRD"]);
    expect(unchecked(wrong, definition(WIDTH))).toEqual([]);
    const annotated = (name: string) => wrong.replace("name: one", `annotations: { config.kubernetes.io/${name} }`);
    expect(unchecked(annotated("function: x"))).toEqual([]);
    expect(unchecked(annotated('local-config: "true"'))).toEqual([]);
    expect(unchecked(annotated('local-config: "false"'))).toEqual(["no CRD"]);
    expect(unchecked("apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n")).toEqual([]);
    expect(unchecked("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n")).toEqual([]);
  });

  test.each([
    "properties: 5",
    "required: yes",
    "properties: { width: { type: whole, pattern: '(' } }",
    "oneOf: [3]",
    "x-kubernetes-validations: [null, { rule: '((' }]",
  ])("a schema with %s gives no verdict", async (schema) => {
    expect(await found(wrong, definition(schema))).not.toContainEqual(expect.stringMatching(/^error/));
  });
});

describe("what may yet change", () => {
  test.each(["width: ${WIDTH}", "width: $(WIDTH)", "${KEY}: 1", "width: 1\nyarn: {{ .Values.yarn }}"])(
    "%s",
    async (spec) => {
      expect((await found(loom(spec), definition(WIDTH))).filter((each) => each.includes("custom"))).toEqual([]);
    },
  );

  test("an encrypted object is not judged", () => {
    expect(unchecked(`${loom("width: wide")}sops: { mac: x }\n`, definition(WIDTH))).toEqual([
      "completed by another tool",
    ]);
  });

  test("a mutating webhook may add a required field, and cannot mend a type", async () => {
    const webhook = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: garden }
webhooks: [{ rules: [{ apiGroups: [garden.example], resources: [looms] }] }]`;
    const crds = `${definition(WIDTH)}---\n${webhook}`;
    expect(await found(loom("yarn: Wool"), crds)).toEqual(["warning custom-schema"]);
    expect(await found(loom("width: wide"), crds)).toEqual(["error custom-schema"]);
  });

  test("a kustomization may patch the CRD", async () => {
    const kustomization = (path: string) => `apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
patches: [{ target: { name: looms.garden.example }, patch: "[{ op: remove, path: ${path} }]" }]`;
    const run = (path: string) => found([loom("yarn: Wool"), definition(WIDTH), kustomization(path)].join("\n---\n"));
    expect(await run("/spec/versions/0/schema")).toEqual(["warning custom-schema"]);
    expect(await run("/metadata/labels")).toEqual(["error custom-schema"]);
  });

  test("a variable's value is judged, and stays out of the message", async () => {
    const { findings } = await fix(loom("width: 1\nyarn: ${YARN}"), {
      crds: definition(WIDTH),
      variables: { YARN: "wool" },
    });
    const messages = findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
    expect(messages).toEqual(["yarn must be Wool, as the Loom CRD says."]);
  });
});

describe("rules", () => {
  test.each([
    ["self.width > 5", "width: 1", ["error custom-rule"]],
    ["self.width > 5", "width: ${WIDTH}", []],
    ["self.width > 5 && self.yarn == 'silk'", "width: ${WIDTH}\nyarn: wool", ["error custom-rule"]],
    ["self.width > 5 || self.yarn == 'silk'", "width: ${WIDTH}", []],
    ["!has(self.width)", "width: ${WIDTH}", []],
    ["self.width > oldSelf.width && false", "width: 1", []],
    ["isSemver(self.yarn)", "yarn: wool", []],
  ])("%s on %j", async (rule, spec, expected) => {
    expect((await found(loom(spec), ruled(rule))).filter((each) => each.includes("custom"))).toEqual(expected);
  });

  test("a server before 1.25 ignores them", async () => {
    expect(await found(loom("width: 1"), ruled("false"), { target: "1.24" })).toEqual([]);
  });

  test("a rule that would run for years is given up", async () => {
    const rule = [..."abcdef"].reduce((inner, name) => `self.rows.exists(${name}, ${inner})`, "false");
    expect(await found(loom(`rows: [${Array(200).fill(1)}]`), ruled(rule))).toEqual([]);
  });
});

test("a pattern that would keep JavaScript busy for years is matched", async () => {
  const crds = definition("properties: { yarn: { type: string, pattern: '^(a+)+$' } }");
  expect(await found(loom(`yarn: ${"a".repeat(200)}!`), crds)).toEqual(["error custom-schema"]);
});

test("keys that JavaScript's objects have are ordinary keys", async () => {
  const crds = definition("required: [constructor]\nproperties: { constructor: { type: string } }");
  expect(await found(loom("toString: 1"), crds)).toEqual(["error custom-schema", "warning custom-field"]);
});

test("an unknown field is an error with --strict", async () => {
  expect(await found(loom("width: 1\nyran: Wool"), definition(WIDTH), { strict: true })).toEqual([
    "error custom-field",
  ]);
});

test("a fault that a pack reports is reported once", async () => {
  const asIssuer = (text: string) => text.replaceAll("garden.example", "cert-manager.io").replaceAll("Loom", "Issuer");
  const checks = async (packs: string[]) => {
    const crds = asIssuer(definition("properties: { selfSigned: { type: object } }"));
    const { findings } = await fix(asIssuer(loom("selfSigned: {}\nshuttle: 1")), { crds, with: packs });
    return findings.map(({ check }) => check);
  };
  expect(await checks([])).toEqual(["invalid-object/custom-field"]);
  expect(await checks(["cert-manager"])).toEqual(["cert-manager/unknown-field"]);
});
