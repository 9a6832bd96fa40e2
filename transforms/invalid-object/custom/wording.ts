// A fault in words. No message holds a value of the object: any of them may be a secret.

import { editDistance } from "../../../src/plugin/edit-distance.ts";
import type { Edit, Field, Value } from "../../../src/plugin/index.ts";
import { labelOf } from "../../shared/paths.ts";
import { isValueMap } from "../../shared/values.ts";
import { inWords, TYPE_NAMES } from "../../shared/words.ts";
import { FORMATS } from "./formats.ts";
import type { Fault } from "./judge.ts";
import { itemsOf, type JsonSchema, propertyOf } from "./schema.ts";

export interface Wording {
  readonly message: string;
  readonly notes?: readonly string[];
  readonly edit?: () => Edit;
}

const TYPES: Readonly<Record<string, string>> = {
  ...TYPE_NAMES,
  "integer,string": "a whole number or a string",
};
const BOUNDS: Readonly<Record<string, string>> = {
  minimum: "at least",
  maximum: "at most",
  exclusiveMinimum: "greater than",
  exclusiveMaximum: "less than",
  multipleOf: "a multiple of",
};
const UNITS: Readonly<Record<string, string>> = { Length: "character", Items: "item", Properties: "field" };
const LONGEST_QUOTE = 160;
const MOST_CHOICES = 12;

/** `field` is at the fault's path in an object of this kind. */
export function wordingOf(fault: Fault, field: Field, kind: string): Wording {
  const name = fault.path.length === 0 ? `This ${kind}` : labelOf(field);
  switch (fault.kind) {
    case "required": {
      const holder = fault.path.length > 1 ? ` in ${labelOf(field.parent as Field)}` : "";
      return {
        message: `The ${kind} CRD requires ${field.key}${holder}. ${field.exists ? "Give it a value" : "Add it"}.`,
      };
    }
    case "duplicate": {
      const same = fault.keys.length > 0 ? `has the same ${inWords(fault.keys, "and")} as` : "is the same as";
      const first = labelOf((field.parent as Field).at(fault.first));
      return {
        message: `${name} ${same} ${first}, which the ${kind} CRD does not allow. Change or remove one of them.`,
      };
    }
    case "rule": {
      const { rule, message } = fault.rule;
      if (fault.missing === undefined)
        return { message: `${name} breaks a rule of the ${kind} CRD: ${sentence(message || rule)}` };
      return {
        message: `A rule of the ${kind} CRD reads ${fault.missing}, and fails because it is not set in ${name.replace(/^This/, "this")}. Add it.`,
        notes: [`The rule is: ${sentence(message || rule)}`],
      };
    }
    case "pruned":
      return unknownField(field, fault.schema, fault.outer, kind);
    default: {
      const { demand, remedy, edit } = demandOf(fault.error, field);
      return {
        message: `${name} must ${demand}, as the ${kind} CRD says.${remedy ? ` ${remedy}.` : ""}`,
        ...(edit && { edit }),
      };
    }
  }
}

/** Text from a CRD, on one line and with a full stop. */
export function sentence(text: unknown): string {
  return clipped(String(text).trim().replace(/\s+/g, " ")).replace(/(?<![.!?…])$/, ".");
}

const clipped = (text: string) => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);

interface Demand {
  /** Completes "must". */
  readonly demand: string;
  readonly remedy?: string;
  readonly edit?: () => Edit;
}

function demandOf(
  { keyword, schema, data }: { keyword: string; schema?: unknown; data?: unknown },
  field: Field,
): Demand {
  const [, end, counted = ""] = /^(min|max)(Length|Items|Properties)$/.exec(keyword) ?? [];
  if (end === "min" && schema === 1) return { demand: "not be empty" };
  if (end)
    return {
      demand: `have at ${end === "min" ? "least" : "most"} ${schema} ${UNITS[counted]}${schema === 1 ? "" : "s"}`,
    };
  if (BOUNDS[keyword]) return { demand: `be ${BOUNDS[keyword]} ${schema}` };
  if (keyword === "type") return { demand: `be ${TYPES[String(schema)]}`, ...retyped(String(schema), field) };
  if (keyword === "format") return { demand: `be ${FORMATS.get(String(schema))?.words}` };
  if (keyword === "pattern") return { demand: `match the pattern ${clipped(String(schema))}` };
  if (keyword === "enum") return choiceOf(schema as Value[], data, field);
  return { demand: combinationOf(keyword, schema) };
}

