import type { Context, Edit, Field, Schema } from "../../src/plugin/index.ts";
import { labelOf } from "../shared/paths.ts";
import { isFileMode } from "../shared/schema-walk.ts";
import { TYPE_NAMES } from "../shared/words.ts";

const WHOLE = /^(?:0|-?[1-9]\d{0,14})$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)$/;

const WANTED: Readonly<Record<Schema["type"], string>> = {
  ...TYPE_NAMES,
  "int-or-string": "a number or a percentage",
  quantity: "a quantity",
  any: "any value",
};

export function checkType(field: Field, schema: Schema, { report }: Context): void {
  if (field.state !== "known" || isShapedLater(field)) return;
  const { type, format } = schema;
  const mixUp = knownMixUp(field, schema);
  if (mixUp) {
    report(field, mixUp.message, { check: "type", unsafe: mixUp.edits });
    return;
  }
  const cause = `${labelOf(field)} is ${found(field)}, but must be ${wanted(field, type)}.`;
  const edit = format === "date-time" ? undefined : retyped(field, type);
  if (!edit) report(field, `${cause} ${remedy(field, type)}`, { check: "type" });
  // Digits in quotes can pass for base64, and would then be decoded to bytes that nobody meant.
  else if (format === "byte") report(field, `${cause} Encode it in base64, and quote the result.`, { check: "type" });
  else
    report(field, `${cause} ${type === "string" ? "Quote it." : "Remove the quotes."}`, {
      check: "type",
      safe: [edit],
    });
}

function wanted({ key }: Field, type: Schema["type"]): string {
  return type === "int-or-string" && /port$/i.test(String(key)) ? "a number or a port's name" : WANTED[type];
}

/** A shape that is right in a similar place. */
function knownMixUp(field: Field, { name }: Schema): { message: string; edits: Edit[] | undefined } | undefined {
  const { parent, string } = field;
  if (name === "LocalObjectReference" && string)
    return {
      message: `${labelOf(field)} is a bare name, but must be a map. Put "name: " before it.`,
      edits: [field.set({ name: string })],
    };
  if (field.key !== "matchLabels" || !field.isMap || !/^(?:nodeS|s)elector$/.test(String(parent?.key)))
    return undefined;
  const moves = field.entries().map((label) => [label, (parent as Field).at(label.key as string)] as const);
  return {
    message: `This ${parent?.key} is a plain map of labels, and has no matchLabels. Move the labels up one level.`,
    edits: moves.some(([, place]) => place.exists)
      ? undefined
      : [...moves.map(([label, place]) => label.moveTo(place)), field.remove()],
  };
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
  if (isFileMode(field.key) && /^0[0-7]{3}$/.test(string)) return octal(field, string);
  const isNumber = type === "number" ? /^-?\d+(?:\.\d+)?$/.test(string) : type.startsWith("int") && WHOLE.test(string);
  return isNumber ? field.set(Number(string)) : undefined;
}

function remedy(field: Field, type: Schema["type"]): string {
  if (type === "array") return 'Start each item with "- ".';
  if (type === "object") return field.isList ? 'Write its keys without "- ".' : "Write it as key: value lines.";
  if (type === "string" && (field.isList || field.isMap)) return "Quote it, or write it as a block after |.";
  return "Correct the value.";
}

export function checkWidth(field: Field, { type, format }: Schema, { report }: Context): void {
  if (format !== "int32" && type !== "int-or-string") return;
  report(field, `${labelOf(field)} does not fit in 32 bits. Use a smaller number.`, { check: "type" });
}

export function checkTime(field: Field, { report }: Context): void {
  if (field.string === undefined || TIME.test(field.string)) return;
  const message = `${labelOf(field)} is not a time. Write it like 2030-01-31T12:00:00Z, or remove it.`;
  report(field, message, { check: "type" });
}

export function checkMode(field: Field, { report }: Context): void {
  const { text = "" } = field;
  const check = "file-mode";
  const cause = `${labelOf(field)} is above 0777`;
  if (!/^[0-7]{3}$/.test(text)) report(field, `${cause}. Use permission bits alone, such as 0644.`, { check });
  else
    report(
      field,
      `${cause}, because a number without a leading 0 is decimal. Write 0${field.substituted ? "…" : text}, or its decimal value.`,
      {
        check,
        safe: [octal(field, `0${text}`)],
      },
    );
}

/** Decimal is the one spelling that JSON and every YAML reader agree on. */
function octal(field: Field, digits: string): Edit {
  return field.set(Number.parseInt(digits, 8), { comment: `${digits} in octal` });
}
