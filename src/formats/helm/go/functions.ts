// The functions of Go, Sprig and Helm that have one result for the same operands. Any other gives an unknown value.
import { parseVersion, semverCompare } from "../semver.ts";
import { fromYaml, toJson, toYaml } from "./data.ts";
import { type Functions, integer, list, STRING_FUNCTIONS, string, TEXT_FUNCTIONS } from "./strings.ts";
import { Dict, deepCopy, format, type GoValue, giveUp, isString, isTrue, Text, Unknown } from "./values.ts";

const MAX_ITEMS = 10_000;

/** A missing map counts as an empty one. */
function dict(value: GoValue | undefined): Dict {
  const unknown = value instanceof Dict ? value.forgotten : value;
  if (unknown instanceof Unknown) giveUp(unknown.cause);
  return value instanceof Dict ? value : value === null ? new Dict() : giveUp("a value that is not a map");
}

function kindOf(value: GoValue | undefined): string {
  if (value instanceof Unknown) giveUp(value.cause);
  if (isString(value)) return "string";
  if (value instanceof Dict || Array.isArray(value)) return value instanceof Dict ? "map" : "slice";
  return { boolean: "bool", number: "float64", bigint: "int" }[typeof value as string] ?? "invalid";
}

function typeOf(value: GoValue): string {
  const kind = kindOf(value);
  return { map: "map[string]interface {}", slice: "[]interface {}", invalid: "<nil>" }[kind] ?? kind;
}

/** Both `int` and `int64` are a bigint here. */
function isNamed(name: GoValue, own: string): boolean {
  return own === "int" && /^int/.test(string(name)) ? giveUp("the size of an integer") : string(name) === own;
}

function same(a: GoValue | undefined, b: GoValue | undefined): boolean {
  return kindOf(a) === kindOf(b) && toJson(a ?? null) === toJson(b ?? null);
}

function order(a: GoValue, b: GoValue): number {
  if (kindOf(a) !== kindOf(b)) giveUp("a comparison of two types");
  const [left, right] = isString(a) ? [format(a), format(b)] : [Number(a), Number(b)];
  return left < right ? -1 : Number(left > right);
}

function float(value: GoValue): number {
  return Number(typeof value === "boolean" ? value : format(value)) || 0;
}

function nonZero(value: GoValue): bigint {
  return integer(value) || giveUp("a division by zero");
}

function steps(start: bigint, stop: bigint, step: bigint): bigint[] {
  const length = step === 0n ? 0 : Math.ceil(Number(stop - start) / Number(step));
  return length > MAX_ITEMS ? giveUp("a very long list") : Array.from({ length }, (_, at) => start + BigInt(at) * step);
}

function only(source: GoValue, keeps: (key: string) => boolean): Dict {
  const from = dict(source);
  return [...from.keys()].filter(keeps).reduce((kept, key) => kept.take(from, key), new Dict());
}

function merge(target: Dict, source: Dict, overwrites: boolean): Dict {
  for (const [key, value] of source) {
    const own = target.get(key);
    if (own instanceof Dict && value instanceof Dict) merge(own, value, overwrites);
    else if (overwrites || !isTrue(own)) target.take(source, key);
  }
  return target;
}

function index(collection: GoValue, key: GoValue): GoValue {
  if (Array.isArray(collection)) {
    const item = collection[Number(integer(key))];
    return item === undefined ? giveUp("an index past the end of a list") : item;
  }
  return dict(collection).get(string(key)) ?? null;
}

const OTHER_FUNCTIONS: Functions = {
  not: (value) => !isTrue(value),
  empty: (value) => !isTrue(value),
  all: (...values) => values.every(isTrue),
  any: (...values) => values.some(isTrue),
  eq: (first, ...others) => others.some((other) => same(first, other)),
  ne: (a, b) => !same(a, b),
  deepEqual: same,
  lt: (a, b) => order(a, b) < 0,
  le: (a, b) => order(a, b) <= 0,
  gt: (a, b) => order(a, b) > 0,
  ge: (a, b) => order(a, b) >= 0,
  kindOf,
  typeOf,
  kindIs: (name, value) => isNamed(name, kindOf(value)),
  typeIs: (name, value) => isNamed(name, typeOf(value)),
  typeIsLike: (name, value) => isNamed(name, typeOf(value)),

  int: integer,
  int64: integer,
  atoi: (text) => (/^[-+]?\d+$/.test(string(text)) ? integer(text) : 0n),
  float64: float,
  add1: (value) => integer(value) + 1n,
  add: (...values) => values.map(integer).reduce((a, b) => a + b, 0n),
  mul: (...values) => values.map(integer).reduce((a, b) => a * b, 1n),
  sub: (a, b) => integer(a) - integer(b),
  div: (a, b) => integer(a) / nonZero(b),
  mod: (a, b) => integer(a) % nonZero(b),
  max: (first, ...values) => integer(Math.max(...[first, ...values].map(integer).map(Number))),
  min: (first, ...values) => integer(Math.min(...[first, ...values].map(integer).map(Number))),
  floor: (value) => Math.floor(float(value)),
  ceil: (value) => Math.ceil(float(value)),
  until: (count) => steps(0n, integer(count), integer(count) < 0 ? -1n : 1n),
  untilStep: (start, stop, step) => steps(integer(start), integer(stop), integer(step)),

  len: (value) =>
    BigInt(isString(value) ? string(value).length : Array.isArray(value) ? value.length : dict(value).size),
  has: (item, items) => items !== null && list(items).some((each) => same(each, item)),
  uniq: (items) => [...new Map(list(items).map((item) => [kindOf(item) + toJson(item), item])).values()],
  without: (items, ...unwanted) => list(items).filter((item) => !unwanted.some((each) => same(each, item))),
  compact: (items) => list(items).filter(isTrue),
  sortAlpha: (items) => list(items).map(format).sort(),
  toStrings: (items) => list(items).map(format),
  hasKey: (map, key) => dict(map).has(string(key)),
  keys: (...maps) => maps.flatMap((map) => dict(map).sortedKeys()),

  toJson: (value) => toJson(value),
  toRawJson: (value) => toJson(value),
  toPrettyJson: (value) => toJson(value, 2),
  fromYaml: (text) => fromYaml(text, new Dict()),
  fromJson: (text) => fromYaml(text, new Dict()),
  fromYamlArray: (text) => fromYaml(text, []),
  fromJsonArray: (text) => fromYaml(text, []),
  semverCompare: (constraint, version) =>
    semverCompare(string(constraint), string(version)) ?? giveUp("a semverCompare that Helm refuses"),
  semver(text) {
    const { numbers, prerelease } = parseVersion(string(text)) ?? giveUp("a version that Helm refuses");
    const parts = ["Major", "Minor", "Patch"].map((name, at): [string, GoValue] => [name, BigInt(numbers[at] ?? 0)]);
    return new Dict([...parts, ["Prerelease", prerelease]]);
  },
};

