import { lineStart, nextLineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import { type Block, blocksOf, splitLines } from "./blocks.ts";

const CONTEXT_LINES = 3;

export interface Hunk {
  /** Such as `@@ -1,4 +1,7 @@`. */
  readonly range: string;
  /** Each starts with a space, `-` or `+`, and keeps its line break. */
  readonly lines: readonly string[];
  /** The offset and the line number at which it ends in the original text. */
  readonly end: number;
  readonly lastLine: number;
}

export function hunksOf(text: string, splices: readonly Splice[]): Hunk[] {
  let counted = 0;
  let linesBefore = 0;
  let growth = 0;
  return withContext(text, blocksOf(text, splices)).map(({ start, end, blocks }) => {
    for (; counted < start; counted = nextLineStart(text, counted)) linesBefore++;
    const lines: string[] = [];
    let position = start;
    const keepUpTo = (offset: number) => {
      for (const line of splitLines(text.slice(position, offset))) lines.push(` ${line}`);
    };
    let added = 0;
    let removed = 0;
    for (const block of blocks) {
      keepUpTo(block.start);
      for (const line of block.removed) lines.push(`-${line}`);
      for (const line of block.added) lines.push(`+${line}`);
      added += block.added.length;
      removed += block.removed.length;
      position = block.end;
    }
    keepUpTo(end);
    const oldLength = lines.length - added;
    const range = `@@ -${side(linesBefore, oldLength)} +${side(linesBefore + growth, lines.length - removed)} @@`;
    growth += added - removed;
    return { range, lines, end, lastLine: linesBefore + oldLength };
  });
}

/** Blocks whose context touches share a hunk. */
function withContext(text: string, blocks: readonly Block[]) {
  const groups: { start: number; end: number; blocks: Block[] }[] = [];
  for (const block of blocks) {
    let { start, end } = block;
    for (let line = 0; line < CONTEXT_LINES; line++) {
      if (start > 0) start = lineStart(text, start - 1);
      end = nextLineStart(text, end);
    }
    const last = groups.at(-1);
    if (last && start <= last.end) {
      last.end = end;
      last.blocks.push(block);
    } else groups.push({ start, end, blocks: [block] });
  }
  return groups;
}

/** An empty side is numbered by the line before it. */
function side(linesBefore: number, length: number): string {
  return `${length === 0 ? linesBefore : linesBefore + 1},${length}`;
}
