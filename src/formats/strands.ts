import type { Strand } from "../text/rope.ts";
import type { Splice } from "../text/splice.ts";

/** What splices make of a text, as the strands of a rope. The splices must be in order. */
export function strandsOf(text: string, splices: readonly Splice[]): Strand[] {
  const strands: Strand[] = [];
  let origin = 0;
  for (const splice of splices) {
    strands.push({ text: text.slice(origin, splice.start), origin }, { text: splice.text });
    origin = splice.end;
  }
  strands.push({ text: text.slice(origin), origin });
  return strands.filter((strand) => strand.text !== "");
}
