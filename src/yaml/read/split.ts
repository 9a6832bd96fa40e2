import { nextLineStart } from "../../text/lines.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

const separatorAt = (indent: number) =>
  new RegExp(String.raw`(?<=^\uFEFF?|\n) {0,${indent}}(?:---|\.\.\.)(?=[\s#]|$)([ \t]*(?:#[^\n]*)?\r?(?:\n|$))?`, "y");
const UNINDENTED = separatorAt(0);

/** The documents of a stream, without their separators. Like kubectl, it splits before it parses. */
export function* splitDocuments(text: string, indent = 0): Generator<Span> {
  const separator = indent === 0 ? UNINDENTED : separatorAt(indent);
  let start = text.startsWith("\uFEFF") ? 1 : 0;
  for (const { index } of text.matchAll(indent > 0 ? /^ *(?:---|\.\.\.)/gm : /---|\.\.\./g)) {
    separator.lastIndex = index;
    const match = index >= start && separator.exec(text);
    if (!match) continue;
    yield* splitJson(text, start, index);
    // A comment beside the separator belongs to the document that follows.
    const comment = match[1]?.indexOf("manifix-ignore") ?? -1;
    start = comment >= 0 ? text.indexOf("#", index) : match[1] ? nextLineStart(text, index) : index + match[0].length;
  }
  yield* splitJson(text, start, text.length);
}

/** kubectl also takes JSON objects one after another. */
export function* splitJson(text: string, from: number, end: number): Generator<Span> {
  const body = text.slice(from, end);
  let start = from;
  if (/^\s*\{\s*"/.test(body) && /\}\s*\{/.test(body)) {
    let depth = 0;
    for (const { 0: token, 1: gap, index } of body.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|\{|\}(\s*(?=\{))?/g)) {
      depth += token === "{" ? 1 : token[0] === "}" ? -1 : 0;
      if (depth !== 0 || gap === undefined) continue;
      yield { start, end: from + index + token.length };
      start = from + index + token.length;
    }
  }
  if (start < end) yield { start, end };
}
