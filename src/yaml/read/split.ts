import { nextLineStart } from "../../text/lines.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

const separatorAt = (indent: number) =>
  new RegExp(String.raw`(?<=^\uFEFF?|\n) {0,${indent}}(?:---|\.\.\.)(?=[\s#]|$)([ \t]*(?:#[^\n]*)?\r?(?:\n|$))?`, "y");
const UNINDENTED = separatorAt(0);
const DASHES_OR_DOTS = /---|\.\.\./g;

/** The documents of a stream, without their separators. Like kubectl, it splits before it parses. */
export function splitDocuments(text: string, indent = 0): Span[] {
  const separator = indent === 0 ? UNINDENTED : separatorAt(indent);
  const candidate = indent === 0 ? DASHES_OR_DOTS : /^ *(?:---|\.\.\.)/gm;
  const spans: Span[] = [];
  let start = text.startsWith("\uFEFF") ? 1 : 0;
  for (let found = candidate.exec(text); found; found = candidate.exec(text)) {
    const { index } = found;
    separator.lastIndex = index;
    const match = index >= start && separator.exec(text);
    if (!match) continue;
    splitJson(text, start, index, spans);
    // A comment beside the separator belongs to the document that follows.
    const comment = match[1]?.indexOf("manifix-ignore") ?? -1;
    start = comment >= 0 ? text.indexOf("#", index) : match[1] ? nextLineStart(text, index) : index + match[0].length;
  }
  return splitJson(text, start, text.length, spans);
}

/** kubectl also takes JSON objects one after another. They are added to `spans`. */
export function splitJson(text: string, from: number, end: number, spans: Span[] = []): Span[] {
  const body = text.slice(from, end);
  let start = from;
  if (/^\s*\{\s*"/.test(body) && /\}\s*\{/.test(body)) {
    let depth = 0;
    for (const { 0: token, 1: gap, index } of body.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|\{|\}(\s*(?=\{))?/g)) {
      depth += token === "{" ? 1 : token[0] === "}" ? -1 : 0;
      if (depth !== 0 || gap === undefined) continue;
      spans.push({ start, end: from + index + token.length });
      start = from + index + token.length;
    }
  }
  if (start < end) spans.push({ start, end });
  return spans;
}
