// The keywords of a CRD's schema, as the server reads them.
import type { Value } from "../../src/plugin/index.ts";
import { isValueMap } from "./values.ts";

export const PRESERVE = "x-kubernetes-preserve-unknown-fields";
export const INT_OR_STRING = "x-kubernetes-int-or-string";
export const JUNCTORS = ["allOf", "anyOf", "oneOf", "not"] as const;
export const TYPES = new Set<Value | undefined>(["array", "boolean", "integer", "number", "object", "string"]);

/** The names that programming languages have for those types. */
const OTHER_NAMES = Object.entries({
  array: /^(?:array|list)$/i,
  boolean: /^bool(?:ean)?$/i,
  integer: /^int(?:eger|32|64)?$/i,
  number: /^(?:number|float(?:32|64)?|double)$/i,
  string: /^str(?:ing)?$/i,
  object: /^object$/i,
});

export function typeMeantBy(name: Value | undefined): string | undefined {
  return typeof name === "string" ? OTHER_NAMES.find(([, names]) => names.test(name))?.[0] : undefined;
}

/** Keywords of JSON Schema that a server reads and then refuses. */
export const REFUSED = new Set([
  "$ref",
  "$schema",
  "additionalItems",
  "definitions",
  "dependencies",
  "id",
  "patternProperties",
  "uniqueItems",
]);

/** All the other keywords that a server reads. */
export const SUPPORTED = new Set([
  ...JUNCTORS,
  ...["additionalProperties", "default", "description", "enum", "example", "exclusiveMaximum", "exclusiveMinimum"],
  ...["externalDocs", "format", "items", "maximum", "maxItems", "maxLength", "maxProperties", "minimum", "minItems"],
  ...["minLength", "minProperties", "multipleOf", "nullable", "pattern", "properties", "required", "title", "type"],
  ...[PRESERVE, INT_OR_STRING, "x-kubernetes-embedded-resource", "x-kubernetes-list-map-keys"],
  ...["x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-validations"],
]);

/** To a server, null, "", false and an empty collection are the same as leaving most keywords out. */
export function isSet(value: Value | undefined): boolean {
  return isValueMap(value) || Array.isArray(value) ? Object.keys(value).length > 0 : Boolean(value);
}

/** Go's regular expressions have no lookaround and no backreference. Two digits such as `\12` are an octal code. */
export function isRefusedPattern(pattern: Value | undefined): boolean {
  if (typeof pattern !== "string" || !/\(\?<?[=!]|\\[1-9]/.test(pattern)) return false;
  const tokens = pattern.match(/\\Q.*?(?:\\E|$)|\\[1-7][0-7]|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]/g) ?? [];
  return tokens.some((token) => /^(\(|\\[1-9]$)/.test(token));
}
