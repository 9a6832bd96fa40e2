// Prints an edited document. Whatever was not edited is copied from its source.
import { INDENT_WIDTH, isFragment, maskAction } from "../../template/masks.ts";
import { columnOf, lineEnd, lineStart } from "../../text/lines.ts";
import { type Entry, isBlockCollection, keyEndOf } from "../read/layout.ts";
import { isPrintable } from "../scalars.ts";
import { type Content, type Item, type Member, nodeOf, type OpenCollection } from "./nodes.ts";
import { printInline } from "./print-flow.ts";
import type { Printer } from "./printer.ts";

export function printDocument(printer: Printer): void {
  const { out, text, tree } = printer;
  const { root } = tree.document.layout;
  const { value } = tree.root;
  const column =
    root.type === "empty" ? 0 : (isBlockCollection(root) && root.entries[0]?.column) || columnOf(text, root.start);
  if (value === root) out.copy(0, text.length);
  else if (isBlock(value) && value.type === "open" && value.node === root && !root.flow)
    printCollection(printer, value, column);
  else if (root.flow && nodeOf(value) === root && !isBlock(value)) {
    out.copy(0, root.start);
    printInline(printer, tree.root, 0);
    out.copy(root.end, text.length);
  } else {
    for (const comment of printer.orphans(0, text.length)) out.commentLine(comment, column);
    if (isBlock(value)) printCollection(printer, tree.open(tree.root) as OpenCollection, column);
    else printInline(printer, tree.root, 0);
    out.endLine();
  }
}

function isBlock(content: Content): boolean {
  if (content.type === "open") return !content.flow && content.parts.some((part) => part.part === "item" && !part.gone);
  return content.type !== "leaf" && isBlockCollection(content);
}

function printCollection(printer: Printer, { node, parts }: OpenCollection, column: number): void {
  const { out } = printer;
  const shift = column - (node?.entries[0]?.column ?? column);
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as Member;
    if (part.part === "item") {
      if (shift !== 0 || !copyUntouched(printer, part, column))
        printer.within(part, () => (part.gone ? printRemains : printItem)(printer, part, column));
      continue;
    }
    out.endLine();
    if (part.part === "gap") out.copy(part.start, part.end, shift);
    else out.write(part.text);
  }
}

/** Most entries of an edited collection are whole lines that stay as they are. */
function copyUntouched({ out, tree }: Printer, item: Item, column: number): boolean {
  const { source } = item;
  if (!source || !item.inPlace || item.gone || item.value !== source.value || item.key !== source.key) return false;
  if (!tree.document.isSimple || source.flow || source.column !== column || !out.isAtLineStart) return false;
  if (!tree.extents.startsLine(source.start)) return false;
  const { start, end } = tree.extents.of(source);
  out.copy(start, end);
  return true;
}

function printRemains(printer: Printer, { source, gone }: Item, column: number): void {
  if (gone === "moved" || !source || source.flow) return;
  const { start, end } = printer.tree.extents.of(source);
  for (const comment of printer.orphans(start, end)) printer.out.commentLine(comment, column);
}

function printItem(printer: Printer, item: Item, column: number): void {
  const { source, key, onlyIf } = item;
  if (onlyIf !== undefined) printStatement(printer, maskAction(`{{- if ${onlyIf} }}`), column);
  if (source?.fragment) printFragment(printer, source, column);
  else if (isFragment(key)) printStatement(printer, key.slice(1).replace(INDENT_WIDTH, String(column)), column);
  else if (source && !source.flow) printWritten(printer, item, source, column);
  else printAnew(printer, item, column);
  if (onlyIf !== undefined) printStatement(printer, maskAction("{{- end }}"), column);
}

function printStatement({ out }: Printer, action: string, column: number): void {
  out.endLine();
  out.goTo(column);
  out.write(action);
  out.endLine();
}

function printFragment({ out, tree }: Printer, source: Entry, column: number): void {
  const { start, end } = tree.extents.of(source);
  if (tree.extents.startsLine(source.start)) out.endLine();
  else if (out.isAtLineStart) out.goTo(column);
  else out.write(" ");
  out.copy(start, end, column - source.column);
}

