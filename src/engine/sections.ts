// Cuts a file into the pieces of text that are read one at a time.
import type { Path } from "../plugin/index.ts";
import { looksLikeHelm } from "../template/placeholders.ts";
import { type Span, splitDocuments } from "../yaml/read/split.ts";
import type { Region, Syntax } from "./format.ts";
import type { Source } from "./types.ts";

/** One YAML document of a file. */
export interface Section extends Span {
  /** Which document of its file it is. */
  readonly index: number;
  readonly syntax: Syntax;
  /** Why every fix is unsafe. */
  readonly unsafe: string | undefined;
  /** The region that it is part of. */
  readonly region: Span;
}

export function sectionsOf({ text, template }: Source, regions: readonly Region[]): Section[] {
  const sections: Section[] = [];
  for (const region of regions) {
    const { start, unsafe } = region;
    const body = text.slice(start, region.end);
    const indent = start === 0 ? 0 : (/^( *)\S/m.exec(body)?.[1]?.length ?? 0);
    const syntax = region.syntax ?? (template || looksLikeHelm(body) ? "helm" : "plain");
    for (const span of splitDocuments(body, indent)) {
      sections.push({
        start: start + span.start,
        end: start + span.end,
        index: sections.length,
        syntax,
        unsafe,
        region,
      });
    }
  }
  return sections;
}

export function objectIdOf(file: string, document: number, path: Path): string {
  return path.length === 0 ? `${file}#${document}` : `${file}#${document}.${path.join(".")}`;
}
