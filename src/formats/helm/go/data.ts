// Helm's functions that write and read YAML and JSON.
import type { Value } from "../../../plugin/index.ts";
import { ReadError } from "../../../yaml/errors.ts";
import { readValues } from "../../../yaml/index.ts";
import { isPrintable, spell } from "../../../yaml/scalars.ts";
import {
  Dict,
  format,
  fromData,
  type GoValue,
  giveUp,
  isString,
  type Origin,
  type Segment,
  Text,
  Unknown,
} from "./values.ts";

/** Each line keeps the entry of the values file that it comes from. */
export function toYaml(root: GoValue): Text {
  const segments: Segment[] = [];
  const write = (value: GoValue, indent: string, gap: string, origins: readonly Origin[]) => {
    const isMap = value instanceof Dict && value.size > 0;
    if (!isMap && !(Array.isArray(value) && value.length > 0)) {
      if (gap) segments.push({ text: " ", origins: [] });
      segments.push(scalar(value, indent || "  ", origins));
      return;
    }
    // As in Go, a list stands in line with its key.
    const own = !isMap && gap === "\n" ? indent.slice(2) : indent;
    const entries = isMap ? value.sortedKeys().map((key) => [key, value.get(key)] as const) : [...value.entries()];
    for (const [index, [key, child = null]] of entries.entries()) {
      const site = isMap ? value.sites.get(String(key)) : undefined;
      const from = site ? [site] : origins;
      if (index > 0 || gap) segments.push({ text: index > 0 || gap === "\n" ? `\n${own}` : gap, origins: [] });
      segments.push({ text: isMap ? `${spell(key, "plain", false)}:` : "-", origins: from });
      write(child, `${own}  `, isMap ? "\n" : " ", from);
    }
  };
  write(root, "", "", []);
  return new Text(segments);
}

function scalar(value: GoValue, indent: string, origins: readonly Origin[]): Segment {
  const hole = value instanceof Unknown ? value.cause : value instanceof Text ? value.unknown : undefined;
  if (hole !== undefined) return Text.hole(hole).segments[0] as Segment;
  if (!isString(value)) return { text: toJson(value), origins };
  const text = format(value);
  const own = value instanceof Text && value.origins.length > 0 ? value.origins : origins;
  // Charts pass this text to `tpl`, which needs the quotes inside an action left unescaped.
  if (!/^\S.*\n/.test(text) || /[ \n]\n$| \n| $/.test(text) || !isPrintable(text))
    return {
      text: spell(text, spell(text, "plain", false) === text || !text.includes("{") ? "plain" : "single", false),
      origins: own,
    };
  const lines = text.replace(/\n$/, "").replace(/^(?=.)/gm, indent);
  return { text: `${text.endsWith("\n") ? "|" : "|-"}\n${lines}`, origins: own };
}

export function toJson(value: GoValue, indent?: number): string {
  return JSON.stringify(toData(value), undefined, indent);
}

function toData(value: GoValue | undefined): Value {
  if (value instanceof Dict) return Object.fromEntries(value.sortedKeys().map((key) => [key, toData(value.get(key))]));
  if (Array.isArray(value)) return value.map(toData);
  if (typeof value === "bigint") return Number(value);
  return value === null || typeof value === "number" || typeof value === "boolean" ? value : format(value);
}

export function fromYaml(text: GoValue, empty: Dict | GoValue[]): GoValue {
  try {
    const value = fromData(readValues(format(text)).find((document) => document !== null) ?? null) ?? empty;
    return value.constructor === empty.constructor ? value : giveUp("text of another type given to fromYaml");
  } catch (error) {
    if (error instanceof ReadError) giveUp("text that fromYaml cannot read");
    throw error;
  }
}
