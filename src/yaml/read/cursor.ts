// The scanner's place in the text, and the scalars that it reads there.
import { CST } from "yaml";
import { QUOTED, resolvePlain } from "../scalars.ts";
import { type Entry, type Node, newNode } from "./layout.ts";
import type { Span } from "./split.ts";
import type { Unedited } from "./unedited.ts";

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

const SHARED_CODES = new Uint16Array(2 ** 16);
const SHARED_BYTES = Buffer.from(SHARED_CODES.buffer);
const NO_ENTRIES: Entry[] = [];
const BLOCK_HEADER = /([|>][-+]?)(?: +(#[^\r\n]*)| *)\r?\n/y;
/** A blank first line, a line of spaces or a CR. A literal block without them is only indented text. */
const ODD_LINES = /^ *\n|\n +\n|\r/;
export const WORD = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
const NEVER_STARTS_PLAIN = characterSet("&*!%@`?:,[]{}#|>\t");
const STARTS_WORD = characterSet(`${WORD}/`);
const MAY_END_PLAIN = characterSet(":#\t\r\n");
const MAY_END_PLAIN_IN_FLOW = characterSet(":#\t\r\n,[]{}");

export function characterSet(characters: string): Uint8Array {
  const set = new Uint8Array(128);
  for (let index = 0; index < characters.length; index++) set[characters.charCodeAt(index)] = 1;
  return set;
}

/** The text ends in a line break, so looking one character ahead is always safe. */
export class Cursor {
  offset = 0;
  lineStart = 0;
  /** That of the content which `skip` last came to. It is -1 at the end of the text, which closes every block. */
  column = 0;
  readonly comments: Span[] = [];
  hasRepeatedKey = false;

  /** The text's code units and one more line break. Reading an array is three times as fast as `charCodeAt`. */
  readonly codes: Uint16Array;
  private readonly length: number;

  constructor(
    readonly text: string,
    readonly unedited: Unedited | undefined,
  ) {
    this.length = text.length;
    this.codes = text.length < SHARED_CODES.length ? SHARED_CODES : new Uint16Array(text.length + 1);
    (this.codes === SHARED_CODES ? SHARED_BYTES : Buffer.from(this.codes.buffer)).write(text, "utf16le");
    this.codes[text.length] = LF;
  }

  get code(): number {
    return this.codes[this.offset] as number;
  }

  isIndicator(code: number): boolean {
    return this.codes[this.offset] === code && isBlank(this.codes[this.offset + 1]);
  }

  /** Passes spaces, line breaks and comments. */
  skip(): void {
    const { text, codes, length } = this;
    let { offset } = this;
    for (; offset < length; offset++) {
      const code = codes[offset] as number;
      if (code === SPACE || code === CR) continue;
      if (code === LF) this.lineStart = offset + 1;
      else if (code !== HASH) break;
      else {
        if (offset > 0 && !isBlank(codes[offset - 1])) throw UNUSUAL;
        const end = text.indexOf("\n", offset);
        this.comments.push({ start: offset, end: codes[end - 1] === CR ? end - 1 : end });
        offset = end - 1;
      }
    }
    this.offset = offset;
    this.column = offset < length ? offset - this.lineStart : -1;
  }

  /**
   * The commonest value, in one pass: plain text after one space that ends its line, above a line that is indented no
   * more than `indent`. For anything else it gives undefined, and the cursor stays.
   */
  restOfLine(indent: number): Node | undefined {
    const { codes } = this;
    const start = this.offset + 1;
    let code = codes[start] as number;
    if (codes[start - 1] !== SPACE || code >= 128 || STARTS_WORD[code] === 0) return undefined;
    let end = start;
    do code = codes[++end] as number;
    while (code >= 128 || MAY_END_PLAIN[code] === 0 || (code === COLON && (codes[end + 1] as number) > SPACE));
    if (code !== LF || codes[end - 1] === SPACE) return undefined;
    let next = end + 1;
    while (codes[next] === SPACE) next++;
    code = codes[next] as number;
    const column = next < this.length ? next - end - 1 : -1;
    if (column >= 0 && (column > indent || code < SPACE || code === HASH)) return undefined;
    this.offset = next;
    this.lineStart = end + 1;
    this.column = column;
    const source = this.text.slice(start, end);
    return newNode("plain", start, end, source, resolvePlain(source), NO_ENTRIES, false);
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
    const { text, codes, offset: start } = this;
    BLOCK_HEADER.lastIndex = start;
    const [, header, comment] = BLOCK_HEADER.exec(text) ?? [];
    if (!header) throw UNUSUAL;
    const body = BLOCK_HEADER.lastIndex;
    if (comment)
      this.comments.push({ start: text.indexOf("#", start), end: text.indexOf("#", start) + comment.length });

    let line = body;
    let end = -1;
    let own = -1;
    while (line < text.length) {
      let first = line;
      while (codes[first] === SPACE) first++;
      const feed = text.indexOf("\n", first);
      const last = codes[feed - 1] === CR ? feed - 1 : feed;
      if (first < last) {
        if (own < 0) own = first - line;
        if (first - line < own || own <= indent) break;
        if (codes[first] === TAB && text.slice(first, last).trim() === "") throw UNUSUAL;
        end = last;
      }
      line = feed + 1;
    }
    const keeps = header[1] === "+";
    if (end < 0) {
      if (keeps) throw UNUSUAL;
      this.offset = this.lineStart = body;
      return scalarNode("block", start, start + header.length, "");
    }
    this.offset = this.lineStart = line;
    const source = text.slice(body, line);
    if (keeps) end = line - (codes[line - 2] === CR ? 2 : 1);
    else if (header[0] === "|" && !ODD_LINES.test(source)) {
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
    if (source !== "" && /[\\\n']/.test(source)) {
      for (const [, spaces = ""] of source.matchAll(/\n( *)(?![ \r\n])/g))
        if (spaces.length <= Math.max(indent, 0)) throw UNUSUAL;
      source = decoded({ type: `${type}-quoted-scalar`, offset: 0, indent, source: text.slice(start, this.offset) });
    }
    return scalarNode(type, start, this.offset, source);
  }

  private passPlain(inFlow: boolean): void {
    const { codes } = this;
    const mayEnd = inFlow ? MAY_END_PLAIN_IN_FLOW : MAY_END_PLAIN;
    let { offset } = this;
    for (; ; offset++) {
      const code = codes[offset] as number;
      if (code >= 128 || mayEnd[code] === 0) continue;
      if (code === TAB) throw UNUSUAL;
      if (code === HASH && codes[offset - 1] !== SPACE) continue;
      const next = code === COLON ? (codes[offset + 1] as number) : LF;
      if (isBlank(next)) break;
      if (inFlow && mayEnd[next]) throw UNUSUAL;
    }
    if (codes[offset] === COLON && codes[offset - 1] === SPACE) throw UNUSUAL;
    while (codes[offset - 1] === SPACE) offset--;
    this.offset = offset;
  }
}

export function isBlank(code: number | undefined): boolean {
  return code === SPACE || code === LF || code === CR;
}

function scalarNode(type: Node["type"], start: number, end: number, source: string): Node {
  return newNode(type, start, end, source, type === "plain" ? resolvePlain(source) : source, NO_ENTRIES);
}

/** Folding and escapes stay with `yaml`. */
function decoded(token: CST.FlowScalar | CST.BlockScalar): string {
  return CST.resolveAsScalar(token, false, () => {
    throw UNUSUAL;
  }).value;
}