/** These hand their operands on, or parts of them, without looking at what the strings among them say. */
const CARRYING_FUNCTIONS: Functions = {
  default: (fallback, value) => (isTrue(value) ? (value as GoValue) : fallback),
  // The user is told to supply a missing one.
  required: (_, value) => (value === null || (isString(value) && !isTrue(value)) ? giveUp("a required value") : value),
  coalesce: (...values) => values.find(isTrue) ?? null,
  index: (collection, ...keys) => keys.reduce(index, collection),
  get: (map, key) => (dict(map).has(string(key)) ? index(map, key) : ""),
  dig: (...operands) =>
    operands
      .slice(0, -2)
      .reduce<GoValue | undefined>(
        (map, key) => (map === undefined ? map : dict(map).get(string(key))),
        operands.at(-1),
      ) ?? (operands.at(-2) as GoValue),
  pluck: (key, ...maps) => maps.filter((map) => dict(map).has(string(key))).map((map) => index(map, key)),
  values: (map) => [...dict(map).values()],
  pick: (map, ...keys) => only(map, (key) => keys.some((each) => string(each) === key)),
  omit: (map, ...keys) => only(map, (key) => keys.every((each) => string(each) !== key)),
  first: (items) => list(items)[0] ?? null,
  last: (items) => list(items).at(-1) ?? null,
  rest: (items) => list(items).slice(1),
  initial: (items) => list(items).slice(0, -1),
  reverse: (items) => list(items).toReversed(),
  slice: (items, ...bounds) => list(items).slice(...bounds.map((bound) => Number(integer(bound)))),
  append: (items, item) => [...list(items), item],
  prepend: (items, item) => [item, ...list(items)],
  concat: (...lists) => lists.flatMap(list),
  deepCopy,
  toYaml,
  toYamlPretty: toYaml,
  ...TEXT_FUNCTIONS,
};

/** These change the map that they are given first. */
const CHANGING_FUNCTIONS: Functions = {
  set(map, key, value) {
    dict(map).sites.delete(string(key));
    return dict(map).set(string(key), value);
  },
  unset(map, key) {
    dict(map).delete(string(key));
    return map;
  },
  merge: (map, ...sources) => sources.map(dict).reduce((all, each) => merge(all, each, false), dict(map)),
  mergeOverwrite: (map, ...sources) => sources.map(dict).reduce((all, each) => merge(all, each, true), dict(map)),
};

/** These only hold their operands, which may therefore be unknown. */
const COLLECTING_FUNCTIONS: Functions = {
  list: (...items) => items,
  tuple: (...items) => items,
  dict: (...operands) =>
    new Dict(
      operands.flatMap((key, at) =>
        at % 2 ? [] : [[format(key), at + 1 < operands.length ? (operands[at + 1] as GoValue) : ""] as const],
      ),
    ),
};

export interface GoFunction {
  readonly run: Functions[string];
  readonly role: "computes" | "carries" | "changes" | "collects";
  /** It can write the rest of its result around an unknown operand. */
  readonly takesHoles: boolean;
}

const FUNCTIONS = new Map<string, GoFunction>(
  (
    [
      ["computes", { ...STRING_FUNCTIONS, ...OTHER_FUNCTIONS }],
      ["carries", CARRYING_FUNCTIONS],
      ["changes", CHANGING_FUNCTIONS],
      ["collects", COLLECTING_FUNCTIONS],
    ] as const
  ).flatMap(([role, functions]) =>
    Object.entries(functions).map(([name, run]): [string, GoFunction] => [
      name,
      { run, role, takesHoles: Object.hasOwn(TEXT_FUNCTIONS, name) || name === "append" },
    ]),
  ),
);

/** Sprig's `mustMerge` and its like differ from the plain ones only in how they fail. */
export function functionNamed(name: string): GoFunction | undefined {
  return FUNCTIONS.get(name) ?? FUNCTIONS.get(name.replace(/^must([A-Z])/, (_, first) => first.toLowerCase()));
}

/** A computed string comes from all the strings that went into it. */
export function traced(result: GoValue, operands: readonly GoValue[]): GoValue {
  if (typeof result !== "string") return result;
  return Text.of(
    result,
    operands.flatMap((operand) => (operand instanceof Text ? operand.origins : [])),
  );
}
