// Compares a custom resource with an outline of its CRD: the field names, types and limits, without the prose.
import { editDistance } from "./edit-distance.ts";
import type { Edit, Field } from "./field.ts";

/** What a CRD takes in one place. A number stands for that entry of `Outline.shapes`. */
export interface Shape {
  /** Without a type, anything is taken. */
  readonly type?: "object" | "array" | "string" | "integer" | "number" | "boolean" | "int-or-string";
  readonly enum?: readonly (string | number | boolean)[];
  readonly pattern?: string;
  readonly base64?: boolean;
  /** Limits on a number, or on the length of anything else. */
  readonly min?: number;
  readonly max?: number;
  readonly items?: Shape | number;
  /** No two items may be the same in these fields, or, if there are none, as a whole. */
  readonly uniqueBy?: readonly string[];
  readonly fields?: Readonly<Record<string, Shape | number>>;
  /** For the keys that `fields` does not name. Without it, such keys are unknown. */
  readonly values?: Shape | number;
  readonly required?: readonly string[];
  /** Groups of fields of which at most one may be set. */
  readonly exclusive?: readonly (readonly string[])[];
  /** Groups of fields of which at least one must be set. */
  readonly alternatives?: readonly (readonly string[])[];
}

export interface Outline {
  /** By `apiVersion` and `kind`, with a space between them. */
  readonly kinds: Readonly<Record<string, Shape | number>>;
  readonly shapes?: readonly Shape[];
}

export interface Mismatch {
  readonly field: Field;
  /** `choice` is a value outside an enum, which a later release may add. */
  readonly problem: "unknown" | "missing" | "choice" | "invalid";
  /** Completes a sentence that starts with the field's name: "must be a list". It never holds the value. */
  readonly complaint: string;
  /** What to do, as an instruction of a few words that calls the field "it". */
  readonly remedy?: string;
  /** The edit that does it, when there is no doubt about what was meant. */
  readonly repair?: Edit;
  /** An unknown field that is not a known one in the wrong place, and without which its map still says something. */
  readonly removable?: boolean;
}

