// The one walk of a built-in object against its schema. It reads plain values, and serves every transform that judges them.
import type { Field, Resource, Schema, Value } from "../../src/plugin/index.ts";

/** A value that the walk came by. It is much cheaper than a `Field`, which `fieldAt` makes from it. */
export interface Visit {
  readonly parent: Visit | undefined;
  readonly key: string | number;
  readonly value: Value | undefined;
  readonly schema: Schema | undefined;
  field: Field | undefined;
}

interface Survey {
  /** The maps of a declared type, outermost first. Those under `status` are left out, as the server drops it. */
  readonly maps: Visit[];
  /** The keys that the schema does not declare. */
  readonly undeclared: Visit[];
  /** The values of the wrong type, and those whose type alone does not show that they are right. */
  readonly doubtful: Visit[];
}

const DIGITS = /^-?\d+$/;
/** The transforms ask about one object in turn. A WeakMap would do, but slows the garbage collector. */
let last: { readonly resource: Field; readonly found: Survey } | undefined;

export function survey(resource: Field, schema = resource.schema): Survey {
  if (last?.resource === resource) return last.found;
  const found: Survey = { maps: [], undeclared: [], doubtful: [] };
  last = { resource, found };
  const value = resource.value as Readonly<Record<string, Value>>;
  // SOPS turns numbers into strings and adds a key of its own, and undoes both before the cluster sees the object.
  if (schema && !(value.sops && resource.at("sops", "mac").exists))
    walk({ parent: undefined, key: "", value, schema, field: resource }, schema, found);
  return found;
}

function walk(visit: Visit, { items, fields, values }: Schema, found: Survey): void {
  if (items) {
    const list = visit.value as readonly Value[];
    // The server reads an empty item as its type's zero value.
    for (let index = 0; index < list.length; index++)
      enter(visit, index, list[index] ?? (items.fields ? {} : items.enum ? "" : null), items, found);
    return;
  }
  if (fields) found.maps.push(visit);
  else if (!values) return;
  const map = visit.value as Readonly<Record<string, Value>>;
  for (const key in map) {
    const value = map[key] as Value;
    const schema = fields ? fields[key] : values;
    if (!schema) found.undeclared.push({ parent: visit, key, value, schema, field: undefined });
    else if (typeof value === "string" && schema.type === "string" && !schema.enum && !schema.format) continue;
    else if (key !== "status" || visit.parent) enter(visit, key, value, schema, found);
    else enter(visit, key, value, schema, { maps: [], undeclared: found.undeclared, doubtful: found.doubtful });
  }
}

function enter(parent: Visit, key: string | number, value: Value, schema: Schema, found: Survey): void {
  if (value === null) return;
  if (schema.type === "any") {
    // These hold a CRD's next schema. The server checks its types, and lets unknown keys in it pass.
    const outer = parent.schema as Schema;
    if (
      outer.name === "JSONSchemaProps" &&
      (key === "items" || key === "additionalProperties") &&
      hasType(value, outer)
    )
      walk({ parent, key, value, schema: outer, field: undefined }, outer, {
        maps: found.maps,
        undeclared: [],
        doubtful: found.doubtful,
      });
    return;
  }
  if (!hasType(value, schema)) found.doubtful.push({ parent, key, value, schema, field: undefined });
  else if (typeof value === "object") walk({ parent, key, value, schema, field: undefined }, schema, found);
  else if (needsCloserLook(value, schema, key)) found.doubtful.push({ parent, key, value, schema, field: undefined });
}

function needsCloserLook(value: string | number | boolean, schema: Schema, key: string | number): boolean {
  if (typeof value === "number") return schema.type !== "quantity" && (isFileMode(key) || value !== (value | 0));
  if (schema.enum) return !schema.enum.includes(value as string);
  return schema.type === "quantity" || schema.format === "date-time";
}

export function isFileMode(key: unknown): boolean {
  return key === "mode" || key === "defaultMode";
}

export function hasType(value: Value, { type }: Schema): boolean {
  switch (type) {
    case "any":
      return true;
    case "array":
      return Array.isArray(value);
    case "object":
      return typeof value === "object" && !Array.isArray(value);
    case "integer":
      return Number.isInteger(value);
    case "int-or-string":
      // As a string it is a port's name or a percentage, and digits alone are neither.
      return typeof value === "string" ? !DIGITS.test(value) : Number.isInteger(value);
    case "quantity":
      return typeof value === "string" || typeof value === "number";
    case "string":
      return typeof value === "string";
    default:
      return typeof value === type;
  }
}

export function fieldAt(visit: Visit): Field {
  visit.field ??= fieldAt(visit.parent as Visit).at(visit.key);
  return visit.field;
}

export function isUnderStatus({ parent, key }: Visit): boolean {
  return !!parent && ((key === "status" && !!parent.schema?.fields?.metadata) || isUnderStatus(parent));
}

/** A template chooses between kinds or versions, and this field may be written only for another of them. */
export function dependsOnBranch(field: Field, resource: Resource): boolean {
  const version = resource.at("apiVersion");
  // `conditional` is relative to where `kind` is written, so under a chosen kind even `metadata` is.
  const isChosen = version.conditional || version.state === "unknown" || resource.at("metadata").conditional;
  return isChosen && isUnderCondition(field);
}

export function isUnderCondition(field: Field | undefined): boolean {
  return !!field && (field.conditional || isUnderCondition(field.parent));
}
