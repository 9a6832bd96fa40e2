// The scanner's place in the text, and the scalars that it reads there.
import { CST } from "yaml";
import { QUOTED, resolvePlain } from "../scalars.ts";
import { type Node, newNode } from "./layout.ts";
import type { Span } from "./split.ts";

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const DOUBLE_QUOTE = 34;
const HASH = 35;
const SINGLE_QUOTE = 39;
export const DASH = 45;
export const COLON = 58;

/** Thrown at anything that is left to `yaml`. It is no Error, since a stack would cost more than the scan. */
export const UNUSUAL = Symbol("unusual");

const BLOCK_HEADER = /([|>]-?)(?: +(#[^\r\n]*)| *)\r?\n/y;
/** A blank first line, a line of spaces or a CR. A literal block without them is only indented text. */
const ODD_LINES = /^ *\n|\n +\n|\r/;
const NEVER_STARTS_PLAIN = characterSet("&*!%@`?:,[]{}#|>\t");
const MAY_END_PLAIN = characterSet(":#\t\r\n");
const MAY_END_PLAIN_IN_FLOW = characterSet(":#\t\r\n,[]{}");

function characterSet(characters: string): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => Number(characters.includes(String.fromCharCode(code))));
}

/** The text ends in a line break, so looking one character ahead is always safe. */
export class Cursor {
  offset = 0;
  lineStart = 0;
  readonly comments: Span[] = [];

  constructor(readonly text: string) {}

  get code(): number {
    return this.offset < this.text.length ? this.text.charCodeAt(this.offset) : LF;
  }

  /** -1 at the end of the text, which closes every block. */
  get column(): number {
    return this.offset < this.text.length ? this.offset - this.lineStart : -1;
  }

  isIndicator(code: number): boolean {
    return this.code === code && isBlank(this.text.charCodeAt(this.offset + 1));
  }

  /** Passes spaces, line breaks and comments. */
  skip(): void {
    const { text } = this;
    let { offset } = this;
    for (; offset < text.length; offset++) {
      const code = text.charCodeAt(offset);
      if (code === SPACE || code === CR) continue;
      if (code === LF) this.lineStart = offset + 1;
      else if (code !== HASH) break;
      else {
        if (offset > 0 && !isBlank(text.charCodeAt(offset - 1))) throw UNUSUAL;
        const end = text.indexOf("\n", offset);
        this.comments.push({ start: offset, end: text.charCodeAt(end - 1) === CR ? end - 1 : end });
        offset = end - 1;
      }
    }
    this.offset = offset;
  }

  /** A quoted scalar, or the first line of a plain one. `indent` is the column of the block that holds it. */
  scalar(indent: number, inFlow: boolean): Node {
    const { text, offset: start, code } = this;
    if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) return this.quoted(indent);
    if (code === LF || (code < 128 && NEVER_STARTS_PLAIN[code])) throw UNUSUAL;
    if (start === this.lineStart && (text.startsWith("---", start) || text.startsWith("...", start))) throw UNUSUAL;
    this.passPlain(inFlow);
    const source = text.slice(start, this.offset);
    if (code === DASH && (source === "-" || source[1] === " ")) throw UNUSUAL;
    return scalarNode("plain", start, this.offset, source);
  }

  /** Takes in the further lines of a plain scalar, and passes what follows it. */
  continued(first: Node, indent: number): Node {
    let { end } = first;
    const comments = this.comments.length;
    for (this.skip(); this.column > indent; this.skip()) {
      if (first.type !== "plain" || this.comments.length > comments || this.lineStart < end) throw UNUSUAL;
      this.passPlain(false);
      if (this.code === COLON) throw UNUSUAL;
      end = this.offset;
    }
    if (end === first.end) return first;
    return scalarNode(
      "plain",
      first.start,
      end,
      decoded({ type: "scalar", offset: 0, indent, source: this.text.slice(first.start, end) }),
    );
  }

  block(indent: number): Node {
    const { text, offset: start } = this;
    BLOCK_HEADER.lastIndex = start;
    const [, header, comment] = BLOCK_HEADER.exec(text) ?? [];
    if (!header) throw UNUSUAL;
    const body = BLOCK_HEADER.lastIndex;
    if (comment)
      this.comments.push({ start: text.indexOf("#", start), end: text.indexOf("#", start) + comment.length });

    let [line, end, own] = [body, -1, -1];
    while (line < text.length) {
      let first = line;
      while (text.charCodeAt(first) === SPACE) first++;
      const feed = text.indexOf("\n", first);
      const last = text.charCodeAt(feed - 1) === CR ? feed - 1 : feed;
      if (first < last) {
        if (own < 0) own = first - line;
        if (first - line < own) break;
        if (text.charCodeAt(first) === TAB && text.slice(first, last).trim() === "") throw UNUSUAL;
        end = last;
      }
      line = feed + 1;
    }
    if (own <= indent) throw UNUSUAL;
    this.offset = this.lineStart = line;
    const source = text.slice(body, line);
    if (header[0] === "|" && !ODD_LINES.test(source)) {
      const lines = text.slice(body + own, end).replaceAll(`\n${" ".repeat(own)}`, "\n");
      return scalarNode("block", start, end, header === "|" ? `${lines}\n` : lines);
    }
    const props: CST.Token[] = [{ type: "block-scalar-header", offset: 0, indent, source: header }];
    return scalarNode("block", start, end, decoded({ type: "block-scalar", offset: 0, indent, props, source }));
  }

  private quoted(indent: number): Node {
    const { text, offset: start } = this;
    QUOTED.lastIndex = start;
    if (!QUOTED.test(text)) throw UNUSUAL;
    this.offset = QUOTED.lastIndex;
    const type = text[start] === '"' ? "double" : "single";
    let source = text.slice(start + 1, this.offset - 1);
    if (/[\\\n']/.test(source)) {
      for (const [, spaces = ""] of source.matchAll(/\n( *)(?![ \r\n])/g))
        if (spaces.length <= Math.max(indent, 0)) throw UNUSUAL;
      source = decoded({ type: `${type}-quoted-scalar`, offset: 0, indent, source: text.slice(start, this.offset) });
    }
    return scalarNode(type, start, this.offset, source);
  }

  private passPlain(inFlow: boolean): void {
    const { text } = this;
    const mayEnd = inFlow ? MAY_END_PLAIN_IN_FLOW : MAY_END_PLAIN;
    let { offset } = this;
    for (; ; offset++) {
      const code = text.charCodeAt(offset);
      if (code >= 128 || mayEnd[code] === 0) continue;
      if (code === TAB) throw UNUSUAL;
      if (code === HASH && text.charCodeAt(offset - 1) !== SPACE) continue;
      const next = code === COLON ? text.charCodeAt(offset + 1) : LF;
      if (isBlank(next)) break;
      if (inFlow && mayEnd[next]) throw UNUSUAL;
    }
    if (text.charCodeAt(offset) === COLON && text.charCodeAt(offset - 1) === SPACE) throw UNUSUAL;
    while (text.charCodeAt(offset - 1) === SPACE) offset--;
    this.offset = offset;
  }
}

function isBlank(code: number): boolean {
  return code === SPACE || code === LF || code === CR;
}

function scalarNode(type: Node["type"], start: number, end: number, source: string): Node {
  const node = newNode(type, start, end, source);
  node.value = type === "plain" ? resolvePlain(source) : source;
  return node;
}

/** Folding and escapes stay with `yaml`. */
function decoded(token: CST.FlowScalar | CST.BlockScalar): string {
  return CST.resolveAsScalar(token, false, () => {
    throw UNUSUAL;
  }).value;
}