const TYPE_NAMES = {
  object: "a map",
  array: "a list",
  string: "a string",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  "int-or-string": "a whole number or a string",
};
const BASE64 = /^[A-Za-z0-9+/\r\n]*={0,2}[\r\n]*$/;
/** A placeholder, or a directive of Kustomize's such as `$patch`. */
const NOT_A_KEY_YET = /[${\uFDD0-\uFDEF]/;
const FIELD_NAME = /^[A-Za-z][\w-]*$/;

/** What the CRD would refuse in `root`, apart from the fields for which `skips` is true. Placeholders are taken to be right. */
export function findMismatches(
  root: Field,
  kind: string,
  outline: Outline,
  skips: (field: Field) => boolean,
): Mismatch[] {
  const found: Mismatch[] = [];
  const resolve = (shape: Shape | number | undefined) => (typeof shape === "number" ? outline.shapes?.[shape] : shape);
  const fieldOf = (shape: Shape | undefined, key: string) =>
    shape?.fields && Object.hasOwn(shape.fields, key) ? resolve(shape.fields[key]) : undefined;

  function visit(field: Field, shape: Shape | undefined, outer?: Shape): void {
    if (!shape?.type || field.state === "absent" || field.opaque) return;
    const mismatch = typeMismatch(field, shape.type) ?? valueMismatch(field, shape, skips);
    if (mismatch) found.push(mismatch);
    for (const item of shape.type === "array" ? field.items().filter((each) => !skips(each)) : []) {
      // The server drops a field that is null, but refuses such an item.
      if (item.state === "absent" && resolve(shape.items)?.type)
        found.push({ field: item, problem: "invalid", complaint: "is empty", remedy: "fill it in, or remove it" });
      visit(item, resolve(shape.items), outer);
    }
    if (shape.uniqueBy) found.push(...repeatedItems(field, shape.uniqueBy));
    if (shape.type !== "object" || !field.isMap) return;

    for (const entry of field.entries()) {
      const key = String(entry.key);
      if (skips(entry) || NOT_A_KEY_YET.test(key)) continue;
      const own = fieldOf(shape, key) ?? resolve(shape.values);
      if (own) visit(entry, own, shape);
      else found.push(unknownField(entry, shape, outer));
    }
    found.push(...groupMismatches(field, shape, skips));
  }

  function unknownField(field: Field, shape: Shape, outer: Shape | undefined): Mismatch {
    const key = String(field.key);
    const mismatch = { field, problem: "unknown", complaint: "is not a known field" } as const;
    const names = Object.keys(shape.fields ?? {});
    const twin = names.find((name) => simplify(name) === simplify(key));
    if (twin && !field.parent?.at(twin).exists) {
      return { ...mismatch, remedy: `rename it to ${twin}`, repair: field.rename(twin) };
    }
    const similar = names.find(
      (name) => !field.parent?.at(name).exists && isOneSlipApart(simplify(name), simplify(key)),
    );
    if (similar) return { ...mismatch, remedy: `rename it to ${similar}`, repair: field.rename(similar) };

    const inner = names.find((name) => {
      const child = fieldOf(shape, name);
      return fieldOf(resolve(child?.items) ?? child, key);
    });
    if (inner) return { ...mismatch, remedy: `move it under ${inner}, or remove it` };
    if (fieldOf(outer, key)) return { ...mismatch, remedy: "move it up one level, or remove it" };
    return {
      ...mismatch,
      remedy: "remove it",
      removable: FIELD_NAME.test(key) && field.parent?.entries().length !== 1,
    };
  }

  visit(root, resolve(outline.kinds[kind]));
  return found;
}

function typeMismatch(field: Field, type: keyof typeof TYPE_NAMES): Mismatch | undefined {
  const { value, text = "" } = field;
  const fits = {
    object: field.isMap,
    array: field.isList,
    string: typeof value === "string",
    integer: Number.isInteger(value),
    number: typeof value === "number",
    boolean: typeof value === "boolean",
    "int-or-string": typeof value === "string" || Number.isInteger(value),
  };
  if (fits[type]) return undefined;
  const mismatch = { field, problem: "invalid", complaint: `must be ${TYPE_NAMES[type]}` } as const;
  if (field.isMap || field.isList) return mismatch;
  if (type === "string" || type === "int-or-string")
    return { ...mismatch, remedy: "put it in quotes", repair: field.set(text) };
  const spelling = type === "boolean" ? /^(true|false)$/ : /^(0|-?[1-9]\d{0,14})$/;
  if (type === "object" || type === "array" || !spelling.test(text)) return mismatch;
  return { ...mismatch, remedy: "write it without quotes", repair: field.setUnquoted(text) };
}

function valueMismatch(field: Field, shape: Shape, skips: (field: Field) => boolean): Mismatch | undefined {
  const { string, number, value } = field;
  const invalid = (complaint: string) => ({ field, problem: "invalid", complaint }) as const;
  if (shape.enum && !shape.enum.includes(value as string)) {
    const choices = shape.enum.filter((choice) => choice !== "");
    const twin = choices.find((choice) => String(choice).toLowerCase() === string?.toLowerCase());
    const complaint = choices.length > 8 ? "is not one of the known values" : `must be ${either(choices)}`;
    if (twin === undefined) return { field, problem: "choice", complaint };
    return { field, problem: "choice", complaint, remedy: `set it to ${twin}`, repair: field.set(twin) };
  }
  if (string !== undefined && shape.base64 && !BASE64.test(string)) return invalid("must be in base64");
  if (string !== undefined && shape.pattern && !new RegExp(shape.pattern).test(string)) {
    return invalid(shape.pattern.length > 80 ? "does not have the required form" : `must match ${shape.pattern}`);
  }
  const { min = -Infinity, max = Infinity } = shape;
  if ((shape.min === undefined && shape.max === undefined) || field.fragments().length > 0) return undefined;
  if (shape.type === "int-or-string" && number === undefined) return undefined;
  const members = [...field.items(), ...field.entries().filter((entry) => entry.state !== "absent")];
  if (members.some((member) => member.conditional || skips(member) || (field.isMap && mayBeNull(member))))
    return undefined;
  const size = number ?? (string === undefined ? members.length : [...string].length);
  if (size >= min && size <= max) return undefined;
  const limit = size < min ? `at least ${min}` : `at most ${max}`;
  if (number !== undefined) return invalid(`must be ${limit}`);
  if (size === 0) return invalid("must not be empty");
  if (field.isMap && size > max && max === 1)
    return invalid(`takes only one of ${either(members.map(({ key }) => key))}`);
  const unit = string === undefined ? (field.isList ? "item" : "field") : "character";
  return invalid(`must have ${limit} ${unit}${limit.endsWith(" 1") ? "" : "s"}`);
}

function* groupMismatches(map: Field, shape: Shape, skips: (field: Field) => boolean): Generator<Mismatch> {
  const isMissing = (key: string) => map.at(key).state === "absent" && !skips(map.at(key));
  for (const key of shape.required?.filter(isMissing) ?? []) {
    yield { field: map.at(key), problem: "missing", complaint: "is required", remedy: "add it" };
  }
  for (const keys of shape.alternatives ?? []) {
    if (keys.every(isMissing)) yield { field: map, problem: "missing", complaint: `must have ${either(keys)}` };
  }
  for (const keys of shape.exclusive ?? []) {
    const isSet = (field: Field) =>
      field.exists && field.state !== "absent" && !field.conditional && !mayBeNull(field) && !skips(field);
    const [first, second] = keys.map((key) => map.at(key)).filter(isSet);
    if (!first || !second) continue;
    yield {
      field: second,
      problem: "invalid",
      complaint: `cannot be set beside ${first.key}`,
      remedy: "keep one of them",
    };
  }
}

function* repeatedItems(list: Field, keys: readonly string[]): Generator<Mismatch> {
  const seen = new Set<string>();
  for (const item of list.items()) {
    const parts = keys.length > 0 ? keys.map((key) => item.at(key)) : [item];
    if (item.conditional || parts.some(({ state }) => state !== "known")) continue;
    const identity = JSON.stringify(parts.map(({ value }) => value));
    const complaint =
      keys.length > 0 ? `has the same ${keys.join(" and ")} as an earlier item` : "repeats an earlier item";
    if (seen.has(identity)) yield { field: item, problem: "invalid", complaint };
    seen.add(identity);
  }
}

/** A placeholder without quotes may give nothing, and the server drops a field that is null. */
function mayBeNull(field: Field): boolean {
  return field.opaque && !field.quoted && /^[${]/.test(field.text ?? "");
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, "");
}

/** One letter is added, left out or replaced, in a name so long that this is no accident. */
function isOneSlipApart(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 6 && Math.abs(a.length - b.length) <= 1 && editDistance(a, b) === 1;
}

function either(choices: readonly unknown[]): string {
  return choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}` : String(choices[0]);
}
