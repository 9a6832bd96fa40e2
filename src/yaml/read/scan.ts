// Reads the YAML that nearly all manifests are written in, several times faster than `yaml` does. Wherever it gives a
// layout, that is the one `yaml` gives: test/properties/scan.test.ts compares them.
import type { Value } from "../../plugin/index.ts";
import { COLON, Cursor, DASH, UNUSUAL } from "./cursor.ts";
import { commonKeyAt } from "./keys.ts";
import { type Entry, type Layout, type Node, newEntry, newNode } from "./layout.ts";
import { MAX_DEPTH } from "./limits.ts";
import type { Unedited } from "./unedited.ts";

const [COMMA, OPEN_LIST, OPEN_MAP, LITERAL, FOLDED] = [44, 91, 123, 124, 62];
/** `]` and `}` each come two codes after their opener. */
const TO_CLOSER = 2;
/** Comparing so many keys costs less than looking one up. */
const FEW_ENTRIES = 16;

export interface Scanned extends Layout {
  readonly hasRepeatedKey: boolean;
}

/** Undefined for an error, an anchor, a tag, a merge, a tab, a key that is not a string, and some repeated keys. */
export function scanLayout(text: string, unedited?: Unedited): Scanned | undefined {
  if (!text.endsWith("\n") || text.includes("\uFEFF") || (text.includes("\r") && /\r(?!\n)/.test(text)))
    return undefined;
  const cursor = new Cursor(text, unedited);
  try {
    cursor.skip();
    const root = blockNode(cursor, -1, true, 0);
    const isWhole = cursor.column < 0 && (root.type === "map" || root.type === "list");
    return isWhole
      ? { root, comments: cursor.comments, anchors: [], hasRepeatedKey: cursor.hasRepeatedKey }
      : undefined;
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}

/** Leaves the cursor at the next content. `mayNest` is false after a key on the same line. */
function blockNode(cursor: Cursor, indent: number, mayNest: boolean, depth: number): Node {
  const { code, column, offset } = cursor;
  if (depth >= MAX_DEPTH) throw UNUSUAL;
  if (mayNest && cursor.isIndicator(DASH)) return blockList(cursor, column, depth);
  if (code === LITERAL || code === FOLDED || code === OPEN_LIST || code === OPEN_MAP) {
    const node = code === LITERAL || code === FOLDED ? cursor.block(indent) : flowNode(cursor, indent, depth);
    cursor.skip();
    if (cursor.column > indent || (cursor.column >= 0 && cursor.lineStart < node.end)) throw UNUSUAL;
    return node;
  }
  const key = mayNest ? commonKeyAt(cursor) : undefined;
  if (key !== undefined) return blockMap(cursor, key, column, depth);
  const scalar = cursor.scalar(indent, false);
  if (!cursor.isIndicator(COLON)) return cursor.continued(scalar, indent);
  if (!mayNest) throw UNUSUAL;
  cursor.offset = offset;
  return blockMap(cursor, undefined, column, depth);
}

function blockMap(cursor: Cursor, firstKey: string | undefined, column: number, depth: number): Node {
  const map: Record<string, Value> = {};
  const entries: Entry[] = [];
  const node = newNode("map", cursor.offset, cursor.offset, "", map, entries, false);
  for (let key = firstKey; ; key = commonKeyAt(cursor)) {
    const start = cursor.offset;
    if (key === undefined) unusualEntry(cursor, node, column, depth);
    else {
      const head = start + key.length + 1;
      cursor.offset = head;
      if (isRepeated(key, entries, map)) cursor.hasRepeatedKey = true;
      const value = cursor.restOfLine(column) ?? blockValue(cursor, column, true, depth);
      map[key] = value.value;
      entries.push(newEntry(start, column, key, head, value, undefined, false));
    }
    if (cursor.column < column) break;
    if (cursor.column > column) throw UNUSUAL;
  }
  node.next = cursor.offset;
  return node;
}

function isRepeated(key: string, entries: readonly Entry[], map: Record<string, Value>): boolean {
  if (entries.length > FEW_ENTRIES) return map[key] !== undefined;
  for (let index = 0; index < entries.length; index++) if ((entries[index] as Entry).key === key) return true;
  return false;
}

function unusualEntry(cursor: Cursor, map: Node, column: number, depth: number): void {
  const key = cursor.scalar(column, false);
  if (!cursor.isIndicator(COLON) || (key.type !== "plain" && cursor.text.lastIndexOf("\n", key.end) > key.start))
    throw UNUSUAL;
  const head = ++cursor.offset;
  add(map, key.start, key, head, blockValue(cursor, column, true, depth), column);
}

function blockList(cursor: Cursor, column: number, depth: number): Node {
  const list: Value[] = [];
  const entries: Entry[] = [];
  const node = newNode("list", cursor.offset, cursor.offset, "", list, entries, false);
  do {
    const start = cursor.offset++;
    const value = cursor.restOfLine(column) ?? blockValue(cursor, column, false, depth);
    list.push(value.value);
    entries.push(newEntry(start, column, undefined, start + 1, value, undefined, false));
  } while (cursor.column === column && cursor.isIndicator(DASH));
  node.next = cursor.offset;
  return node;
}

/** What follows a colon or a dash. */
function blockValue(cursor: Cursor, indent: number, inMap: boolean, depth: number): Node {
  const head = cursor.offset;
  cursor.skip();
  // A list may stand in line with its key.
  const isInside = cursor.column > indent || (inMap && cursor.column === indent && cursor.isIndicator(DASH));
  if (!isInside) return newNode("empty", head, head);
  const mayNest = !inMap || cursor.lineStart > head;
  return (mayNest && cursor.unedited?.take(cursor)) || blockNode(cursor, indent, mayNest, depth + 1);
}

function flowNode(cursor: Cursor, indent: number, depth: number): Node {
  const { code, offset } = cursor;
  if (code !== OPEN_LIST && code !== OPEN_MAP) return cursor.scalar(indent, true);
  if (depth >= MAX_DEPTH) throw UNUSUAL;
  const node = newNode(code === OPEN_MAP ? "map" : "list", offset, offset, "", code === OPEN_MAP ? {} : [], [], true);
  cursor.offset++;
  while (nextInFlow(cursor, indent) !== code + TO_CLOSER) {
    const start = cursor.offset;
    const key = code === OPEN_MAP ? cursor.scalar(indent, true) : undefined;
    if (key && cursor.code !== COLON) throw UNUSUAL;
    const head = key ? ++cursor.offset : start;
    nextInFlow(cursor, indent);
    add(node, start, key, head, flowNode(cursor, indent, depth + 1), 0);
    if (nextInFlow(cursor, indent) === COMMA) cursor.offset++;
    else if (cursor.code !== code + TO_CLOSER) throw UNUSUAL;
  }
  node.end = ++cursor.offset;
  return node;
}

function nextInFlow(cursor: Cursor, indent: number): number {
  cursor.skip();
  if (cursor.column <= indent) throw UNUSUAL;
  return cursor.code;
}

function add(parent: Node, start: number, keyNode: Node | undefined, head: number, value: Node, column: number): void {
  const key = keyNode?.source;
  if (key === undefined) (parent.value as Value[]).push(value.value);
  else {
    const map = parent.value as Record<string, Value>;
    // What every object inherits, such as `__proto__`, counts as repeated.
    if (keyNode?.value !== key || key === "<<" || map[key] !== undefined) throw UNUSUAL;
    map[key] = value.value;
  }
  parent.entries.push(newEntry(start, column, key, head, value, keyNode, parent.flow));
}
