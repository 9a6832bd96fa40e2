// Collects the new text of a document: its own lines, indented anew where they moved, and new ones.
import { roleOf } from "../../template/actions.ts";
import { ACTION, INDENT_WIDTH, unmask } from "../../template/masks.ts";
import { lineEnd, lineStart, nextLineStart, startingIn } from "../../text/lines.ts";
import type { Strand } from "../../text/rope.ts";
import type { Document } from "../document.ts";
import { Refusal } from "../errors.ts";
import type { Span } from "../read/split.ts";

const LF = 10;
const SPACE = /[ \t]*/y;
const MARGIN = /(?:[ \t]|-(?= |$))*/y;

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export class Writer {
  readonly strands: Strand[] = [];
  /** An anchor is defined once, so a copy goes without. */
  omitsAnchors = false;
  /** The spaces and dashes that the current line starts with. */
  private margin = "";
  private isPastMargin = false;

  /** `space` is a tab in JSON that is indented with tabs. */
  constructor(
    private readonly document: Document,
    private readonly space: string,
  ) {}

  /** The width of the current line's indentation. */
  get indent(): number {
    return this.margin.length;
  }

  get isAtLineStart(): boolean {
    return this.margin === "" && !this.isPastMargin;
  }

  write(text: string, origin?: number): void {
    if (text === "") return;
    this.add(text, origin);
    if (text.charCodeAt(text.length - 1) === LF) {
      this.margin = "";
      this.isPastMargin = false;
      return;
    }
    const start = text.includes("\n") ? lineStart(text, text.length) : 0;
    if (start > 0) this.margin = "";
    else if (this.isPastMargin) return;
    MARGIN.lastIndex = start;
    MARGIN.test(text);
    this.margin += text.slice(start, MARGIN.lastIndex);
    this.isPastMargin = MARGIN.lastIndex < text.length;
  }

  private add(text: string, origin: number | undefined): void {
    const { strands } = this;
    const last = strands.length > 0 ? (strands[strands.length - 1] as Mutable<Strand>) : undefined;
    if (last?.origin !== undefined && last.origin + last.text.length === origin) {
      last.text = this.document.text.slice(last.origin, origin + text.length);
    } else if (last && last.origin === undefined && origin === undefined) last.text += text;
    else strands.push({ text, origin });
  }

  endLine(): void {
    if (!this.isAtLineStart) this.write(this.document.eol);
  }

  /** Goes to a column: on this line if it has only dashes so far, or else on the next. */
  goTo(column: number): void {
    if (this.isPastMargin) this.endLine();
    if (column <= this.margin.length) return;
    const indent = this.space.repeat(column - this.margin.length);
    this.add(indent, undefined);
    this.margin += indent;
  }

  /** Gives a comment a line of its own, above any dash that still waits for its entry. */
  commentLine({ start, end }: Span, column: number): void {
    if (this.isPastMargin) this.endLine();
    const { margin } = this;
    for (let excess = margin.length; excess > 0; ) {
      const { text, origin } = this.strands.pop() as Strand;
      if (text.length > excess) this.strands.push({ text: text.slice(0, -excess), origin });
      excess -= text.length;
    }
    this.margin = "";
    this.goTo(margin.includes("-") ? margin.indexOf("-") : column);
    this.copy(start, end);
    this.endLine();
    this.write(margin);
  }

  /** Copies source text, and indents the lines that start in it by `shift` more. */
  copy(start: number, end: number, shift = 0): void {
    const { text } = this.document;
    if (start >= end) return;
    if (shift === 0) {
      this.copyAsIs(start, end);
      return;
    }
    for (let from = start; from < end; from = nextLineStart(text, from)) {
      const to = Math.min(end, nextLineStart(text, from));
      const startsLine = this.isAtLineStart && (from === 0 || text[from - 1] === "\n");
      const content = startsLine ? this.reindent(from, to, shift) : from;
      if (this.document.hasPlaceholders) this.copyActions(content, to, shift);
      else this.copyAsIs(content, to);
    }
  }

  /** Returns the offset from which the line is still to be copied. */
  private reindent(start: number, end: number, shift: number): number {
    const { text, isTemplate } = this.document;
    SPACE.lastIndex = start;
    SPACE.test(text);
    const width = SPACE.lastIndex - start;
    const line = text.slice(start, lineEnd(text, start));
    if (line === "" || (width === 0 && line.startsWith("#"))) return start;
    if (isTemplate && line.replace(ACTION, "").trim() === "" && !followsIndentation(line, width)) return start;
    this.write(this.space.repeat(Math.max(0, shift)));
    return Math.min(end, start + Math.min(width, Math.max(0, -shift)));
  }

  private copyActions(start: number, end: number, shift: number): void {
    let position = start;
    for (const action of this.document.text.slice(start, end).matchAll(ACTION)) {
      const width = [...action[0].matchAll(INDENT_WIDTH)].at(-1);
      if (!width) continue;
      this.copyAsIs(position, start + action.index + width.index);
      this.write(String(Math.max(0, Number(width[0]) + shift)));
      position = start + action.index + width.index + width[0].length;
    }
    this.copyAsIs(position, end);
  }

  private copyAsIs(start: number, end: number): void {
    const { text } = this.document;
    let position = start;
    if (this.omitsAnchors) {
      for (const anchor of startingIn(this.document.layout.anchors, start, end)) {
        const hasSpaceAfter = text[anchor.end] === " " && anchor.end < end;
        const cut = hasSpaceAfter ? anchor.start : Math.max(position, anchor.start - 1);
        this.write(text.slice(position, cut), position);
        position = hasSpaceAfter ? anchor.end + 1 : anchor.end;
      }
    }
    this.write(text.slice(position, end), position);
  }
}

/** Whether a line of statements moves with the entries around it. Its `indent` number changes either way. */
function followsIndentation(line: string, width: number): boolean {
  const outputs = (line.match(ACTION) ?? []).map(unmask).filter((action) => roleOf(action) === "output");
  if (outputs.some((action) => !/indent[\s(]+\d/.test(action))) {
    throw new Refusal("a template action writes lines at an indentation that cannot be changed: give it nindent");
  }
  const addsOwnIndent = (action: string) => /^\{\{[^-].*\bindent\s+\d+\s*-?\}\}$/s.test(action);
  return width > 0 && !outputs.some(addsOwnIndent);
}
