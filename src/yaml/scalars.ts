// Scalars as kubectl reads them, which is neither YAML 1.1 nor 1.2, and how to spell one so that it does.

export type Scalar = null | boolean | number | string;
export type Quoting = "plain" | "single" | "double";

const WORDS = new Map<string, Scalar>([
  ...spellings("~ null", null),
  ...spellings("y yes true on", true),
  ...spellings("n no false off", false),
  ...[".nan", ".NaN", ".NAN"].map((word) => [word, Number.NaN] as const),
  ...[".inf", ".Inf", ".INF"].flatMap((word) => [
    [word, Infinity] as const,
    [`+${word}`, Infinity] as const,
    [`-${word}`, -Infinity] as const,
  ]),
]);
const STARTS_WORD = new Uint8Array(128);
for (const word of WORDS.keys()) STARTS_WORD[word.charCodeAt(0)] = 1;

/** A scalar in quotes, at `lastIndex`. */
export const QUOTED = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^']*(?:''[^']*)*'/y;

const INTEGER = /^([-+]?)(?:(0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+)|0([0-7]+))$/;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
/** go-yaml refuses these, or takes them for line breaks. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNPRINTABLE = /[\0-\x08\x0B-\x1F\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF\uD800-\uDFFF]/u;
const BREAKS_PLAIN = /^(?:[\s!&*#|>@`"'%,[\]{}]|[-?:](?:\s|$)|---|\.\.\.)|[\t\n]|:(?:\s|$)|\s#|\s$/;
/** Strings to kubectl, but times, dates or indicators to other readers. */
const SPECIAL_ELSEWHERE = /^(?:[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.\d*)?|\d{4}-\d\d?-\d\d?(?:[Tt ].*)?|<<|=)$/;

/** Too long to be `null`, `true` and the like. Most keys and versions are such. */
const PLAINLY_A_STRING = /^[A-Za-z][\w./-]{5,}$/;

function spellings(words: string, value: Scalar): [string, Scalar][] {
  return words
    .split(" ")
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

export function resolvePlain(text: string): Scalar {
  if (text === "") return null;
  const first = text.charCodeAt(0);
  const word = text.length <= 5 && STARTS_WORD[first] === 1 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  // Only a digit, a sign or a point can start a number.
  return first < 0x2b || first > 0x39 ? text : resolveNumber(text);
}

function resolveNumber(text: string): number | string {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  if (!/^[-+._]*\d[\da-fox._+-]*$/i.test(text)) return text;
  const digits = text.startsWith(".") ? text : text.replaceAll("_", "");
  const [, sign, prefixed, octal] = INTEGER.exec(digits) ?? [];
  if (sign !== undefined) {
    const size = Number(prefixed ?? `0o${octal}`);
    if (size < 2 ** 64) return sign === "-" ? 0 - size : size;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text;
}

export function isPrintable(text: string): boolean {
  return !UNPRINTABLE.test(text);
}

/** The text can stand without quotes, though it may then be a number, a boolean or null. */
export function fitsPlain(text: string, inFlow: boolean): boolean {
  return text !== "" && isPrintable(text) && !BREAKS_PLAIN.test(text) && !(inFlow && /[,[\]{}?:]/.test(text));
}

/** Uses the preferred quoting where that gives this very value. */
export function spell(value: Scalar, preferred: Quoting, inFlow: boolean): string {
  if (typeof value !== "string") return String(value);
  if (preferred === "plain" && PLAINLY_A_STRING.test(value)) return value;
  const isBare = fitsPlain(value, inFlow) && resolvePlain(value) === value && !SPECIAL_ELSEWHERE.test(value);
  if (preferred === "plain" && isBare) return value;
  if (preferred === "single" && isPrintable(value) && !value.includes("\n")) return `'${value.replaceAll("'", "''")}'`;
  return `"${escapeDouble(value)}"`;
}

/** Only escapes that JSON has too. */
export function escapeDouble(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(
      /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}
