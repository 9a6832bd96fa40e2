// Writes a value as a document of its own, in the style of a neighbour and with comments from it.
import type { Path, Value } from "../../plugin/index.ts";
import { lineEnd, lineStart } from "../../text/lines.ts";
import { applySplices, type Splice } from "../../text/splice.ts";
import { Document } from "../document.ts";
import { EditTree } from "./edit-tree.ts";
import { Extents } from "./extents.ts";
import { verify } from "./index.ts";
import { printDocument } from "./print-block.ts";
import { Printer } from "./printer.ts";
import { styleOf } from "./style.ts";

export interface Comment {
  /** The field of the new document that it belongs to. */
  readonly path: Path;
  /** With its `#`. */
  readonly text: string;
  readonly isAtLineEnd: boolean;
}

interface Wanted {
  readonly path: Path;
  readonly from?: Path | undefined;
  readonly text?: string | undefined;
}

/** A comment inside two of the fields that are asked for goes with the inner one. */
export function commentsFor(document: Document, wanted: readonly Wanted[]): Comment[] {
  const extents = new Extents(document);
  const { text } = document;
  const sources = wanted.map(({ from }) => {
    if (from?.length === 0) return { start: 0, end: document.layout.root.start, line: -1 };
    const { entry, exact } = from ? document.locate(from) : { entry: undefined, exact: false };
    if (!entry || !exact) return undefined;
    const { start, end } = entry.flow ? { start: entry.start, end: entry.value.end } : extents.of(entry);
    return { start, end, line: lineStart(text, entry.start) };
  });
  const sizeAround = (offset: number, span: (typeof sources)[number]) =>
    span && span.start <= offset && offset < span.end ? span.end - span.start : Infinity;

  return wanted.flatMap(({ path, text: own }, index) => {
    const source = sources[index];
    const copied = (source ? extents.commentsIn(source.start, source.end) : [])
      .filter(({ start }) => sources.every((other) => sizeAround(start, other) >= sizeAround(start, source)))
      .map(({ start, end }) => ({
        path,
        text: text.slice(start, end),
        isAtLineEnd: lineStart(text, start) === source?.line,
      }));
    const lines = own?.split(/[\p{Cc}\p{Zl}\p{Zp}]+/u) ?? [];
    return [...lines.map((line) => ({ path, text: `# ${line}`.trimEnd(), isAtLineEnd: false })), ...copied];
  });
}

export function printNewDocument(value: Value, comments: readonly Comment[], neighbour: Document): string {
  const empty = new Document("null\n");
  const tree = new EditTree(empty);
  tree.apply({ op: "set", path: [], value });
  const printer = new Printer(tree, styleOf(neighbour));
  printDocument(printer);
  const bare = new Document(printer.out.strands.map(({ text }) => text).join(""));
  const text = applySplices(bare.text, commentSplices(bare, comments));
  return verify(empty, text, value, false).text;
}

function commentSplices(document: Document, comments: readonly Comment[]): Splice[] {
  const { text } = document;
  const ended = new Set<number>();
  const splices = comments.map(({ path, text: comment, isAtLineEnd }) => {
    const { entry } = document.locate(path);
    const start = entry ? lineStart(text, entry.start) : 0;
    if (entry && isAtLineEnd && !ended.has(start)) {
      ended.add(start);
      return { start: lineEnd(text, start), end: lineEnd(text, start), text: ` ${comment}` };
    }
    const indent = /^ */.exec(text.slice(start, entry?.start ?? 0))?.[0] ?? "";
    return { start, end: start, text: `${indent}${comment}\n` };
  });
  return splices.sort((a, b) => a.start - b.start);
}
