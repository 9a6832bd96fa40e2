// After an edit, the scanner reads only what has changed. A block collection reads as it did if it stands in the same
// column, and its text is the same up to the start of the content that ends it.
import { countWhile, lineStart, startingIn } from "../../text/lines.ts";
import type { Strand } from "../../text/rope.ts";
import type { Cursor } from "./cursor.ts";
import { type Entry, type Layout, type Node, newEntry, newNode } from "./layout.ts";

/** A dash ends a list, or goes on with it, by the character that follows it. */
const LOOKAHEAD = 2;

type Moved = NonNullable<Node["moved"]>;

export class Unedited {
  /** In the order of the new text. */
  private readonly collections: Moved[] = [];
  private passed = 0;

  /** `before` is the scanner's layout of the text that the strands point into. */
  constructor(
    private readonly before: Layout,
    strands: readonly Strand[],
  ) {
    let offset = 0;
    for (let index = 0; index < strands.length; index++) {
      const { text, origin } = strands[index] as Strand;
      if (origin !== undefined) {
        const end = origin + text.length;
        const endsBothTexts = index === strands.length - 1 && end === before.root.next;
        this.collect(before.root, origin, endsBothTexts ? end : end - LOOKAHEAD, offset - origin);
      }
      offset += text.length;
    }
  }

  /** The collection at the cursor, if it is unedited. The cursor goes to the content after it. */
  take(cursor: Cursor): Node | undefined {
    for (; this.passed < this.collections.length; this.passed++) {
      const { node, shift } = this.collections[this.passed] as Moved;
      if (node.start + shift < cursor.offset) continue;
      if (node.start + shift > cursor.offset || (node.entries[0] as Entry).column !== cursor.column) break;
      const { comments } = this.before;
      for (const { start, end } of startingIn(comments, node.start, node.next)) {
        cursor.comments.push({ start: start + shift, end: end + shift });
      }
      cursor.offset = node.next + shift;
      cursor.lineStart = lineStart(cursor.text, cursor.offset);
      cursor.skip();
      return shift === 0 ? node : movedCopy(node, shift);
    }
    return undefined;
  }

  /** Finds the largest collections inside `outer` that lie between two offsets. */
  private collect({ entries }: Node, from: number, to: number, shift: number): void {
    const first = entries.length > 8 ? Math.max(0, countWhile(entries, ({ start }) => start <= from) - 1) : 0;
    for (let index = first; index < entries.length; index++) {
      const { start, value: node } = entries[index] as Entry;
      if (start >= to) return;
      if (node.next <= from) continue;
      if (node.start >= from && node.next <= to) this.collections.push({ node, shift });
      else this.collect(node, from, to, shift);
    }
  }
}

/** It has its value, and gets its entries when they are asked for. Most are never. */
function movedCopy(node: Node, shift: number): Node {
  const copy = newNode(node.type, node.start + shift, node.end + shift, node.source, node.value, [], node.flow);
  if (node.next > 0) copy.next = node.next + shift;
  if (node.entries.length > 0) copy.moved = { node, shift };
  return copy;
}

/** Gives a collection that an edit has moved its entries. */
export function openMoved(copy: Node): void {
  if (!copy.moved) return;
  const { node, shift } = copy.moved;
  copy.moved = undefined;
  for (let index = 0; index < node.entries.length; index++) {
    const { start, column, key, head, value, keyNode, flow } = node.entries[index] as Entry;
    const ownKey = keyNode && movedCopy(keyNode, shift);
    copy.entries.push(newEntry(start + shift, column, key, head + shift, movedCopy(value, shift), ownKey, flow));
  }
}

export function openAllMoved(node: Node): void {
  openMoved(node);
  for (let index = 0; index < node.entries.length; index++) openAllMoved((node.entries[index] as Entry).value);
}
