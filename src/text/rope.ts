// Edited text that remembers where each part came from. That gives both the splices and the lines of later findings.
import { countWhile } from "./lines.ts";
import type { Splice } from "./splice.ts";

export interface Strand {
  readonly text: string;
  /** Its offset in the text that was edited. Undefined for new text. */
  readonly origin?: number | undefined;
  /** It holds the value of a variable. */
  readonly secret?: boolean | undefined;
}

export class Rope {
  readonly text: string = "";
  readonly hasSecrets: boolean = false;
  private readonly starts: number[] = [];

  /** `text` is that of the strands, where the caller has already joined them. */
  constructor(
    readonly strands: readonly Strand[],
    text?: string,
  ) {
    let length = 0;
    for (const strand of strands) {
      this.starts.push(length);
      length += strand.text.length;
      if (text === undefined) this.text += strand.text;
      if (strand.secret) this.hasSecrets = true;
    }
    if (text !== undefined) this.text = text;
  }

  /** Follows an edit of this rope's text, whose strands point into it. */
  edited(strands: readonly Strand[], secret = false, text?: string): Rope {
    // The first edit of a text has nothing to trace.
    if (!secret && this.strands.length === 1 && this.strands[0]?.origin === 0) return new Rope(strands, text);
    const traced: Strand[] = [];
    for (const { text, origin } of strands) {
      if (origin === undefined) traced.push({ text, origin, secret });
      else for (const strand of this.slice(origin, origin + text.length)) traced.push(strand);
    }
    return new Rope(traced, text);
  }

  slice(start: number, end: number): Strand[] {
    const strands: Strand[] = [];
    for (let index = this.indexAt(start); (this.starts[index] ?? end) < end; index++) {
      const { text, origin, secret } = this.strands[index] as Strand;
      const offset = this.starts[index] as number;
      const from = Math.max(0, start - offset);
      strands.push({
        text: text.slice(from, end - offset),
        origin: origin === undefined ? origin : origin + from,
        secret,
      });
    }
    return strands;
  }

  /** New text counts as standing where the old text before it ends. */
  originOf(offset: number): number {
    for (let index = this.indexAt(offset); index >= 0; index--) {
      const { text, origin } = this.strands[index] as Strand;
      if (origin !== undefined) return origin + Math.min(offset - (this.starts[index] as number), text.length);
    }
    return 0;
  }

  /** What turns the original into this text. */
  splices(original: string): Splice[] {
    const kept = isInOrder(this.strands) ? undefined : keptInPlace(this.strands);
    const splices: Splice[] = [];
    let start = 0;
    let text = "";
    const flush = (end: number) => {
      if (end - start !== text.length || (text !== "" && !original.startsWith(text, start)))
        splices.push(narrowed(original, { start, end, text }));
    };
    for (const strand of this.strands) {
      if (strand.origin === undefined || kept?.has(strand) === false) {
        text += strand.text;
      } else {
        flush(strand.origin);
        start = strand.origin + strand.text.length;
        text = "";
      }
    }
    flush(original.length);
    return splices;
  }

  private indexAt(offset: number): number {
    return this.starts.length === 1 ? 0 : Math.max(0, countWhile(this.starts, (start) => start <= offset) - 1);
  }
}

function isInOrder(strands: readonly Strand[]): boolean {
  let reach = 0;
  for (const { origin, text } of strands) {
    if (origin === undefined) continue;
    if (origin < reach) return false;
    reach = origin + text.length;
  }
  return true;
}

interface Run {
  readonly strand: Strand;
  readonly end: number;
  readonly length: number;
  readonly previous: Run | undefined;
}

/** The strands in their old order that hold the most text. All others count as moved or copied. */
function keptInPlace(strands: readonly Strand[]): Set<Strand> {
  // Ordered by end and by length alike: a run that ends later and holds no more is of no use.
  const runs: Run[] = [];
  for (const strand of strands) {
    const { origin, text } = strand;
    if (origin === undefined) continue;
    const longest = runs.length > 0 ? runs[runs.length - 1] : undefined;
    const isInTurn = !longest || (longest.end <= origin && text !== "");
    const previous = isInTurn ? longest : runs[countWhile(runs, ({ end }) => end <= origin) - 1];
    const run = { strand, end: origin + text.length, length: (previous?.length ?? 0) + text.length, previous };
    const index = isInTurn ? runs.length : countWhile(runs, ({ end }) => end <= run.end);
    if ((index > 0 ? (runs[index - 1] as Run).length : 0) >= run.length) continue;
    if (isInTurn) runs.push(run);
    else runs.splice(index, countWhile(runs, ({ length }) => length <= run.length) - index, run);
  }
  const kept = new Set<Strand>();
  for (let run = runs.at(-1); run; run = run.previous) kept.add(run.strand);
  return kept;
}

/** Leaves out what the old and the new text share at their ends, but splits no character and no CRLF. */
function narrowed(original: string, { start, end, text }: Splice): Splice {
  const most = Math.min(end - start, text.length);
  let head = 0;
  while (head < most && original.charCodeAt(start + head) === text.charCodeAt(head)) head++;
  if (head > 0 && isFirstHalf(text.charCodeAt(head - 1))) head--;
  let tail = 0;
  while (tail < most - head && original.charCodeAt(end - 1 - tail) === text.charCodeAt(text.length - 1 - tail)) tail++;
  if (tail > 0 && isSecondHalf(original.charCodeAt(end - tail))) tail--;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

const isFirstHalf = (code: number) => code === 0x0d || (code >= 0xd800 && code <= 0xdbff);
const isSecondHalf = (code: number) => code === 0x0a || (code >= 0xdc00 && code <= 0xdfff);
