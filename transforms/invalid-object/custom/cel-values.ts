// A stored value as a CEL rule sees it.

import type { Value } from "../../../src/plugin/index.ts";
import { isValueMap, type ValueMap } from "../../shared/values.ts";
import { isGoDuration } from "./formats.ts";
import { FREE, itemsOf, type JsonSchema, propertyOf, UNKNOWN, Undecided, undecided, valuesOf } from "./schema.ts";

/** A value of one of the types that Kubernetes adds to CEL. Rules reach its parts through functions alone. */
export class Wrapped<Parts = unknown> {
  constructor(
    readonly type: "quantity" | "ip" | "cidr" | "url",
    readonly parts: Parts,
  ) {}
}

const KEYWORDS =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const ESCAPES: Readonly<Record<string, string>> = { __: "underscores", ".": "dot", "-": "dash", "/": "slash" };
const NANOSECONDS: Readonly<Record<string, number>> = { ns: 1, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 };

/** Lists of the types `set` and `map`. */
export const unordered = new WeakSet<object>();

/** In place of a value that only the server knows. */
const HIDDEN = Symbol();
/** The rules at each level of an object share the work. */
const converted = new WeakMap<object, unknown>();

export function celValue(value: Value, schema: JsonSchema): unknown {
  const result = convert(value, schema);
  return result === HIDDEN ? undecided() : result;
}

function convert(value: Value, schema: JsonSchema): unknown {
  if (typeof value === "string") return fromString(value, schema);
  if (typeof value === "number") {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return HIDDEN;
    return schema.type === "number" || !Number.isInteger(value) ? value : BigInt(value);
  }
  if (typeof value !== "object" || value === null) return value;
  let result = converted.get(value);
  if (!result) {
    result = isValueMap(value) ? fromMap(value, schema) : fromList(value, schema);
    converted.set(value, result);
  }
  return result;
}

function fromList(value: readonly Value[], schema: JsonSchema): unknown {
  const items = itemsOf(schema);
  const list = value.map((item) => convert(item, items));
  const type = schema["x-kubernetes-list-type"];
  if (type === "set" || type === "map") unordered.add(list);
  return list.includes(HIDDEN) ? HIDDEN : list;
}

/** A rule is undecided only if it reads a field that is unknown. */
function fromMap(value: ValueMap, schema: JsonSchema): unknown {
  if (Object.hasOwn(value, UNKNOWN) || Object.hasOwn(value, "__proto__")) return HIDDEN;
  const values = valuesOf(schema);
  const map: Record<string, unknown> = {};
  const hidden: string[] = [];
  for (const key of Object.keys(value)) {
    const written = value[key] as Value;
    // To a rule, an object does not have a field that is null.
    if (written === null && !values) continue;
    const field = convert(written, propertyOf(schema, key) ?? values ?? FREE);
    // A map's size and keys depend on which of its values turn out to be null.
    if (field === HIDDEN && values) return HIDDEN;
    for (const name of values ? [key] : namesOf(key)) {
      if (field === HIDDEN) hidden.push(name);
      else map[name] = field;
    }
  }
  // These come last, because the library reads the first field to learn a map's type.
  for (const name of hidden) Object.defineProperty(map, name, { get: undecided, enumerable: true });
  return map;
}

const names = new Map<string, readonly string[]>();

/** How a rule spells a field: `a__dash__b` for `a-b`. */
function namesOf(key: string): readonly string[] {
  if (!names.has(key))
    names.set(
      key,
      KEYWORDS.test(key) ? [key, `__${key}__`] : [key.replace(/__|[./-]/g, (mark) => `__${ESCAPES[mark]}__`)],
    );
  return names.get(key) as readonly string[];
}

function fromString(text: string, { format, type }: JsonSchema): unknown {
  if (text === UNKNOWN || format === "byte") return HIDDEN;
  if (type !== "string" || !format) return text;
  try {
    if (format === "duration") return durationOf(text);
    return format === "date" || format === "date-time" ? timestampOf(text) : text;
  } catch {
    return HIDDEN;
  }
}

export function durationOf(text: string): unknown {
  const parts = [...text.matchAll(/([\d.]+)(\D+)/g)];
  const total = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (NANOSECONDS[unit] ?? 1e3), 0);
  // The library compares durations as floating-point milliseconds.
  if (!isGoDuration(text) || text.startsWith("-") || total % 1e6 !== 0 || total >= 2 ** 63) throw new Undecided();
  const { Duration }: typeof import("@marcbachmann/cel-js/evaluator") = require("@marcbachmann/cel-js/evaluator");
  return new Duration(BigInt(Math.floor(total / 1e9)), total % 1e9);
}

export function timestampOf(text: string): Date {
  const date = new Date(text);
  const isPlain = /^\d{4}-\d\d-\d\d(?:T[\d:]{8}(?:\.\d{1,3})?(?:Z|[+-][\d:]{5}))?$/.test(text);
  if (!isPlain || Number.isNaN(date.getTime())) throw new Undecided();
  return date;
}

/** An operand, unless the server has its own way to compare or add it: it ignores the order of a set, for one. */
export function comparable(value: unknown): unknown {
  if (typeof value === "string" && /[\uD800-\uDFFF]/.test(value)) throw new Undecided();
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Wrapped || (unordered.has(value) && (value as unknown[]).length > 0)) throw new Undecided();
  for (const member of Object.values(value)) comparable(member);
  return value;
}
