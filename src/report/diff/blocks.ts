import { diffArrays } from "diff";
import { lineStart, nextLineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";

/** Comparing lines costs the square of their differences. Past this many, a span is shown as replaced whole. */
const MAX_DIFFERENCES = 200;

/** The same change as splices of whole lines, found by reading only the lines that it touches. */
export function blocksOf(text: string, splices: readonly Splice[]): Splice[] {
  const blocks: Splice[] = [];
  for (const span of widenToLines(text, splices)) blocks.push(...narrow(text, span));
  return blocks;
}

export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; start += (lines.at(-1) as string).length)
    lines.push(text.slice(start, nextLineStart(text, start)));
  return lines;
}

/** Splices on the same or neighbouring lines become one. */
function widenToLines(text: string, splices: readonly Splice[]): Splice[] {
  const spans: { start: number; end: number; text: string; copied: number }[] = [];
  for (const splice of splices) {
    let span = spans.at(-1);
    if (!span || (splice.start > span.end && lineStart(text, splice.start) > span.end)) {
      const start = lineStart(text, splice.start);
      span = { start, end: start, text: "", copied: start };
      spans.push(span);
    }
    span.text += text.slice(span.copied, splice.start) + splice.text;
    span.copied = splice.end;
    if (splice.end >= span.end) span.end = nextLineStart(text, splice.end);
  }
  return spans.map(({ start, end, text: head, copied }) => ({ start, end, text: head + text.slice(copied, end) }));
}

/** Leaves out the lines that are the same on both sides. */
function narrow(text: string, span: Splice): Splice[] {
  const isOneLine = nextLineStart(text, span.start) === span.end && nextLineStart(span.text, 0) === span.text.length;
  if (isOneLine) return text.slice(span.start, span.end) === span.text ? [] : [span];
  const blocks: Splice[] = [];
  let position = span.start;
  for (const part of compare(splitLines(text.slice(span.start, span.end)), splitLines(span.text))) {
    const start = position;
    if (!part.added) position += part.value.reduce((length, line) => length + line.length, 0);
    if (part.value.length === 0 || !(part.added || part.removed)) continue;
    const open = blocks.at(-1)?.end === start ? blocks.pop() : undefined;
    blocks.push({
      start: open?.start ?? start,
      end: position,
      text: (open?.text ?? "") + (part.added ? part.value.join("") : ""),
    });
  }
  return blocks;
}

function compare(before: string[], after: string[]): { value: string[]; added?: boolean; removed?: boolean }[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  const known = new Set(removed);
  const parts = added.some((line) => known.has(line))
    ? diffArrays(removed, added, { maxEditLength: MAX_DIFFERENCES })
    : undefined;
  const whole = [
    { value: removed, removed: true },
    { value: added, added: true },
  ];
  return [{ value: before.slice(0, head) }, ...(parts ?? whole)];
}
