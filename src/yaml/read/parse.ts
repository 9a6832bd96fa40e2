// Gets a syntax tree from `yaml`, also for the text that kubectl takes and `yaml` does not.

import { Composer, CST, Lexer, Parser, type YAMLError } from "yaml";
import { unmask } from "../../template/masks.ts";
import { lineEnd, lineStart } from "../../text/lines.ts";
import { ReadError } from "../errors.ts";
import { QUOTED } from "../scalars.ts";
import { MAX_DEPTH } from "./limits.ts";
import { strayTextIn } from "./stray.ts";

/** kubectl does not mind these. */
const HARMLESS = /^(?:TAG_RESOLVE_FAILED|KEY_OVER_1024_CHARS|BAD_COLLECTION_TYPE)$/;
const MAX_JOINS = 500;
const FLOW_TOKEN = new RegExp(String.raw`(?<=[\s[{,:])(?:${QUOTED.source})|(?<=\s)#[^\n]*|[[\]{}]`, "g");

export const TOO_DEEP = `This document nests deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`;

export function parseTree(text: string): CST.Document {
  let tokens = tokenize(text);
  const error = firstError(tokens);
  if (error) {
    const joined = joinUnderIndented(text);
    tokens = joined === text ? tokens : tokenize(joined);
    if (joined === text || firstError(tokens)) throw explain(error, text);
  }
  const document = tokens.find((token) => token.type === "document");
  const comments = tokens.filter((token): token is CST.SourceToken => token.type === "comment");
  return { type: "document", offset: 0, ...document, start: [...comments, ...(document?.start ?? [])] };
}

function tokenize(text: string): CST.Token[] {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > MAX_DEPTH + 2) throw new ReadError(parser.offset, TOO_DEEP);
  }
  tokens.push(...parser.end());
  return tokens.filter(({ type }) => type !== "newline" && type !== "space");
}

function firstError(tokens: CST.Token[]): YAMLError | undefined {
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, logLevel: "error" });
  return [...composer.compose(tokens, true)]
    .flatMap(({ errors }) => errors)
    .find(({ code, message }) => !HARMLESS.test(code) && !message.startsWith("Comments must be separated"));
}

/** Puts each flow collection or quoted scalar that has an under-indented line on one line. Offsets hold. */
function joinUnderIndented(text: string): string {
  let result = text;
  for (let count = 0; count < MAX_JOINS; count++) {
    const start = firstCutShort(result);
    const end = start === undefined ? undefined : endOfBracketed(result, start);
    if (start === undefined || end === undefined) break;
    const span = result.slice(start, end);
    const bare = /^["']/.test(span) ? span : span.replace(FLOW_TOKEN, (t) => (t[0] === "#" ? " ".repeat(t.length) : t));
    const line = bare.replace(/\\(?=\r?\n)|[\r\n]/g, " ");
    if (line === span) break;
    result = result.slice(0, start) + line + result.slice(end);
  }
  return result;
}

function firstCutShort(text: string): number | undefined {
  const open: number[] = [];
  let offset = 0;
  let isContent = false;
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme === CST.FLOW_END) return open[0];
    if (isContent) isContent = false;
    else if (lexeme === CST.SCALAR || lexeme === CST.DOCUMENT) {
      isContent = lexeme === CST.SCALAR;
      continue;
    } else if (lexeme === "[" || lexeme === "{") open.push(offset);
    else if (lexeme === "]" || lexeme === "}") open.pop();
    else if (/^["']/.test(lexeme) && endOfBracketed(text, offset) !== offset + lexeme.length) return open[0] ?? offset;
    offset += lexeme.length;
  }
  return undefined;
}

function endOfBracketed(text: string, start: number): number | undefined {
  QUOTED.lastIndex = FLOW_TOKEN.lastIndex = start;
  if (/["']/.test(text.charAt(start))) return QUOTED.test(text) ? QUOTED.lastIndex : undefined;
  let depth = 0;
  for (let token = FLOW_TOKEN.exec(text); token; token = FLOW_TOKEN.exec(text)) {
    depth += /^[[{]/.test(token[0]) ? 1 : /^[\]}]/.test(token[0]) ? -1 : 0;
    if (depth === 0) return FLOW_TOKEN.lastIndex;
  }
  return undefined;
}

/** The parser's words quote the text at times, which may be a secret, so the common faults get words of ours. */
function explain({ code, message, pos: [offset] }: YAMLError, text: string): ReadError {
  const line = text.slice(lineStart(text, offset), lineEnd(text, offset));
  const because = (cause: string) => new ReadError(offset, cause);
  const stray = strayTextIn(text, offset);
  if (stray) return stray;
  if (code === "TAB_AS_INDENT" || /^ *\t/.test(line)) return because("This line is indented with a tab. Use spaces.");
  if (line !== unmask(line) && /^\s*\$(?:\w+|\{.*\})\s*$/.test(unmask(line))) {
    return because("A placeholder stands for whole lines of YAML. Render the file first, as with `manifix envsubst`.");
  }
  if (code === "BLOCK_AS_IMPLICIT_KEY" || code === "MULTILINE_IMPLICIT_KEY") {
    return because(
      'A value runs into a key here. Check the indentation of this line and the next, and quote any value that holds ": ".',
    );
  }
  const cause = message.replace(/: .*| at line .*/s, "");
  return because(`This is not valid YAML: ${cause.charAt(0).toLowerCase()}${cause.slice(1)}.`);
}
