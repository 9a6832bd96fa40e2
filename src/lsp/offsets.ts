import type { Position } from "../text/lines.ts";

/** The reverse of `positionsIn`. The protocol counts otherwise: a byte order mark is a character, a lone CR a break. */
export function offsetsIn(text: string): (position: Position) => number {
  const starts = [text.startsWith("\uFEFF") ? 1 : 0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return ({ line, column }) => (starts[line - 1] ?? text.length) + column - 1;
}
