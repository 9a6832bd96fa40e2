import { diffArrays } from "diff";
import { lineStart, nextLineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";

/** Comparing lines costs the square of their differences. Past this many, a span is shown as replaced whole. */
const MAX_DIFFERENCES = 200;

/** The same change as splices of whole lines, found by reading only the lines that it touches. */
export function blocksOf(text: string, splices: readonly Splice[]): Splice[] {
  const blocks: Splice[] = [];
  for (const span of widenToLines(text, splices)) narrow(text, span, blocks);
  return blocks;
}

export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = nextLineStart(text, start);
    lines.push(text.slice(start, end));
  }
  return lines;
}

/** Splices on the same or neighbouring lines become one. */
function widenToLines(text: string, splices: readonly Splice[]): Splice[] {
  const spans: Splice[] = [];
  for (let index = 0; index < splices.length; ) {
    const start = lineStart(text, (splices[index] as Splice).start);
    let end = start;
    let copied = start;
    let head = "";
    for (const first = index; index < splices.length; index++) {
      const splice = splices[index] as Splice;
      if (index > first && splice.start > end && lineStart(text, splice.start) > end) break;
      head += text.slice(copied, splice.start) + splice.text;
      copied = splice.end;
      if (copied >= end) end = nextLineStart(text, copied);
    }
    spans.push({ start, end, text: head + text.slice(copied, end) });
  }
  return spans;
}

/** Adds a span to the blocks, less the lines that are the same on both sides. */
function narrow(text: string, span: Splice, blocks: Splice[]): void {
  const isOneLine = nextLineStart(text, span.start) === span.end && nextLineStart(span.text, 0) === span.text.length;
  if (isOneLine) {
    if (text.slice(span.start, span.end) !== span.text) blocks.push(span);
    return;
  }
  const before = splitLines(text.slice(span.start, span.end));
  const after = splitLines(span.text);
  const shorter = Math.min(before.length, after.length);
  let { start, end } = span;
  let head = 0;
  for (; head < shorter && before[head] === after[head]; head++) start += (before[head] as string).length;
  let tail = 0;
  for (; head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]; tail++) {
    end -= (before[before.length - 1 - tail] as string).length;
  }
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  const parts = sharesLine(removed, added) ? diffArrays(removed, added, { maxEditLength: MAX_DIFFERENCES }) : undefined;
  if (!parts) {
    const rest = span.text.slice(start - span.start, span.text.length - (span.end - end));
    if (start < end || rest !== "") blocks.push({ start, end, text: rest });
    return;
  }
  let position = start;
  const first = blocks.length;
  for (const part of parts) {
    const from = position;
    const lines = part.value.join("");
    if (!part.added) position += lines.length;
    if (!part.added && !part.removed) continue;
    const open = blocks.length > first && blocks.at(-1)?.end === from ? blocks.pop() : undefined;
    blocks.push({ start: open?.start ?? from, end: position, text: (open?.text ?? "") + (part.added ? lines : "") });
  }
}

function sharesLine(removed: readonly string[], added: readonly string[]): boolean {
  if (removed.length === 0 || added.length === 0) return false;
  const known = new Set(removed);
  return added.some((line) => known.has(line));
}
