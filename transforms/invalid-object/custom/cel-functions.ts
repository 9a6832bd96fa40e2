// The functions of Kubernetes' CEL environment that rules commonly use. A method takes its receiver first.
// Each gives the server's result or none: what would be an error there is undecided here.
import { isInside, parseCIDR, parseIP } from "../addresses.ts";
import { comparable, durationOf, timestampOf, unordered, Wrapped } from "./cel-values.ts";
import { FORMATS } from "./formats.ts";
import { firstMatch, matches } from "./patterns.ts";
import { undecided } from "./schema.ts";

type Range = NonNullable<ReturnType<typeof parseIP>>;

const string = (value: unknown) => (typeof value === "string" ? value : undecided());
/** Go counts code points and knows other spaces than JavaScript does. */
const ascii = (value: unknown) => (/^[\t-\r -~]*$/.test(string(value)) ? string(value) : undecided());
const integer = (value: unknown) => (typeof value === "bigint" ? Number(value) : undecided());
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : undecided());
const scalars = (value: unknown) =>
  list(value).map((item) => (typeof item === "object" || typeof item === "number" ? undecided() : comparable(item)));
const integers = (value: unknown) => list(value).map((item) => (typeof item === "bigint" ? item : undecided()));
const ascending = (value: unknown) => integers(value).sort((a, b) => Number(a - b));
const partsOf = <Parts>(value: unknown, type: Wrapped["type"]) =>
  value instanceof Wrapped && value.type === type ? (value.parts as Parts) : undecided();

/** Rules parse addresses strictly: no leading zeros, and no IPv4 address written as IPv6. */
function strictly(text: string, parse: typeof parseIP): Range | undefined {
  if (/[\da-f]{5}|(?:^|[:.])0\d+\.|[./]0\d/i.test(text)) return undefined;
  const range = parse(text);
  return range?.bits === 32 && text.includes(":") ? undefined : range;
}

const ip = (value: unknown) =>
  typeof value === "string" ? (strictly(value, parseIP) ?? undecided()) : partsOf<Range>(value, "ip");
const cidr = (value: unknown) =>
  typeof value === "string" ? (strictly(value, parseCIDR) ?? undecided()) : partsOf<Range>(value, "cidr");
const covers = (outer: Range, inner: Range) =>
  inner.prefix >= outer.prefix && isInside({ ...inner, prefix: Infinity }, outer);

const isURL = (text: unknown) => FORMATS.get("uri")?.test(string(text));

const QUANTITY = /^([+-]?\d{1,12})(?:\.(\d{0,6}))?(m|k|[MGTP]|[KMGTP]i)?$/;
const MAYBE_QUANTITY = /^[+-]?\d*(?:\.\d*)?(?:[numkMGTPE]|[KMGTPE]i|[eE][+-]?\d+)?$/;

/** In billionths. */
function quantity(value: unknown): Wrapped<bigint> {
  const [, whole, fraction = "", suffix = ""] = QUANTITY.exec(string(value)) ?? undecided();
  const amount = BigInt(`${whole}${fraction.padEnd(9, "0")}`);
  const power = BigInt(suffix === "" ? 0 : "KMGTP".indexOf(suffix.charAt(0).toUpperCase()) + 1);
  const scaled = suffix === "m" ? amount / 1000n : amount * (suffix.endsWith("i") ? 1024n : 1000n) ** power;
  return scaled > 2n ** 62n * 10n ** 9n ? undecided() : new Wrapped("quantity", scaled);
}

function compare(left: unknown, right: unknown): bigint {
  return BigInt(Math.sign(Number(partsOf<bigint>(left, "quantity") - partsOf<bigint>(right, "quantity"))));
}

function split(text: unknown, separator: unknown, limit: unknown = -1n): string[] {
  const [parts, most] = [string(text).split(string(separator) || undecided()), integer(limit)];
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(string(separator))];
}

function position(method: "indexOf" | "lastIndexOf") {
  return (whole: unknown, part: unknown, from?: unknown) => {
    if (from !== undefined) undecided();
    return BigInt(
      Array.isArray(whole) ? scalars(whole)[method](scalars([part])[0]) : ascii(whole)[method](ascii(part)),
    );
  };
}

