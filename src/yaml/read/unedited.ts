// After an edit, the scanner reads only what has changed. A block collection reads as it did if it stands in the same
// column, and its text is the same up to the start of the content that ends it.
import { countWhile, lineStart, startingIn } from "../../text/lines.ts";
import type { Strand } from "../../text/rope.ts";
import type { Cursor } from "./cursor.ts";
import { type Entry, type Layout, type Node, newEntry, newNode } from "./layout.ts";

/** A dash ends a list, or goes on with it, by the character that follows it. */
const LOOKAHEAD = 2;

interface Moved {
  readonly node: Node;
  readonly shift: number;
}

export class Unedited {
  /** In the order of the new text. */
  private readonly collections: Moved[] = [];
  private passed = 0;
  /** The copies whose entries are still to be made. */
  private readonly hollow: (Moved & { readonly copy: Node })[] = [];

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

  /** The collection at the cursor, if it is unedited, but see `complete`. The cursor goes to the content after it. */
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
      if (shift === 0) return node;
      const copy = hollowCopy(node, shift);
      this.hollow.push({ node, shift, copy });
      return copy;
    }
    return undefined;
  }

  /** Gives the collections that were taken their entries. Most edited documents are only asked for their values. */
  complete(): void {
    for (const { node, shift, copy } of this.hollow) fill(copy, node, shift);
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

function hollowCopy({ type, start, end, next, source, value, flow }: Node, shift: number): Node {
  const copy = newNode(type, start + shift, end + shift, source, value, [], flow);
  if (next > 0) copy.next = next + shift;
  return copy;
}

function fill(copy: Node, { entries }: Node, shift: number): Node {
  for (let index = 0; index < entries.length; index++) {
    const { start, column, key, head, value, keyNode, flow } = entries[index] as Entry;
    const ownValue = fill(hollowCopy(value, shift), value, shift);
    copy.entries.push(
      newEntry(start + shift, column, key, head + shift, ownValue, keyNode && hollowCopy(keyNode, shift), flow),
    );
  }
  return copy;
}
