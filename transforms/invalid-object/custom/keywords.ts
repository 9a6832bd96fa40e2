// Holds one value to the keywords at its own level of a schema, with Ajv. Compiling level by level leaves out the
// fields that no object sets, and lets every CRD share the levels that they have in common.

import type { Ajv, ErrorObject, SchemaObject, ValidateFunction } from "ajv";
import type { Value } from "../../../src/plugin/index.ts";
import { isValueMap } from "../../shared/values.ts";
import { FORMATS, formatName } from "./formats.ts";
import { matches } from "./patterns.ts";
import { holdsUnknown, isUnknown, type JsonSchema, Undecided } from "./schema.ts";

const LIMITS = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "multipleOf"];
const COPIED = ["enum", "pattern", ...LIMITS];
const INT64 = { minimum: -(2 ** 63), maximum: 2 ** 63 };
const COMBINATIONS = ["allOf", "anyOf", "oneOf", "not"];

let ajv: Ajv | undefined;
const byText = new Map<string, ValidateFunction | undefined>();
const ownKeywords = new WeakMap<JsonSchema, ValidateFunction | null>();
const combinations = new WeakMap<JsonSchema, ValidateFunction | null>();

function createAjv(): Ajv {
  const library: typeof import("ajv") = require("ajv");
  const regExp = (pattern: string) => ({ test: (text: string) => matches(pattern, text), toString: () => pattern });
  return new library.Ajv({
    meta: false,
    validateSchema: false,
    strict: false,
    logger: false,
    messages: false,
    allErrors: true,
    verbose: true,
    ownProperties: true,
    multipleOfPrecision: 6,
    code: { optimize: false, regExp: Object.assign(regExp, { code: "re2" }) },
    formats: Object.fromEntries([...FORMATS].map(([name, { test }]) => [name, test])),
  });
}

/** The keywords about the value itself, from OpenAPI's dialect to JSON Schema. */
function ownLevel(schema: JsonSchema): SchemaObject {
  const translated: SchemaObject = {};
  if (schema["x-kubernetes-int-or-string"] === true) translated.type = ["integer", "string"];
  else if (schema.type) translated.type = schema.type;
  for (const keyword of COPIED) if (schema[keyword] != null) translated[keyword] = schema[keyword];
  if (Array.isArray(schema.required)) translated.required = schema.required.filter((key) => !isUnknown(key));
  if (translated.enum?.length === 0) delete translated.enum;
  if (schema.format && FORMATS.has(formatName(schema.format))) translated.format = formatName(schema.format);
  if (schema.minimum != null) translated[schema.exclusiveMinimum ? "exclusiveMinimum" : "minimum"] = schema.minimum;
  if (schema.maximum != null) translated[schema.exclusiveMaximum ? "exclusiveMaximum" : "maximum"] = schema.maximum;
  return translated;
}

function combined(schema: JsonSchema): SchemaObject {
  const translated: SchemaObject = {};
  for (const keyword of COMBINATIONS) {
    const inner = schema[keyword];
    if (isValueMap(inner)) translated[keyword] = whole(inner);
    else if (Array.isArray(inner) && inner.length > 0) translated[keyword] = inner.map(whole);
  }
  return translated;
}

/** An alternative of a combination, with every level below it. */
function whole(schema: unknown): SchemaObject {
  if (!isValueMap(schema) || holdsUnknown(schema)) throw new Undecided();
  const { properties, items } = schema;
  const entries = Object.entries(isValueMap(properties) ? properties : {}).map(([key, each]) => [key, whole(each)]);
  return {
    ...ownLevel(schema),
    ...combined(schema),
    properties: Object.fromEntries(entries),
    ...(items != null && { items: whole(items) }),
  };
}

/** Undefined if there is nothing to check, or the server would not take the schema. */
function compile(translate: () => SchemaObject): ValidateFunction | undefined {
  try {
    const schema = translate();
    const text = JSON.stringify(schema);
    if (text === "{}" || byText.has(text)) return byText.get(text);
    byText.set(text, undefined);
    ajv ??= createAjv();
    byText.set(text, ajv.compile(schema));
    return byText.get(text);
  } catch {
    return undefined;
  }
}

/** Without the keywords that a template fills in. */
function known(schema: JsonSchema): SchemaObject {
  return Object.fromEntries(Object.entries(ownLevel(schema)).filter(([, each]) => !holdsUnknown(each)));
}

function errorsOf(validate: ValidateFunction | null, value: Value): readonly ErrorObject[] {
  try {
    return !validate || validate(value) ? [] : (validate.errors ?? []);
  } catch (error) {
    if (error instanceof Undecided) return [];
    throw error;
  }
}

/** Go converts between numbers before it compares them, and lets a list pass for a string that has a format. */
function isOverlooked({ keyword, schema, data, parentSchema }: ErrorObject): boolean {
  if (keyword === "type") return Array.isArray(data) && parentSchema?.format !== undefined;
  if (typeof data !== "number") return false;
  if (keyword === "enum") return (schema as Value[]).includes(Math.trunc(data));
  if (!Number.isInteger(data) || Number.isSafeInteger(schema)) return false;
  return keyword === "multipleOf" || Math.abs(data - (schema as number)) < 1;
}

function cached(cache: typeof ownKeywords, schema: JsonSchema, translate: (schema: JsonSchema) => SchemaObject) {
  let validate = cache.get(schema);
  if (validate === undefined) {
    validate = compile(() => translate(schema)) ?? null;
    cache.set(schema, validate);
  }
  return validate;
}

export function keywordErrors(value: Value, schema: JsonSchema): readonly ErrorObject[] {
  const isInteger = schema.type === "integer" || schema["x-kubernetes-int-or-string"] === true;
  const overflows = isInteger && typeof value === "number" && Math.abs(value) > 2 ** 63;
  const errors = errorsOf(cached(ownKeywords, overflows ? INT64 : schema, known), value);
  return errors.length === 0 ? errors : errors.filter((error) => !isOverlooked(error));
}

/** The errors of `allOf`, `anyOf`, `oneOf` and `not`. The value must be known throughout. */
export function combinationErrors(value: Value, schema: JsonSchema): readonly ErrorObject[] {
  const errors = errorsOf(cached(combinations, schema, combined), value);
  if (errors.some((error) => error.data === null || (!COMBINATIONS.includes(error.keyword) && isOverlooked(error))))
    return [];
  // What an alternative lacks is not itself a fault.
  return errors.filter(({ schemaPath }) => !/\/(?:anyOf|oneOf)\/\d/.test(schemaPath));
}
