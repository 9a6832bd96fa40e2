// How a document is laid out, so that new lines match their neighbours.
import { columnOf } from "../../text/lines.ts";
import type { Document } from "../document.ts";
import { isBlockCollection, type Node } from "../read/layout.ts";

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
  const seen = { map: new Map<number, number>(), list: new Map<number, number>(), dash: new Map<number, number>() };
  const survey = ({ entries }: Node) => {
    for (const { key, column, head, value } of entries) {
      const [first] = isBlockCollection(value) ? value.entries : [];
      if (!first) continue;
      const isCompact = first.start - head < columnOf(text, first.start);
      const counts =
        key !== undefined ? seen[value.type === "map" ? "map" : "list"] : isCompact ? seen.dash : undefined;
      counts?.set(first.column - column, (counts.get(first.column - column) ?? 0) + 1);
      survey(value);
    }
  };
  survey(root);
  const commonest = (counts: Map<number, number>) => [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
  const map = commonest(seen.map) ?? 2;
  return { map, list: commonest(seen.list) ?? map, dash: commonest(seen.dash) ?? 2, space: " " };
}
