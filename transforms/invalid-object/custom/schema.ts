// A CRD's schema, and the values that it judges. Either may hold parts that a template or a variable fills in later.

import type { Field, Value } from "../../../src/plugin/index.ts";
import { isValueMap } from "../../shared/values.ts";

export interface ValidationRule {
  readonly rule?: string;
  readonly message?: string;
  readonly fieldPath?: string;
}

/** The keywords that decide what is stored. It is the user's text, so nothing in it need have the type given here. */
export interface JsonSchema {
  readonly type?: string;
  readonly format?: string;
  readonly nullable?: boolean;
  readonly default?: Value;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: JsonSchema | boolean;
  readonly items?: JsonSchema;
  readonly "x-kubernetes-int-or-string"?: boolean;
  readonly "x-kubernetes-preserve-unknown-fields"?: boolean;
  readonly "x-kubernetes-embedded-resource"?: boolean;
  readonly "x-kubernetes-list-type"?: string;
  readonly "x-kubernetes-list-map-keys"?: readonly string[];
  readonly "x-kubernetes-validations"?: readonly ValidationRule[];
  readonly [keyword: string]: unknown;
}

/** Stands for a value that is not known. A string with a placeholder holds a character of the same range. */
export const UNKNOWN = "\uFDD0";
export const PLACEHOLDER = /[\uFDD0-\uFDEF]/;

/** The schema of a value that the CRD leaves free. */
export const FREE: JsonSchema = { "x-kubernetes-preserve-unknown-fields": true, nullable: true };
/** The schema of a value whose own schema cannot be read. It may well have a default. */
export const UNREAD: JsonSchema = { ...FREE, default: UNKNOWN };

const UNTYPED: JsonSchema = { nullable: true };

/** Thrown where only the server could tell. */
export class Undecided extends Error {
  /** How many have been thrown. CEL's `||` and `&&` may swallow one, and pass on another error in its place. */
  static count = 0;

  constructor() {
    super();
    Undecided.count++;
  }
}

export function undecided(): never {
  throw new Undecided();
}

export function isUnknown(value: unknown): boolean {
  return typeof value === "string" && PLACEHOLDER.test(value);
}

export function holdsUnknown(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return isUnknown(value);
  return Object.entries(value).some(([key, each]) => isUnknown(key) || holdsUnknown(each));
}

/** A field's value, in which all that is written under a template's condition is unknown. */
export function unconditional(field: Field): Value {
  if (field.conditional) return UNKNOWN;
  const { value = null } = field;
  if (Array.isArray(value)) return value.map((_, index) => unconditional(field.at(index)));
  return isValueMap(value)
    ? Object.fromEntries(Object.keys(value).map((key) => [key, unconditional(field.at(key))]))
    : value;
}

const STRUCTURE = /^(?:type|nullable|properties|additionalProperties|x-kubernetes-(?:int|preserve|embedded).*)$/;
const schemas = new WeakMap<object, JsonSchema>();

/** One level of a schema. Where a placeholder hides what it declares, it declares less and keeps more. */
export function schemaOf(written: unknown): JsonSchema {
  if (!isValueMap(written)) return UNREAD;
  let schema = schemas.get(written);
  if (!schema) {
    const { properties = {} } = written;
    const isHidden = Object.keys(written).some(
      (key) => isUnknown(key) || (STRUCTURE.test(key) && isUnknown(written[key])),
    );
    if (isHidden || !isValueMap(properties) || "$ref" in written) schema = UNREAD;
    else if (Object.keys(properties).some((key) => isUnknown(key) || isUnknown(properties[key])))
      schema = { ...written, "x-kubernetes-preserve-unknown-fields": true };
    else schema = written as JsonSchema;
    schemas.set(written, schema);
  }
  return schema;
}

export function propertyOf({ properties }: JsonSchema, key: string): JsonSchema | undefined {
  return properties && Object.hasOwn(properties, key) ? schemaOf(properties[key]) : undefined;
}

/** The schema of the keys that `properties` does not name. With `true`, the server keeps the key and nothing in it. */
export function valuesOf({ additionalProperties }: JsonSchema): JsonSchema | undefined {
  if (!additionalProperties) return undefined;
  return additionalProperties === true ? UNTYPED : schemaOf(additionalProperties);
}

export function itemsOf({ items }: JsonSchema): JsonSchema {
  return items === undefined ? FREE : schemaOf(items);
}
