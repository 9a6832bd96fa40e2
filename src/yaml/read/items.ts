// Finds the items of a `List` without parsing it, so that a large one can be read an item at a time.
import { lineStart, nextLineStart } from "../../text/lines.ts";
import type { Span } from "./split.ts";

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g;

/**
 * An item of YAML comes with its dash, and so reads as a list of one. Undefined for any other document, and for a List
 * whose items cannot be read apart.
 */
export function listItems(text: string): Span[] | undefined {
  return /^\s*\{/.test(text) ? jsonItems(text) : blockItems(text);
}

function blockItems(text: string): Span[] | undefined {
  const head = /^items:[ \t]*\r?\n(?=( *)- )/m.exec(text);
  if (!head || !/^kind: +["']?List["']?[ \t]*\r?$/m.test(text) || hasAlias(text)) return undefined;
  const dash = `${head[1]}- `;
  const outerLine = new RegExp(`^ {0,${dash.length - 2}}[^\\s#]`, "gm");
  const starts: number[] = [];
  outerLine.lastIndex = head.index + head[0].length;
  let line = outerLine.exec(text);
  for (; line && text.startsWith(dash, line.index); line = outerLine.exec(text)) starts.push(line.index);
  const end = line?.index ?? text.length;
  // Anything but the List's next key is a template's statement, or YAML too odd to cut.
  if (line && !/^\w+:\s/.test(text.slice(end, nextLineStart(text, end)))) return undefined;
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? end }));
}

function hasAlias(text: string): boolean {
  const anchors = new Set(Array.from(text.matchAll(/(?<=[\s[,])&([\w-]+)/g), ([, name]) => name));
  return anchors.size > 0 && [...text.matchAll(/(?<=[\s[,])\*([\w-]+)/g)].some(([, name]) => anchors.has(name));
}

function jsonItems(text: string): Span[] | undefined {
  const items: Span[] = [];
  let [depth, start, key, isList] = [0, 0, "", false];
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token === "{" || token === "[") {
      if (++depth === 3) start = index;
    } else if (token === "}" || token === "]") {
      if (depth-- === 3 && key === '"items"') items.push({ start: withIndentation(text, start), end: index + 1 });
    } else if (depth === 1) {
      isList ||= key === '"kind"' && token === '"List"';
      key = token;
    }
  }
  const isPlain = items.every(
    ({ start }, index) => index === 0 || text.slice(items[index - 1]?.end, start).trim() === ",",
  );
  return isList && isPlain && depth === 0 ? items : undefined;
}

function withIndentation(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return text[start - 1] === "\n" ? lineStart(text, offset) : offset;
}