function retyped(type: string, field: Field): Omit<Demand, "demand"> {
  const { text, value } = field;
  if (value === null) return { remedy: "Give it a value, or remove it" };
  if (text === undefined) return type === "array" && field.isMap ? { remedy: "Start each item with a dash" } : {};
  if (type.endsWith("string")) return { remedy: "Put it in quotes", edit: () => field.set(text) };
  const spelling = {
    boolean: /^(?:true|false)$/,
    integer: /^(?:0|-?[1-9]\d{0,14})$/,
    number: /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/,
  }[type];
  return spelling?.test(text) ? { remedy: "Write it without quotes", edit: () => field.setUnquoted(text) } : {};
}

function choiceOf(choices: readonly Value[], data: unknown, field: Field): Demand {
  const shown = choices.map((choice) =>
    typeof choice === "string" && choice !== "" ? choice : JSON.stringify(choice),
  );
  const more = shown.length - MOST_CHOICES;
  const demand = `be ${inWords(more > 1 ? [...shown.slice(0, MOST_CHOICES), `one of ${more} others`] : shown, "or")}`;
  const [twin, other] = choices.filter(
    (choice) => typeof choice === "string" && choice.toLowerCase() === String(data).toLowerCase(),
  );
  if (twin === undefined || other !== undefined || field.substituted) return { demand };
  return { demand, remedy: `Write it as ${twin}`, edit: () => field.set(twin) };
}

/** Most combinations choose between fields, or between formats. */
function combinationOf(keyword: string, schema: unknown): string {
  const alternatives = [schema].flat() as JsonSchema[];
  const asks = alternatives.map(({ required, properties = {}, format, ...others }) => {
    const isPlain =
      Object.keys(others).length === 0 && Object.values(properties).every((each) => Object.keys(each).length === 1);
    return isPlain && Array.isArray(required) && !format ? required.join(" with ") : undefined;
  });
  const fields = asks.filter((each) => each !== undefined);
  if (keyword === "not")
    return fields.length > 0 ? `not have ${fields[0]}` : "not take the form that is ruled out for it";
  // A generator writes "at most one" as one alternative for each field, and another for none of them.
  const allowsNone = fields.length === asks.length - 1 && alternatives.some((each) => each.not);
  const count = keyword === "anyOf" ? "at least" : allowsNone ? "at most" : "exactly";
  if (fields.length > 0 && (allowsNone || fields.length === asks.length))
    return `have ${count} one of ${inWords(fields, "and")}`;
  const formats = alternatives.map(({ format }) => FORMATS.get(String(format))?.words);
  return formats.every(Boolean)
    ? `be ${inWords(formats, "or")}`
    : `fit ${count} one of the ${alternatives.length} forms that it can take`;
}

function unknownField(field: Field, schema: JsonSchema, outer: JsonSchema | undefined, kind: string): Wording {
  const key = String(field.key);
  const map = field.parent as Field;
  const cause = `The ${kind} CRD has no field ${key} here, so kubectl refuses the object and other clients lose the field.`;
  const names = Object.keys(schema.properties ?? {});
  const simple = (name: string) => name.toLowerCase().replace(/[-_]/g, "");
  const allowed = key.length <= 4 ? 1 : 2;
  const [nearest] = names
    .filter((name) => Math.abs(simple(name).length - simple(key).length) <= allowed && !map.at(name).exists)
    .map((name) => ({ name, edits: editDistance(simple(key), simple(name)) }))
    .filter(({ name, edits }) => edits === 0 || (edits <= allowed && fits(field.value, propertyOf(schema, name))))
    .sort((a, b) => a.edits - b.edits);
  const inner = names.filter((name) => {
    const own = propertyOf(schema, name) as JsonSchema;
    return name !== "status" && propertyOf(own.items ? itemsOf(own) : own, key);
  });
  const places = [
    ...(outer && propertyOf(outer, key) ? ["one level up"] : []),
    ...inner.slice(0, 3).map((name) => `under ${name}`),
  ];
  if (nearest && (nearest.edits === 0 || places.length === 0)) {
    return { message: `${cause} Did you mean ${nearest.name}?`, edit: () => field.rename(nearest.name) };
  }
  return {
    message: `${cause} ${places.length > 0 ? `Move it ${inWords(places, "or")}` : "Remove it, or upgrade the CRD"}.`,
  };
}

function fits(value: Value | undefined, schema: JsonSchema | undefined): boolean {
  return Array.isArray(value) === (schema?.type === "array") && isValueMap(value) === (schema?.type === "object");
}
