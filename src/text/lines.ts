const SHORT_LINE = 40;

/** Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Returns a function from an offset to its position. The text is indexed only as far as it is asked about. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [text.startsWith("\uFEFF") ? 1 : 0];
  let indexed = 0;
  return (offset) => {
    while (indexed >= 0 && indexed <= offset) {
      indexed = text.indexOf("\n", indexed) + 1 || -1;
      if (indexed > 0) starts.push(indexed);
    }
    // Most questions come in order, and are about the last line indexed but one.
    const isLatest = starts.length > 1 && indexed > offset && (starts[starts.length - 2] as number) <= offset;
    const line = isLatest ? starts.length - 1 : countWhile(starts, (start) => start <= offset) || 1;
    return { line, column: Math.max(1, offset - (starts[line - 1] as number) + 1) };
  };
}

/** How many leading items pass the test, in a list where all that pass come first. */
export function countWhile<T>(items: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The items that start in a range, of a list in the order of their starts. */
export function startingIn<T extends { readonly start: number }>(items: readonly T[], start: number, end: number): T[] {
  if (items.length === 0) return [];
  const countBefore = (offset: number) => countWhile(items, (item) => item.start < offset);
  return items.slice(countBefore(start), countBefore(end));
}

export function lineStart(text: string, offset: number): number {
  // Lines are short, and `lastIndexOf` leaves compiled code.
  let start = Math.min(offset, text.length);
  for (const near = Math.max(0, start - SHORT_LINE); start > near; start--)
    if (text.charCodeAt(start - 1) === 10) return start;
  return start <= 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
}

/** The offset of the line's break, or of the end of the text. */
export function lineEnd(text: string, offset: number): number {
  const feed = text.indexOf("\n", offset);
  if (feed < 0) return text.length;
  return feed > offset && text[feed - 1] === "\r" ? feed - 1 : feed;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}
