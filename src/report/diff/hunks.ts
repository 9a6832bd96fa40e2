import type { TracedFinding } from "../../engine/types.ts";
import { lineStart, nextLineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import { blocksOf, splitLines } from "./blocks.ts";

const CONTEXT_LINES = 3;

interface Group {
  readonly start: number;
  end: number;
  readonly blocks: Splice[];
}

export class Hunk {
  /** What it is for, once `explainedHunks` has said so. */
  readonly findings: TracedFinding[] = [];
  object: string | undefined = undefined;

  /** `range` is such as `@@ -1,4 +1,7 @@`. `lastLine` counts in the original text. */
  constructor(
    private readonly text: string,
    private readonly group: Group,
    readonly range: string,
    readonly lastLine: number,
  ) {}

  get end(): number {
    return this.group.end;
  }

  /** Each starts with a space, `-` or `+`, and keeps its line break. Made when asked for, as a stream has many hunks. */
  get lines(): string[] {
    const lines: string[] = [];
    this.eachRun((sign, text) => {
      for (const line of splitLines(text)) lines.push(sign + line);
    });
    return lines;
  }

  /** Goes through the runs of lines that stay, go or come. */
  eachRun(visit: (sign: " " | "-" | "+", lines: string) => void): void {
    let position = this.group.start;
    for (const { start, end, text } of this.group.blocks) {
      visit(" ", this.text.slice(position, start));
      visit("-", this.text.slice(start, end));
      visit("+", text);
      position = end;
    }
    visit(" ", this.text.slice(position, this.end));
  }
}

/** How far a diff has come: the offset up to which lines are counted, their number, and how many the hunks add. */
export interface Progress {
  counted: number;
  linesBefore: number;
  growth: number;
}

export const noProgress = (): Progress => ({ counted: 0, linesBefore: 0, growth: 0 });

/** Whether changes that end and start at these offsets are sure to be in different hunks. */
export function areApart(text: string, end: number, start: number): boolean {
  return countLines(text, end, start) > 2 * CONTEXT_LINES + 3;
}

export function hunksOf(text: string, splices: readonly Splice[], progress = noProgress()): Hunk[] {
  const hunks: Hunk[] = [];
  for (const group of withContext(text, blocksOf(text, splices))) {
    progress.linesBefore += countLines(text, progress.counted, group.start);
    progress.counted = group.start;
    const { linesBefore, growth } = progress;
    const oldLength = countLines(text, group.start, group.end);
    let gained = 0;
    for (const block of group.blocks)
      gained += countLines(block.text, 0, block.text.length) - countLines(text, block.start, block.end);
    const range = `@@ -${side(linesBefore, oldLength)} +${side(linesBefore + growth, oldLength + gained)} @@`;
    progress.growth += gained;
    hunks.push(new Hunk(text, group, range, linesBefore + oldLength));
  }
  return hunks;
}

function countLines(text: string, start: number, end: number): number {
  let count = 0;
  for (let offset = start; offset < end; offset = nextLineStart(text, offset)) count++;
  return count;
}

/** Blocks whose context touches share a hunk. */
function withContext(text: string, blocks: readonly Splice[]) {
  const groups: Group[] = [];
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
