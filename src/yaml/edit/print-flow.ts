// Prints values that stand on their key's line: scalars, and collections in brackets, JSON among them.
import { type Entry, keyEndOf, type Node } from "../read/layout.ts";
import type { Span } from "../read/split.ts";
import type { Quoting } from "../scalars.ts";
import { type Content, type Item, liveItems, nodeOf, type OpenCollection } from "./nodes.ts";
import type { Printer } from "./printer.ts";

/** The manner of the nearest written flow collection. */
interface Manner {
  readonly onePerLine: boolean;
  /** Inside braces that stand on one line. */
  readonly padding: string;
  /** After a colon, and after a comma. */
  readonly space: string;
  readonly quoting: Quoting;
}

/** The text around a written entry. */
interface Slot {
  readonly lead: Span;
  readonly end: number;
  readonly comma: number | undefined;
  /** A comment at the end of its line. */
  readonly trail: Span;
}

const IN_BLOCK: Manner = { onePerLine: false, padding: "", space: " ", quoting: "plain" };
const TO_COMMA = /(?:\s|#[^\n]*\n)*,/y;
const TRAIL = /[ \t]*#[^\r\n]*/y;

export function printInline(printer: Printer, item: Item, shift: number, manner?: Manner): void {
  const content: Content = item.value;
  if (content.type === "open") printCollection(printer, content, shift, manner ?? IN_BLOCK);
  else if (content.type === "leaf") printer.leaf(content, !!manner, manner?.quoting ?? "plain", shift);
  else printer.node(content, !!manner && !item.source?.flow, shift);
}

function printCollection(printer: Printer, collection: OpenCollection, shift: number, outer: Manner): void {
  const { out, text, style } = printer;
  const node = collection.node?.flow ? collection.node : undefined;
  const slots = slotsOf(node, text);
  const written = [...slots.values()];
  const manner = node && written.length > 0 ? mannerOf(node, text, outer) : outer;
  const live = liveItems(collection);
  const indent = out.indent;
  const padding = collection.isList ? "" : manner.padding;
  let needsBreak = false;

  const breakLine = (column: number) => {
    out.endLine();
    out.goTo(column);
    needsBreak = false;
  };
  const copyGap = (start: number, end: number) => {
    if (needsBreak && !/^[ \t]*\r?\n/.test(text.slice(start, end))) breakLine(indent + style.map);
    needsBreak = false;
    out.copy(start, end, shift);
  };
  const keepComments = (start: number, end: number) => {
    for (const comment of printer.orphans(start, end)) {
      if (needsBreak || manner.onePerLine) breakLine(indent + style.map);
      else out.write(" ");
      out.copy(comment.start, comment.end);
      needsBreak = true;
    }
  };
  const lead = (slot: Slot | undefined, isFirst: boolean) => {
    const keepsOwn =
      slot && (isFirst === (slot === written[0]) || text.slice(slot.lead.start, slot.lead.end).includes("#"));
    const model = (keepsOwn ? slot : (written[isFirst ? 0 : 1] ?? (manner.onePerLine ? written[0] : undefined)))?.lead;
    if (model)
      copyGap(
        keepsOwn
          ? model.start
          : model.end - (/(?:\r?\n)?[ \t]*$/.exec(text.slice(model.start, model.end))?.[0].length ?? 0),
        model.end,
      );
    else if (manner.onePerLine || needsBreak) breakLine(indent + style.map);
    else out.write(isFirst ? padding : manner.space);
  };

  if (node) out.copy(node.start, node.start + 1);
  else out.write(collection.isList ? "[" : "{");
  if (node && written.length === 0) keepComments(node.start, node.end);
  for (const item of collection.parts) {
    if (item.part !== "item") continue;
    const slot = item.inPlace ? slots.get(item.source as Entry) : undefined;
    if (item.gone) {
      if (slot) keepComments(slot.lead.start, slot.trail.end);
      continue;
    }
    lead(slot, item === live[0]);
    printer.within(item, () => printEntry(printer, item, manner, slot ? shift : undefined));
    const hasComma = item !== live.at(-1) || written.at(-1)?.comma !== undefined;
    if (slot?.comma !== undefined) out.copy(slot.end, hasComma ? slot.comma + 1 : slot.comma, shift);
    else if (hasComma) out.write(",");
    if (slot) out.copy(slot.trail.start, slot.trail.end);
    needsBreak = !!slot && slot.trail.end > slot.trail.start;
  }

  const closing = written.at(-1)?.trail.end;
  if (node && closing !== undefined && (live.length > 0 || text.slice(closing, node.end).includes("#"))) {
    copyGap(closing, node.end);
    return;
  }
  if (needsBreak || (manner.onePerLine && live.length > 0)) breakLine(indent);
  else if (live.length > 0) out.write(padding);
  out.write(collection.isList ? "]" : "}");
}

/** `ownShift` is that of the collection, for an entry that stands where it did. */
function printEntry(printer: Printer, item: Item, manner: Manner, ownShift: number | undefined): void {
  const { out } = printer;
  const { source, key, value } = item;
  if (ownShift !== undefined && source && value === source.value && key === source.key) {
    out.copy(source.start, Math.max(source.head, source.value.end), ownShift);
    return;
  }
  if (key !== undefined) printer.key(item, true, manner.quoting);
  const keepsPunctuation = ownShift !== undefined && source && source.value.type !== "empty" && !source.value.tag;
  if (keepsPunctuation) {
    out.copy(keyEndOf(source), source.value.start, ownShift);
    if (nodeOf(value) !== source.value) printLostComments(printer, source.value);
  } else {
    const properties = printer.properties(item);
    out.write((key === undefined ? "" : `:${manner.space}`) + (properties && `${properties} `));
  }
  printInline(printer, item, ownShift ?? printer.shiftOf(nodeOf(value)), manner);
}

function printLostComments(printer: Printer, { start, end }: Node): void {
  const { out, style } = printer;
  const column = out.indent + style.map;
  for (const comment of printer.orphans(start, end)) {
    out.commentLine(comment, column);
    out.goTo(column);
  }
}

function slotsOf(node: Node | undefined, text: string): Map<Entry, Slot> {
  const slots = new Map<Entry, Slot>();
  let position = (node?.start ?? 0) + 1;
  for (const entry of node?.entries ?? []) {
    const end = Math.max(entry.head, entry.value.end);
    TO_COMMA.lastIndex = end;
    const comma = TO_COMMA.test(text) ? TO_COMMA.lastIndex - 1 : undefined;
    const start = comma === undefined ? end : comma + 1;
    TRAIL.lastIndex = start;
    const trail = { start, end: TRAIL.test(text) ? TRAIL.lastIndex : start };
    slots.set(entry, { lead: { start: position, end: entry.start }, end, comma, trail });
    position = trail.end;
  }
  return slots;
}

function mannerOf({ start, entries }: Node, text: string, outer: Manner): Manner {
  const first = entries[0] as Entry;
  const lead = text.slice(start + 1, first.start);
  const onePerLine = lead.includes("\n");
  // A list shows whether it is JSON only by the maps in it.
  const keyed = [first, first.value.entries[0]].find((entry) => entry?.keyNode);
  const quoting = keyed ? (keyed.keyNode?.type === "double" ? "double" : "plain") : outer.quoting;
  const isTight = keyed ? quoting === "double" && keyed.value.start === keyed.head : outer.space === "";
  return {
    onePerLine,
    padding: onePerLine || !first.keyNode ? outer.padding : lead,
    space: isTight ? "" : " ",
    quoting,
  };
}
