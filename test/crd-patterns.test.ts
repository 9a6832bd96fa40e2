import { expect, test } from "vitest";
import { fix } from "../src/index.ts";

function definition(version: string, pattern: string): string {
  const openAPIV3Schema = { type: "object", properties: { code: { type: "string", pattern } } };
  return JSON.stringify({
    apiVersion: `apiextensions.k8s.io/${version}`,
    kind: "CustomResourceDefinition",
    metadata: { name: "pots.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Pot", plural: "pots" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

test.each([
  ["^(?!x)", false],
  ["(?<=a)b", false],
  ["(a)\\1", false],
  ["(a)\\18", false],
  ["^\\101$", true],
  ["^\\\\1$", true],
  ["[(?=]", true],
  ["\\Q(?=\\E", true],
])("the migration and the validation of a CRD agree on whether Go takes %s", async (pattern, isTaken) => {
  const migrated = await fix(definition("v1beta1", pattern), { only: ["removed-api"] });
  expect(migrated.text.includes('"pattern"')).toBe(isTaken);
  const judged = await fix(definition("v1", pattern), { only: ["invalid-object"] });
  expect(judged.findings.map(({ check }) => check)).toEqual(isTaken ? [] : ["invalid-object/definition"]);
});
