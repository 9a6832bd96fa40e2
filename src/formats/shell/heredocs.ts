import { nextLineStart } from "../../text/lines.ts";
import type { Span } from "../../yaml/read/split.ts";

export interface Heredoc {
  /** The body, in whole lines. */
  readonly start: number;
  readonly end: number;
  /** The command line that holds the `<<`, with its continuation lines. */
  readonly command: string;
  /** Its word is not quoted, so the shell expands `$`, backticks and backslashes in it. */
  readonly expands: boolean;
}

const OPERATOR = /<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|\\.|[^\s;&|<>()'"\\])+)/y;
const SKIPPED = /\\[\s\S]|<<<|\$?\(\([^\n]*?\)\)/y;
const SKIPPED_OUTSIDE_QUOTES = /\$'(?:\\.|[^'\\])*'|'[^']*'|(?<![^\s;&|(])#[^\n]*/y;

/** The heredocs of a script. A `<<` in a comment, a string, a sum or another heredoc starts none. */
export function heredocsIn(script: string): Heredoc[] {
  const heredocs: Heredoc[] = [];
  /** The double quotes and parentheses that are open. Commands start anew in `"$(…)"`. */
  const open: string[] = [];
  let waiting: RegExpExecArray[] = [];
  let commandStart = 0;

  for (let at = 0; at < script.length; ) {
    const character = script[at];
    const inString = open.at(-1) === '"';
    const skipped = matchAt(SKIPPED, script, at) ?? (inString ? null : matchAt(SKIPPED_OUTSIDE_QUOTES, script, at));
    const operator = skipped || inString ? null : matchAt(OPERATOR, script, at);
    if (operator) waiting.push(operator);
    else if (skipped) {
      // Nothing in it counts.
    } else if (character === (inString ? '"' : ")")) open.pop();
    else if (character === '"' || (character === "(" && (!inString || script[at - 1] === "$"))) open.push(character);
    at += (skipped ?? operator)?.[0].length ?? 1;
    if (character !== "\n" || inString) continue;

    const line = script.slice(commandStart, at);
    const bodies = waiting.map(([, dash, word = ""]) => {
      const start = at;
      const end = endOfBody(script, start, word.replace(/['"\\]/g, ""), dash === "-");
      at = nextLineStart(script, end);
      return { start, end, expands: !/['"\\]/.test(word) };
    });
    // A line that ends in a pipe goes on after the bodies.
    const continues = /\|\s*$/.test(line);
    const command = continues ? line + script.slice(at, nextLineStart(script, at)) : line;
    for (const body of bodies) heredocs.push({ ...body, command });
    if (!continues || waiting.length > 0) commandStart = at;
    waiting = [];
  }
  return heredocs;
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function endOfBody(script: string, start: number, word: string, stripsTabs: boolean): number {
  for (let at = start; at < script.length; at = nextLineStart(script, at)) {
    const line = script.slice(at, nextLineStart(script, at)).replace(/\r?\n$/, "");
    if ((stripsTabs ? line.replace(/^\t+/, "") : line) === word) return at;
  }
  return script.length;
}

const EXPANSION = /\\[$`\\]|`[^`]*`|\$(?:[A-Za-z_]\w*|[\d@*#?$!]|[({])/g;

/** What the shell replaces in the body of a heredoc that expands. */
export function expansionsIn(script: string, { start, end }: Heredoc): Span[] {
  const body = script.slice(start, end);
  const spans: Span[] = [];
  let resume = 0;
  for (const { 0: token, index } of body.matchAll(EXPANSION)) {
    if (index < resume) continue;
    resume = /^\$[({]$/.test(token) ? afterBrackets(body, index + 1) : index + token.length;
    spans.push({ start: start + index, end: start + resume });
  }
  return spans;
}

function afterBrackets(text: string, opening: number): number {
  const closer = text[opening] === "(" ? ")" : "}";
  const token = /\\.|'[^'\n]*'|"(?:\\.|[^"\\\n])*"|[(){}]/g;
  token.lastIndex = opening;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    depth += match[0] === text[opening] ? 1 : match[0] === closer ? -1 : 0;
    if (depth === 0) return token.lastIndex;
  }
  return text.length;
}
