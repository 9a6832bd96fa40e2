import type { Path, Value } from "../plugin/index.ts";
import { Rope } from "../text/rope.ts";
import type { Splice } from "../text/splice.ts";
import { Document } from "./document.ts";
import { edit } from "./edit/index.ts";
import type { Operation } from "./edit/operations.ts";
import { isBlockCollection } from "./read/layout.ts";
import { type Span, splitDocuments } from "./read/split.ts";

/** A document's text under edit. A last line without a break gets one until `splicesOf` is asked. */
export function ropeOf(text: string): Rope {
  const whole = { text, origin: 0 };
  return new Rope(
    text.endsWith("\n") ? [whole] : [whole, { text: text.includes("\r\n") ? "\r\n" : "\n", origin: undefined }],
  );
}

export function splicesOf(rope: Rope, original: string): Splice[] {
  if (original.endsWith("\n") || rope.text === "") return rope.splices(original);
  const excess = rope.text.endsWith("\r\n") ? 2 : 1;
  return new Rope(rope.slice(0, rope.text.length - excess)).splices(original);
}

/** The value of each document, with placeholders read as the text that they are. Throws a ReadError. */
export function readValues(text: string): Value[] {
  return splitDocuments(text).map(({ start, end }) => new Document(ropeOf(text.slice(start, end)).text).value);
}

/** The splices that make edits in some documents, which are numbered as `readValues` gives them. */
export function editDocuments(text: string, edits: ReadonlyMap<number, readonly Operation[]>): Splice[] {
  return splitDocuments(text).flatMap(({ start, end }, index) => {
    const own = edits.get(index);
    if (!own) return [];
    const original = text.slice(start, end);
    const rope = ropeOf(original);
    const edited = rope.edited(edit([new Document(rope.text)], [own]).strands);
    return splicesOf(edited, original).map((each) => ({ ...each, start: each.start + start, end: each.end + start }));
  });
}

/** Where the value at a path starts, or its key if it is a block collection. */
export function offsetIn(text: string, document: number, path: Path): number {
  const { start, end } = splitDocuments(text)[document] as Span;
  const read = new Document(ropeOf(text.slice(start, end)).text);
  const { entry } = read.locate(path);
  if (!entry) return start + read.layout.root.start;
  return start + (isBlockCollection(entry.value) ? entry : entry.value).start;
}
