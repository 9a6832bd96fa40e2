// How a document is laid out, so that new lines match their neighbours.
import { columnOf } from "../../text/lines.ts";
import type { Document } from "../document.ts";
import { type Entry, isBlockCollection, type Node } from "../read/layout.ts";

export interface Style {
  /** How far a map, and a list, is indented under its key, and a collection under its dash. */
  readonly map: number;
  readonly list: number;
  readonly dash: number;
  readonly space: string;
}

export function styleOf({ layout: { root }, text }: Document): Style {
  if (root.flow) {
    const [, outer = "", inner = "  "] = /^([ \t]*)[{[]\s*\n([ \t]+)/m.exec(text) ?? [];
    const step = Math.max(1, inner.length - outer.length);
    return { map: step, list: step, dash: 2, space: inner.endsWith("\t") ? "\t" : " " };
  }
  const seen: Seen = { map: [], list: [], dash: [] };
  countWidths(root, text, seen);
  const map = commonest(seen.map) ?? 2;
  return { map, list: commonest(seen.list) ?? map, dash: commonest(seen.dash) ?? 2, space: " " };
}

/** In the order first seen, which settles a tie. */
type Tally = { readonly width: number; times: number }[];
type Seen = Record<"map" | "list" | "dash", Tally>;

function countWidths({ entries }: Node, text: string, seen: Seen): void {
  for (let index = 0; index < entries.length; index++) {
    const { key, column, head, value } = entries[index] as Entry;
    if (value.entries.length === 0 || !isBlockCollection(value)) continue;
    const first = value.entries[0] as Entry;
    if (key !== undefined) count(value.type === "map" ? seen.map : seen.list, first.column - column);
    else if (first.start - head < columnOf(text, first.start)) count(seen.dash, first.column - column);
    countWidths(value, text, seen);
  }
}

function count(tally: Tally, width: number): void {
  let index = 0;
  while (index < tally.length && tally[index]?.width !== width) index++;
  const known = index < tally.length ? tally[index] : undefined;
  if (known) known.times++;
  else tally.push({ width, times: 1 });
}

function commonest(tally: Tally): number | undefined {
  return tally.length === 0 ? undefined : tally.reduce((best, each) => (each.times > best.times ? each : best)).width;
}
