// The field paths of vars and replacements (`spec.rules.0.host`, `ports.[name=http].port`, `rules[0].host`, `*`) and of
// field specs (`spec/rules/host`).
import type { Path, Value } from "../../../plugin/index.ts";
import { get, isList, sharedEnds } from "../../../yaml/values.ts";

type Separator = "/" | ".";

const TOKEN = { ".": /\[[^\]]*\]|(?:\\.|[^.[])+/g, "/": /(?:\\.|[^/])+/g };

export function tokensOf(field: string, separator: Separator): string[] {
  return field.match(TOKEN[separator]) ?? [];
}

/** A token without its brackets and escapes. */
export function keyOf(token: string): string {
  return token.replace(/^\[['"]?|['"]?\]$|\[\]$|\\/g, "");
}

/** The fields of an object that a field path leads to. */
export function pathsTo(object: Value, field: string, separator: Separator): Path[] {
  let paths: Path[] = [[]];
  for (const key of tokensOf(field, separator).map(keyOf)) {
    paths = paths.flatMap((path): Path[] => {
      const list = get(object, ...path);
      if (!isList(list)) return [[...path, key]];
      if (separator === "/") return list.map((_, index) => [...path, index, key]);
      return list.flatMap((item, index) => (picks(key, item, index) ? [[...path, index]] : []));
    });
  }
  return paths.filter((path) => get(object, ...path) !== undefined);
}

/** The field path for `to`, in the spelling of `field`, which leads to `from`. */
export function respell(field: string, separator: Separator, from: Path, to: Path): string {
  const [before = [], after = []] = [from, to].map((path) =>
    separator === "/" ? path.filter((key) => typeof key === "string") : path,
  );
  const tokens = [...field.matchAll(TOKEN[separator])];
  const { head, tail } = sharedEnds(before, after);
  const end = (count: number) => {
    const token = tokens[count - 1];
    return token ? token.index + token[0].length : 0;
  };
  const middle = after.slice(head, after.length - tail).map((key) => tokenFor(key, separator));
  const start = [field.slice(0, end(head)), ...middle].filter((part) => part !== "").join(separator);
  const rest = field.slice(end(tokens.length - tail));
  return start + (tail === tokens.length && start ? separator : "") + rest;
}

export function tokenFor(key: string | number, separator: Separator): string {
  if (separator === "/") return String(key).replaceAll("/", "\\/");
  return String(key).includes(".") ? `[${key}]` : String(key);
}

/** Whether `*`, an index or `name=value` means this item of a list. */
export function picks(
  key: string,
  item: Value,
  index: number,
  fits = (wanted: string, text: string) => wanted === text,
): boolean {
  const equals = key.indexOf("=");
  if (equals < 0) return key === "*" || key === String(index);
  const value = equals === 0 ? item : get(item, key.slice(0, equals));
  return value !== undefined && fits(key.slice(equals + 1), String(value));
}
