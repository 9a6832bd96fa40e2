// Cuts a file into the pieces of text that are read one at a time.
import type { Path } from "../plugin/index.ts";
import type { Syntax } from "../template/find.ts";
import { maskInline } from "../template/masks.ts";
import { looksLikeHelm, maskPlaceholders } from "../template/placeholders.ts";
import { startingIn } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import { listItems } from "../yaml/read/items.ts";
import { type Span, splitDocuments } from "../yaml/read/split.ts";
import type { Region } from "./format.ts";
import { splitTemplate } from "./template.ts";
import type { Source } from "./types.ts";

/** A `List` longer than this is read an item at a time, so that memory does not grow with it. */
const LARGE_LIST = 2 ** 18;

/** One YAML document of a file, or one item of a large `List`. */
export interface Section extends Span {
  /** Which document of its file it is. */
  readonly index: number;
  /** Which item of that document it is. */
  readonly item: number | undefined;
  readonly syntax: Syntax;
  readonly region: Region;
}

export function sectionsOf(
  { text, template, config }: Source,
  regions: readonly Region[] = [{ start: 0, end: text.length }],
  largeList = LARGE_LIST,
): Section[] {
  const sections: Section[] = [];
  let index = 0;
  for (const region of regions) {
    const body = text.slice(region.start, region.end);
    const indent = region.start === 0 ? 0 : (/^( *)\S/m.exec(body)?.[1]?.length ?? 0);
    const syntax = region.syntax ?? (template || (!config && looksLikeHelm(body)) ? "helm" : "plain");
    for (const { start, end } of (syntax === "helm" ? splitTemplate : splitDocuments)(body, indent)) {
      const from = region.start + start;
      const items = end - start > largeList ? listItems(body.slice(start, end)) : undefined;
      if (!items) sections.push({ start: from, end: region.start + end, index, item: undefined, syntax, region });
      else {
        for (const [item, span] of items.entries())
          sections.push({ start: from + span.start, end: from + span.end, index, item, syntax, region });
      }
      index++;
    }
  }
  return sections;
}

/** The section's text with its placeholders hidden from the YAML parser. */
export function maskedText(text: string, { start, end, syntax, region }: Section): string {
  const own = text.slice(start, end);
  if (!region.placeholders) return own.includes("$") || own.includes("{") ? maskPlaceholders(own, syntax) : own;
  const splices = startingIn(region.placeholders, start, end).map((span) => ({
    start: span.start - start,
    end: span.end - start,
    text: maskInline(text.slice(span.start, span.end)),
  }));
  return maskPlaceholders(applySplices(own, splices), syntax);
}

export function objectIdOf(file: string, document: number, path: Path): string {
  return path.length === 0 ? `${file}#${document}` : `${file}#${document}.${path.join(".")}`;
}
