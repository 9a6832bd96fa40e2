import { expect, test } from "vitest";
import { maskPlaceholders } from "../../src/template/placeholders.ts";

test.each(["$patch: delete", '"$ref": "#/a"', "$schema: a", "$setElementOrder/env: []"])(
  "%s holds no variable",
  (text) => {
    expect(maskPlaceholders(text, "plain")).toBe(text);
  },
);

test.each(["name: $patch", "$reference: a"])("%s holds a variable", (text) => {
  expect(maskPlaceholders(text, "plain")).not.toBe(text);
});
