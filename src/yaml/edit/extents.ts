// Which text belongs to an entry, and so goes where it goes.
import { columnOf, lineStart, nextLineStart, startingIn } from "../../text/lines.ts";
import type { Document } from "../document.ts";
import { type Entry, isBlockCollection, type Node } from "../read/layout.ts";
import type { Span } from "../read/split.ts";

/** Whole lines, but for the start of an entry that follows a dash. */
export interface Extent extends Span {
  /** It holds part of an `if` or a loop, and the rest lies among other entries. */
  readonly torn: boolean;
}

const LF = 10;
const SPACE = 32;
const DEPTH_CHANGE: Readonly<Record<string, number>> = { if: 1, loop: 1, end: -1 };
const BEFORE_COMMENT = /[^\S\n]*#/y;
const NO_YAML = /(?:\s+|#[^\n]*)*/y;

export class Extents {
  private readonly known = new Map<Entry, Extent>();

  constructor(private readonly document: Document) {}

  /** A block entry with the comments right above it, those indented below it, and the `end`s of its statements. */
  of(entry: Entry): Extent {
    let extent = this.known.get(entry);
    if (!extent) {
      extent = this.measure(entry);
      this.known.set(entry, extent);
    }
    return extent;
  }

  /** The text of a block collection's entries and all between them. */
  inside(node: Node, owner: Entry | undefined): Span {
    const { text } = this.document;
    if (!owner) return { start: 0, end: text.length };
    return { start: Math.min(nextLineStart(text, owner.head), node.start), end: this.of(owner).end };
  }

  startsLine(offset: number): boolean {
    const { text } = this.document;
    let start = offset;
    while (start > 0 && text.charCodeAt(start - 1) === SPACE) start--;
    if (start === 0 || text.charCodeAt(start - 1) === LF) return true;
    return text.slice(lineStart(text, start), start).trim() === "";
  }

  commentsIn(start: number, end: number): readonly Span[] {
    return startingIn(this.document.layout.comments, start, end);
  }

  private measure(entry: Entry): Extent {
    const { text, layout, isTemplate } = this.document;
    const { column } = entry;
    const hasComments = layout.comments.length > 0;
    let start = entry.start;
    if (this.startsLine(start)) start = this.document.isSimple ? start - column : lineStart(text, start);
    // What stands above a document's first key is about the document.
    const takesLead = hasComments && start > 0 && text[start - 1] === "\n" && entry !== layout.root.entries[0];
    while (takesLead && start > 0 && (this.commentColumn(lineStart(text, start - 1)) ?? Infinity) <= column) {
      start = lineStart(text, start - 1);
    }
    let last = entry;
    // A template's statements extend an inner entry, and so this one.
    while (isBlockCollection(last.value) && last.value.entries.length > 0 && (last === entry || !isTemplate)) {
      last = last.value.entries[last.value.entries.length - 1] as Entry;
    }
    let end =
      isTemplate && last !== entry ? this.of(last).end : nextLineStart(text, Math.max(last.value.end, last.head));
    while (hasComments && (this.commentColumn(end) ?? 0) > column) end = nextLineStart(text, end);
    return isTemplate ? this.balanced(start, end) : { start, end, torn: false };
  }

  /** Undefined unless the line holds just a comment. */
  private commentColumn(start: number): number | undefined {
    const { text } = this.document;
    BEFORE_COMMENT.lastIndex = start;
    if (!BEFORE_COMMENT.test(text)) return undefined;
    const comment = this.commentsIn(start, nextLineStart(text, start))[0];
    return comment && this.startsLine(comment.start) ? columnOf(text, comment.start) : undefined;
  }

  private balanced(start: number, contentEnd: number): Extent {
    const { text, visibleText, structure } = this.document;
    NO_YAML.lastIndex = contentEnd;
    NO_YAML.test(visibleText);
    let [end, depth] = [contentEnd, 0];
    for (const statement of structure.between(start, NO_YAML.lastIndex)) {
      if (statement.start >= end && depth === 0) break;
      const { role } = statement;
      if (depth === 0 && (role === "end" || role === "else" || role === "else-if")) depth = -Infinity;
      depth += DEPTH_CHANGE[role] ?? 0;
      end = Math.max(end, nextLineStart(text, statement.end));
    }
    return depth === 0 ? { start, end, torn: false } : { start, end: contentEnd, torn: true };
  }
}