const holdsAll = (outer: unknown, inner: unknown) => {
  const members = new Set(scalars(outer));
  return scalars(inner).every((item) => members.has(item));
};

export const FUNCTIONS: Readonly<Record<string, (...values: unknown[]) => unknown>> = {
  int(value) {
    if (typeof value === "string") return /^[+-]?\d{1,18}$/.test(value) ? BigInt(value) : undecided();
    return typeof value === "number" && Math.abs(value) < 2 ** 53 ? BigInt(Math.trunc(value)) : integers([value])[0];
  },
  double(value) {
    if (typeof value === "string") return /^[+-]?\d+(?:\.\d+)?$/.test(value) ? Number(value) : undecided();
    return typeof value === "number" ? value : integer(value);
  },
  string: (value) => (typeof value === "bigint" || typeof value === "boolean" ? String(value) : string(value)),
  duration: (value) => (typeof value === "string" ? durationOf(value) : undecided()),
  timestamp: (value) => (value instanceof Date ? value : timestampOf(string(value).includes("T") ? string(value) : "")),

  matches: (text, pattern) => matches(string(pattern), string(text)),
  find: (text, pattern) => firstMatch(string(pattern), string(text)),
  lowerAscii: (text) => string(text).replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  upperAscii: (text) => string(text).replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
  trim: (text) => ascii(text).trim(),
  split,
  join: (items, separator = "") => list(items).map(string).join(string(separator)),
  replace: (text, from, to) => split(text, from).join(string(to)),
  indexOf: position("indexOf"),
  lastIndexOf: position("lastIndexOf"),
  substring(text, start, end = BigInt(ascii(text).length)) {
    const [from, to] = [integer(start), integer(end)];
    return from >= 0 && from <= to && to <= ascii(text).length ? string(text).slice(from, to) : undecided();
  },

  sum: (items) => integers(items).reduce((sum, item) => sum + item, list(items).length > 0 ? 0n : undecided()),
  min: (items) => ascending(items)[0] ?? undecided(),
  max: (items) => ascending(items).at(-1) ?? undecided(),
  isSorted: (items) =>
    (scalars(items) as string[]).every((item, index, all) => index === 0 || (all[index - 1] as string) <= item),
  /** Stands for `==` with a written list on its right. */
  equalsList: (left, right) =>
    list(left).length === list(right).length &&
    (unordered.has(list(left))
      ? holdsAll(left, right)
      : scalars(left).every((item, index) => item === scalars(right)[index])),
  "sets.contains": holdsAll,
  "sets.equivalent": (left, right) => holdsAll(left, right) && holdsAll(right, left),
  "sets.intersects": (left, right) => scalars(left).some((item) => scalars(right).includes(item)),

  isURL,
  url: (text) => (isURL(text) ? new Wrapped("url", text) : undecided()),
  getScheme: (url) => /^[^:/]*(?=:)/.exec(partsOf<string>(url, "url"))?.[0].toLowerCase() ?? "",
  isIP: (text) => !!strictly(string(text), parseIP),
  isCIDR: (text) => !!strictly(string(text), parseCIDR),
  ip: (text) => new Wrapped("ip", text instanceof Wrapped ? cidr(text) : ip(text)),
  cidr: (text) => new Wrapped("cidr", cidr(text)),
  family: (address) => (ip(address).bits === 32 ? 4n : 6n),
  prefixLength: (range) => BigInt(cidr(range).prefix),
  containsIP: (range, address) => covers(cidr(range), { ...ip(address), prefix: Infinity }),
  containsCIDR: (range, inner) => covers(cidr(range), cidr(inner)),

  quantity,
  isQuantity: (text) =>
    QUANTITY.test(string(text)) || (text !== "" && MAYBE_QUANTITY.test(string(text)) && undecided()),
  compareTo: compare,
  isLessThan: (left, right) => compare(left, right) < 0n,
  isGreaterThan: (left, right) => compare(left, right) > 0n,
};
