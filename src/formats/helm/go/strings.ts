// The string functions of Go and Sprig.
import { posix } from "node:path";
import { Dict, format, type GoValue, giveUp, isString, join, type Segment, Text, toText } from "./values.ts";

export type Functions = Readonly<Record<string, (...operands: GoValue[]) => GoValue>>;

const MAX_LENGTH = 1 << 22;

/** Go refuses any other type where a function takes a string. */
export function string(value: GoValue | undefined): string {
  return isString(value) ? format(value) : giveUp("a value that is not a string");
}

export function list(value: GoValue | undefined): GoValue[] {
  return Array.isArray(value) ? value : giveUp("a value that is not a list");
}

export function integer(value: GoValue | undefined): bigint {
  if (typeof value === "bigint") return value;
  if (typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value)))
    return BigInt(Math.trunc(Number(value)));
  const text = format(value).replace(/\.0*$/, "");
  return /^[-+]?\d+$/.test(text) ? BigInt(text) : 0n;
}

function indent(width: GoValue, value: GoValue): Text {
  const padding = " ".repeat(Math.min(Math.max(Number(integer(width)), 0), 1000));
  const segments: Segment[] = padding ? [{ text: padding, origins: [] }] : [];
  for (const segment of toText(value).segments) {
    if (!segment.text.includes("\n")) segments.push(segment);
    else if (segment.offset === undefined)
      segments.push({ ...segment, text: segment.text.replaceAll("\n", `\n${padding}`) });
    else {
      let { offset } = segment;
      for (const line of segment.text.split(/(?<=\n)/)) {
        segments.push({ ...segment, text: line.endsWith("\n") ? line + padding : line, offset });
        offset += line.length;
      }
    }
  }
  return new Text(segments);
}

function quoted(values: readonly GoValue[], quote: (text: string) => string): Text {
  const texts = values.filter((value) => value !== null).map(toText);
  const text = texts.map(({ value }) => quote(value)).join(" ");
  const unknown = texts.find((each) => each.unknown !== undefined)?.unknown;
  return new Text([{ text, origins: texts.flatMap(({ origins }) => origins), unknown }]);
}

function print(values: readonly GoValue[]): Text {
  const isSpaced = (index: number) => index > 0 && !isString(values[index]) && !isString(values[index - 1]);
  return join(values.flatMap((value, index) => [isSpaced(index) ? " " : "", toText(value)]));
}

