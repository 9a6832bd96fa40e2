import { expect, test } from "vitest";
import { fixText } from "../../src/engine/fix.ts";
import { chooseSettings } from "../../src/run/settings.ts";

test.each([
  ["a current", "rbac.authorization.k8s.io/v1"],
  ["a migrated", "rbac.authorization.k8s.io/v1beta1"],
])("%s object whose name is an unrendered action does not count as checked", (_, apiVersion) => {
  const text = `apiVersion: ${apiVersion}\nkind: Role\nmetadata:\n  name: reader-{{ team }}\n`;
  const result = fixText({ file: "role.yaml.j2", text }, chooseSettings({}));
  expect([result.checked, [...result.unchecked]]).toEqual([0, [["a template", 1]]]);
});
