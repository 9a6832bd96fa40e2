import type { Cluster } from "../plugin/index.ts";
import { templateCuts } from "../template/blocks.ts";
import { countWhile } from "../text/lines.ts";
import type { Rope } from "../text/rope.ts";
import { type Span, splitDocuments } from "../yaml/read/split.ts";
import type { Reading } from "./reading.ts";

/** What a format knows about a template from the files around it, and from the target. */
export interface Template {
  /** Whether a condition holds. Undefined when the values decide. */
  readonly decide: (condition: string) => boolean | undefined;
  /** Whether a document's object is in a branch that the target never takes, which an earlier document may open. */
  leavesOut?(document: Span): boolean;
  /** The text with the named templates that it includes written out. */
  expand(text: string): string;
  /** What the text renders to, if no value, release or cluster can change that. */
  constant?(text: string): string | undefined;
  /** Makes the further edits that a document needs once its object has moved to another version. */
  afterMove(rope: Rope, reading: Reading, cluster: Cluster): Rope;
}

/** The documents of a chart's template. A `---` inside a comment or a helper separates nothing. */
export function splitTemplate(text: string, indent: number): Span[] {
  const { cuts, unbroken } = templateCuts(text);
  const documents: Span[] = [];
  for (const span of splitDocuments(text, indent)) {
    const isContinued =
      span.start <= (unbroken[countWhile(unbroken, ({ start }) => start < span.start) - 1]?.end ?? -1);
    let start = (isContinued ? documents.pop()?.start : undefined) ?? span.start;
    for (const end of [...cuts.filter((cut) => cut > span.start && cut < span.end), span.end]) {
      if (end > start) documents.push({ start, end });
      start = end;
    }
  }
  return documents;
}