function printf(pattern: GoValue, ...values: GoValue[]): string {
  const text = string(pattern).replace(
    /%([-+#0]*)(\d{0,3})(?:\.(\d{1,2}))?(.)/g,
    (whole, flags, width, digits, verb) => {
      if (whole === "%%") return "%";
      const value = values.shift();
      const fits =
        verb === "v" ||
        (verb === "d" ? typeof value === "bigint" : verb === "f" ? typeof value === "number" : false) ||
        (verb === "t" ? typeof value === "boolean" : /[sq]/.test(verb) && isString(value));
      if (!fits || value === undefined || /[-+#]/.test(flags) || (digits && verb !== "f")) giveUp(`printf's ${whole}`);
      const own = verb === "f" ? (value as number).toFixed(digits ?? 6) : format(value);
      return (verb === "q" ? JSON.stringify(own) : own).padStart(Number(width), flags || " ");
    },
  );
  return values.length > 0 ? giveUp("printf with a value too many") : text;
}

/** Go's patterns take linear time. JavaScript's need not, so only tame ones are run, and only on short text. */
function pattern(source: GoValue, subject: GoValue, flags = ""): RegExp {
  const text = string(source);
  const repeats = text.match(/[+*]|,\}/g)?.length ?? 0;
  const { length } = string(subject);
  const isTame =
    !/\[\[:|\\[pPAzQ]/.test(text) && (/\)[+*{]/.test(text) ? 2 ** (length * repeats) : length ** repeats) < 1e8;
  try {
    if (isTame) return new RegExp(text.replace(/^\(\?[ims]+\)/, ""), flags + (/^\(\?([ims]+)\)/.exec(text)?.[1] ?? ""));
  } catch {
    // It uses syntax of Go's own.
  }
  return giveUp("a regular expression");
}

function trimAll(characters: GoValue, value: GoValue): string {
  const [cut, text] = [string(characters), string(value)];
  let [start, end] = [0, text.length];
  while (start < end && cut.includes(text.charAt(start))) start++;
  while (start < end && cut.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function bounded(length: number, make: () => string): string {
  return length >= 0 && length < MAX_LENGTH ? make() : giveUp("a very long string");
}

const numbered = (parts: readonly string[]) => new Dict(parts.map((part, index) => [`_${index}`, part]));

/** These keep where each part of their result is written, and take text with holes in it. */
export const TEXT_FUNCTIONS: Functions = {
  indent,
  nindent: (width, value) => join(["\n", indent(width, value)]),
  trim: (value) => toText(value).trimmed(),
  toString: toText,
  print: (...values) => print(values),
  println: (...values) => join([...values.flatMap((value, index) => [index > 0 ? " " : "", toText(value)]), "\n"]),
  quote: (...values) => quoted(values, JSON.stringify),
  squote: (...values) => quoted(values, (text) => `'${text}'`),
};

export const STRING_FUNCTIONS: Functions = {
  printf,
  trimAll,
  cat: (...values) => values.flatMap((value) => (value === null ? [] : format(value))).join(" "),
  upper: (text) => string(text).toUpperCase(),
  lower: (text) => string(text).toLowerCase(),
  title: (text) => string(text).replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
  untitle: (text) => string(text).replace(/(?<!\S)[A-Z]/g, (letter) => letter.toLowerCase()),
  nospace: (text) => string(text).replace(/\s/g, ""),
  trunc: (size, text) =>
    integer(size) < 0 ? string(text).slice(Number(size)) : string(text).slice(0, Number(integer(size))),
  substr: (start, end, text) =>
    string(text).slice(Math.max(Number(integer(start)), 0), integer(end) < 0 ? undefined : Number(integer(end))),
  trimPrefix: (prefix, text) => string(text).slice(string(text).startsWith(string(prefix)) ? string(prefix).length : 0),
  trimSuffix: (suffix, text) =>
    string(text).endsWith(string(suffix)) ? string(text).slice(0, -string(suffix).length || undefined) : text,
  hasPrefix: (prefix, text) => string(text).startsWith(string(prefix)),
  hasSuffix: (suffix, text) => string(text).endsWith(string(suffix)),
  contains: (part, text) => string(text).includes(string(part)),
  replace: (old, fresh, text) => string(text).replaceAll(string(old), () => string(fresh)),
  repeat: (count, text) =>
    bounded(Number(integer(count)) * (string(text).length || 1), () => string(text).repeat(Number(integer(count)))),
  splitList: (separator, text) => string(text).split(string(separator)),
  split: (separator, text) => numbered(string(text).split(string(separator))),
  splitn(separator, count, text) {
    const parts = string(text).split(string(separator));
    const rest = integer(count) > 0 ? parts.splice(Number(integer(count)) - 1) : [];
    return numbered(rest.length > 0 ? [...parts, rest.join(string(separator))] : parts);
  },
  join: (separator, values) =>
    [values]
      .flat()
      .flatMap((value) => (value === null ? [] : format(value)))
      .join(string(separator)),
  clean: (path) => posix.join(string(path), "."),
  base: (path) => posix.basename(string(path)) || ".",
  dir: (path) => posix.dirname(string(path)),
  ext: (path) => posix.extname(string(path)),
  b64enc: (text) => Buffer.from(string(text)).toString("base64"),
  b64dec: (text) => Buffer.from(string(text), "base64").toString(),
  regexMatch: (source, text) => pattern(source, text).test(string(text)),
  regexFind: (source, text) => pattern(source, text).exec(string(text))?.[0] ?? "",
  regexReplaceAll: (source, text, fresh) =>
    string(text).replace(pattern(source, text, "g"), (...groups) =>
      string(fresh).replace(/\$(?:\{(\w+)\}|(\w+))/g, (_, braced, bare) => {
        const index = Number(braced ?? bare);
        return index < groups.length - 2 ? (groups[index] ?? "") : "";
      }),
    ),
  regexReplaceAllLiteral: (source, text, fresh) =>
    string(text).replace(pattern(source, text, "g"), () => string(fresh)),
};
