// Gives each statement that writes YAML its place in the layout, which was read without it.
import { outputColumn } from "../../template/actions.ts";
import { FRAGMENT } from "../../template/masks.ts";
import type { Statement, Structure } from "../../template/structure.ts";
import { columnOf, countWhile, lineStart } from "../../text/lines.ts";
import { type Entry, endOf, isBlockCollection, type Node, newEntry, newNode } from "./layout.ts";

export function attachFragments(root: Node, structure: Structure, text: string): void {
  if (!isBlockCollection(root)) return;
  for (const statement of structure.statements) {
    const { start, end, role, action } = statement;
    const followsKey = /:\s+$/.test(text.slice(lineStart(text, start), start));
    const column = outputColumn(action, followsKey ? 0 : columnOf(text, start)) ?? Infinity;
    attach(root, statement, role === "output" ? column : undefined, text.slice(start, end));
  }
}

/** `column` is undefined for a statement that writes nothing, which matters only inside a scalar. */
function attach(collection: Node, statement: Statement, column: number | undefined, masked: string): void {
  const { start, end } = statement;
  const index = countWhile(collection.entries, (entry) => entry.start < start);
  const previous = collection.entries[index - 1];
  if (previous && !previous.fragment) {
    const { value } = previous;
    const isFlat = !isBlockCollection(value);
    const isInside = isFlat ? value.start < start && start < value.end : (value.entries.at(-1) as Entry).start > start;
    // Between brackets no column says where a statement belongs, so the whole collection is unknown.
    if (isInside && value.flow) Object.assign(value, { type: "fragment", flow: false, entries: [], source: FRAGMENT });
    // Keys that stand deeper than the lines before them continue an entry of those lines, whose shape is not known.
    const [first] = value.entries;
    if (
      !isFlat &&
      value.type === "map" &&
      first &&
      start < first.start &&
      column !== undefined &&
      column < first.column &&
      !first.fragment
    )
      Object.assign(value, { type: "fragment", start, end: endOf(value), entries: [], source: FRAGMENT });
    else if (!isFlat && (isInside || column === undefined || belongsTo(previous, column))) {
      attach(value, statement, column, masked);
      return;
    }
    const isOpenEnded = value.type === "empty" || value.type === "fragment" || value.type === "block";
    if (isInside || (isOpenEnded && column !== undefined && belongsTo(previous, column))) {
      if (value.type === "empty") Object.assign(value, { type: "fragment", start, source: FRAGMENT });
      value.source += masked;
      value.end = Math.max(value.end, end);
      return;
    }
  }
  if (column === undefined) return;
  const source = FRAGMENT + masked;
  const isMap = collection.type === "map";
  collection.start = Math.min(collection.start, start);
  const value = isMap ? newNode("empty", end, end) : newNode("fragment", start, end, source);
  const entry = newEntry(start, (collection.entries[0] as Entry).column, isMap ? source : undefined, start, value);
  entry.fragment = true;
  collection.entries.splice(index, 0, entry);
}

/** A list may stand in line with its key. */
function belongsTo({ column: own, key, value }: Entry, column: number): boolean {
  if (column !== own) return column > own;
  return key !== undefined && (value.type === "empty" || value.type === "fragment" || value.entries[0]?.column === own);
}