function printWritten(printer: Printer, item: Item, source: Entry, column: number): void {
  const { out, text, tree } = printer;
  const { start, end } = tree.extents.of(source);
  const { value: old, head } = source;
  const shift = column - source.column;
  if (out.isAtLineStart) out.copy(start, Math.max(start, lineStart(text, source.start)), shift);
  else for (const comment of tree.extents.commentsIn(start, source.start)) out.commentLine(comment, column);

  const keepsShape = (item.key === undefined) === (source.key === undefined);
  const isSame = nodeOf(item.value) === old;
  const block = isBlock(item.value);
  if (item.value === old && (keepsShape || !block)) {
    printHead(printer, item, column);
    out.copy(head, end, shift);
  } else if (isSame && block && !old.flow) {
    const collection = tree.open(item) as OpenCollection;
    const inside = tree.extents.inside(old, source).start;
    printHead(printer, item, column);
    // What is left of the line may be only a space before a first entry, or the break after a key that is now a dash.
    if (text.slice(head, inside).trim() !== "" || (keepsShape && text[inside - 1] === "\n"))
      out.copy(head, inside, shift);
    printCollection(
      printer,
      collection,
      keepsShape ? (old.entries[0] as Entry).column + shift : innerColumn(printer, item, column),
    );
  } else if (!block && !isBlockCollection(old) && (isSame || isSimple(printer, source)) && !isLiteral(item.value)) {
    printHead(printer, item, column);
    out.copy(head, old.start, shift);
    if (old.type === "empty") out.write(" ");
    printInline(printer, item, shift);
    if (text.slice(old.end, lineEnd(text, old.end)).trim() === "") printComment(printer, item);
    out.copy(old.end, end, shift);
  } else {
    printAnew(printer, item, column, source);
  }
}

/** Its value can be swapped for another with nothing lost. */
function isSimple({ tree }: Printer, { value }: Entry): boolean {
  const { type, tag, start, end } = value;
  return type !== "block" && type !== "fragment" && !tag && tree.extents.commentsIn(start, end).length === 0;
}

/** `replaced` is the entry whose value gives way, and whose comments stay. */
function printAnew(printer: Printer, item: Item, column: number, replaced?: Entry): void {
  const { out, text, tree } = printer;
  const comments = replaced ? printer.orphans(replaced.head, tree.extents.of(replaced).end) : [];
  const beside =
    replaced && comments[0] && comments[0].start < lineEnd(text, replaced.head) ? comments.shift() : undefined;
  for (const comment of comments) out.commentLine(comment, column);

  printHead(printer, item, column);
  const properties = printer.properties(item);
  if (properties) out.write(` ${properties}`);
  const { value } = item;
  const literal = isLiteral(value) ? value.value : undefined;
  if (literal !== undefined) out.write(literal.endsWith("\n") ? " |" : " |-");
  else if (!isBlock(value)) {
    out.write(" ");
    printInline(printer, item, printer.shiftOf(nodeOf(value)));
  }
  if (beside) {
    out.write(/[ \t]*$/.exec(text.slice(replaced?.head, beside.start))?.[0] || " ");
    out.copy(beside.start, beside.end);
  } else printComment(printer, item);

  if (isBlock(value)) printCollection(printer, tree.open(item) as OpenCollection, innerColumn(printer, item, column));
  if (literal !== undefined) printLines(printer, literal, column);
  out.endLine();
}

function printLines({ out, tree, style }: Printer, literal: string, column: number): void {
  for (const line of literal.replace(/\n$/, "").split("\n")) {
    out.write(tree.document.eol);
    if (line !== "") out.write(" ".repeat(column + style.map) + line);
  }
}

function printHead(printer: Printer, item: Item, column: number): void {
  const { out } = printer;
  const { source, key } = item;
  out.goTo(column);
  if (key !== undefined) printer.key(item, false, "plain");
  const isAsWritten = source && !source.flow && (key === undefined) === (source.key === undefined);
  if (isAsWritten) out.copy(keyEndOf(source), source.head, column - source.column);
  else out.write(key === undefined ? "-" : ":");
}

function printComment({ out }: Printer, { comment }: Item): void {
  if (comment) out.write(` # ${comment.replace(/[^ -~\xA0-\u2027\u202A-\uFFFF]+/g, " ")}`);
}

function innerColumn({ style }: Printer, { key, value }: Item, column: number): number {
  const isList = value.type === "open" ? value.isList : value.type === "list";
  return column + (key === undefined ? style.dash : isList ? style.list : style.map);
}

/** A new string of several lines that reads best as a `|` block. */
function isLiteral(content: Content): content is Content & { value: string } {
  if (content.type !== "leaf" || content.splices || content.quoting || typeof content.value !== "string") return false;
  return /^\S.*\n/.test(content.value) && /\S\n?$/.test(content.value) && isPrintable(content.value);
}
