// A stored value as a CEL rule sees it.
import type { Value } from "../../../src/plugin/index.ts";
import { formatName, isGoDuration } from "./formats.ts";
import {
  FREE,
  isMap,
  isUnknown,
  itemsOf,
  type JsonSchema,
  propertyOf,
  UNKNOWN,
  Undecided,
  valuesOf,
} from "./schema.ts";

/** A value of one of the types that Kubernetes adds to CEL. Rules reach its parts through functions alone. */
export class Wrapped<Parts = unknown> {
  constructor(
    readonly type: "quantity" | "ip" | "cidr",
    readonly parts: Parts,
  ) {}
}

const KEYWORDS =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const ESCAPES: Readonly<Record<string, string>> = { __: "underscores", ".": "dot", "-": "dash", "/": "slash" };
const NANOSECONDS: Readonly<Record<string, number>> = { ns: 1, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 };

/** Lists of the types `set` and `map`. */
export const unordered = new WeakSet<object>();

/** A map's fields are converted when they are read, so a rule is undecided only if it reads what is unknown. */
export function celValue(value: Value, schema: JsonSchema, isRoot = false): unknown {
  if (typeof value === "string") return fromString(value, schema);
  if (typeof value === "number") {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new Undecided();
    return schema.type === "number" || !Number.isInteger(value) ? value : BigInt(value);
  }
  if (Array.isArray(value)) {
    const list = value.map((item) => celValue(item, itemsOf(schema)));
    if (/^(?:set|map)$/.test(String(schema["x-kubernetes-list-type"]))) unordered.add(list);
    return list;
  }
  if (!isMap(value)) return value;
  if (Object.hasOwn(value, UNKNOWN)) throw new Undecided();

  const values = valuesOf(schema);
  const map = Object.create(null);
  for (const [key, written] of Object.entries(value)) {
    if (written === null && !values) continue;
    // A map's size and keys depend on which of its values turn out to be null.
    if (values && isUnknown(written)) throw new Undecided();
    // The server makes up the name of an object that has only a `generateName`.
    const field = isRoot && key === "metadata" && isMap(written) ? { name: UNKNOWN, ...written } : written;
    let converted: unknown;
    const get = () => (converted ??= celValue(field, propertyOf(schema, key) ?? values ?? FREE));
    for (const name of values ? [key] : namesOf(key))
      Object.defineProperty(map, name, { get, enumerable: true, configurable: true });
  }
  return map;
}

function namesOf(key: string): string[] {
  return KEYWORDS.test(key) ? [key, `__${key}__`] : [key.replace(/__|[./-]/g, (mark) => `__${ESCAPES[mark]}__`)];
}

function fromString(text: string, { format, type }: JsonSchema): unknown {
  if (isUnknown(text) || format === "byte") throw new Undecided();
  if (type !== "string") return text;
  if (format === "duration") return durationOf(text);
  return format === "date" || formatName(format) === "datetime" ? timestampOf(text) : text;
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
