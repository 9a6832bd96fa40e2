import type { Position } from "../text/lines.ts";

/**
 * The reverse of `positionsIn`. A finding's position cannot go to the editor as it is, because the protocol counts a byte
 * order mark as a character and a lone CR as a line break.
 */
export function offsetsIn(text: string): (position: Position) => number {
  const starts = [text.startsWith("\uFEFF") ? 1 : 0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return ({ line, column }) => (starts[line - 1] ?? text.length) + column - 1;
}
