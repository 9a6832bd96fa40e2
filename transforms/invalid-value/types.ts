import type { Context, Edit, Field, Schema, Value } from "../../src/plugin/index.ts";
import { labelOf } from "../shared/paths.ts";

const DIGITS = /^-?\d+$/;
const WHOLE = /^(?:0|-?[1-9]\d{0,14})$/;
const MODE_KEYS: readonly unknown[] = ["mode", "defaultMode"];
const HIGHEST_MODE = 0o777;

const WANTED: Readonly<Record<Schema["type"], string>> = {
  object: "a map",
  array: "a list",
  string: "a string",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  "int-or-string": "a number, or else a name or a percentage",
  quantity: "a quantity",
  any: "any value",
};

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
    default:
      return typeof value === type;
  }
}

export function checkType(field: Field, { type }: Schema, { report }: Context): void {
  if (field.state !== "known" || isShapedLater(field)) return;
  const cause = `${labelOf(field)} is ${found(field)} where the cluster takes ${WANTED[type]}`;
  const edit = retyped(field, type);
  if (edit)
    report(field, `${cause}: ${type === "string" ? "quote it" : "drop the quotes"}`, {
      severity: "error",
      safe: [edit],
    });
  else report(field, `${cause}: ${remedy(field, type)}`, { severity: "error" });
}

/** A template action or a patch's directive stands where the entries will be. */
function isShapedLater(field: Field): boolean {
  if (field.fragments().length > 0) return true;
  return field.entries().some(({ key }) => /^[${]/.test(String(key)));
}

function found({ isList, isMap, value }: Field): string {
  if (isList || isMap) return isList ? "a list" : "a map";
  return `a ${typeof value}`;
}

function retyped(field: Field, type: Schema["type"]): Edit | undefined {
  const { text, string } = field;
  if (text === undefined) return undefined;
  if (type === "string") return field.set(text);
  if (string === undefined) return undefined;
  if (type === "boolean")
    return /^(?:true|false)$/i.test(string) ? field.set(string.toLowerCase() === "true") : undefined;
  if (MODE_KEYS.includes(field.key) && /^0[0-7]{3}$/.test(string)) return octal(field, string);
  const isNumber = type === "number" ? /^-?\d+(?:\.\d+)?$/.test(string) : type.startsWith("int") && WHOLE.test(string);
  return isNumber ? field.set(Number(string)) : undefined;
}

function remedy(field: Field, type: Schema["type"]): string {
  if (type === "array") return 'start each item with "- "';
  if (type === "object" && field.isList) return 'write its keys without "- "';
  if (type === "string") return "quote it, or write it as a block after |";
  return "write it as that";
}

export function checkChoice(field: Field, choices: readonly string[], { report, cluster }: Context): void {
  const written = field.string?.trim().toLowerCase();
  if (written === undefined) return;
  const meant = choices.find((choice) => choice.toLowerCase() === written);
  const all = choices.filter(Boolean).join(", ");
  if (meant === undefined) {
    report(field, `${labelOf(field)} has a value that ${cluster.release} does not know: use one of ${all}`);
    return;
  }
  const remedy = field.substituted ? `use one of ${all}` : `write ${meant}`;
  report(field, `the value of ${labelOf(field)} must match letter for letter: ${remedy}`, {
    severity: "error",
    safe: [field.set(meant)],
  });
}

export function isBadMode(value: Value, key: string | number): boolean {
  return typeof value === "number" && value > HIGHEST_MODE && MODE_KEYS.includes(key);
}

export function checkMode(field: Field, { report }: Context): void {
  const { text = "" } = field;
  const cause = `${labelOf(field)} is above 0777`;
  if (!/^[0-7]{3}$/.test(text))
    report(field, `${cause}: use permission bits alone, such as 0644`, { severity: "error" });
  else
    report(field, `${cause}, as digits without a leading 0 are decimal: give the octal value`, {
      severity: "error",
      safe: [octal(field, `0${text}`)],
    });
}

/** Decimal is the one spelling that JSON and every YAML reader agree on. */
function octal(field: Field, digits: string): Edit {
  return field.set(Number.parseInt(digits, 8), { comment: `${digits} in octal` });
}
