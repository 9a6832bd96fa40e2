import { fromMarkdown } from "mdast-util-from-markdown";
import { lineStart, nextLineStart } from "../../text/lines.ts";
import { applySplices } from "../../text/splice.ts";

/** A fenced code block. Its body is whole lines, with the indentation and the `>` marks that the file gives them. */
export interface Fence {
  readonly start: number;
  readonly end: number;
  readonly language: string;
  readonly quoted: boolean;
}

type Node = ReturnType<typeof fromMarkdown>["children"][number];

/**
 * Documentation tools go beyond CommonMark: MDX has fences directly inside tags, and MkDocs indents them under tabs and
 * notes. With indented code off, an indented line of backticks would close the block that holds it, so CommonMark's
 * own blocks are taken out first.
 */
export function fencesIn(text: string): Fence[] {
  const standard = parse(text, ["htmlFlow"]);
  const blanks = standard.map(({ start, end }) => ({ start, end, text: text.slice(start, end).replace(/[`~]/g, "x") }));
  const rest = applySplices(text, blanks);
  const more = /^[ \t>]*(?: {4}|\t)[ \t]*(?:```|~~~)/m.test(rest) ? parse(rest, ["htmlFlow", "codeIndented"]) : [];
  const starts = new Set(standard.map(({ start }) => start));
  return [...standard, ...more.filter(({ start }) => !starts.has(start))].sort((a, b) => a.start - b.start);
}

function parse(text: string, disabled: string[]): Fence[] {
  // The parser does not count a byte order mark in its offsets.
  const shift = text.startsWith("\uFEFF") ? 1 : 0;
  const fences: Fence[] = [];
  const pending: Node[] = fromMarkdown(text, { extensions: [{ disable: { null: disabled } }] }).children.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
    if (node.type !== "code" || !node.lang) continue;
    const opening = (node.position?.start.offset ?? 0) + shift;
    const closing = (node.position?.end.offset ?? 0) + shift;
    const start = nextLineStart(text, opening);
    const lastLine = lineStart(text, closing - 1);
    const isClosed = /^[ \t>]*(?:`{3,}|~{3,})\s*$/.test(text.slice(lastLine, closing));
    const end = Math.max(start, isClosed ? lastLine : nextLineStart(text, closing - 1));
    fences.push({
      start,
      end,
      language: node.lang,
      quoted: text.slice(lineStart(text, opening), opening).includes(">"),
    });
  }
  return fences;
}
