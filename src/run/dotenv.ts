import { parse } from "dotenv";
import { positionsIn } from "../text/lines.ts";
import { UsageError } from "./errors.ts";

const BLANKS_AND_COMMENT = /\s+|#[^\n]*/y;
const NAME = /(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:(?=[ \t]))/y;
const EXPORT_ONLY = /export[ \t]+(\w+)[ \t]*(?=\n|$)/y;
const QUOTED = /[ \t]*(["'`])(?:\\\1|(?!\1)[\s\S])*\1(?=[ \t]*(?:#|\n|$))/y;
const REST_OF_LINE = /[^\n]*/y;

/**
 * dotenv reads the values. It also skips lines and cuts values short without a word, so it is given one entry at a
 * time, and an entry that it would misread is refused. No message repeats a line, which may hold a secret.
 */
export function parseDotenv(source: string, file: string): Map<string, string> {
  const text = source.replace(/\r\n?/g, "\n");
  const variables = new Map<string, string>();
  let offset = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  const refusal = (problem: string) => new UsageError(`${file}:${positionsIn(text)(offset).line}: ${problem}`);

  while (offset < text.length) {
    if (take(BLANKS_AND_COMMENT)) continue;
    // Files that a shell also reads may export a name after setting it.
    if (variables.has(take(EXPORT_ONLY)?.[1] ?? "")) continue;
    const name = take(NAME)?.[1];
    if (name === undefined) {
      throw refusal("this line is not NAME=VALUE: mend it, start it with #, or quote the value that it continues");
    }
    const quoted = take(QUOTED)?.[0];
    const written = quoted ?? take(REST_OF_LINE)?.[0] ?? "";
    const problem = quoted === undefined ? ambiguity(written) : undefined;
    if (problem) throw refusal(`the value of ${name} ${problem}`);
    variables.set(name, parse(`VALUE=${written}`).VALUE ?? "");
  }
  return variables;
}

function ambiguity(written: string): string | undefined {
  const comment = written.indexOf("#");
  const value = comment < 0 ? written : written.slice(0, comment);
  if (/^\s*["'`]/.test(value) && !/^(["'`]).*\1$/.test(value.trim())) {
    return "opens a quote that does not close at its end: close it, or put the whole value in another kind of quotes";
  }
  if (comment >= 0 && !/\s$/.test(value)) {
    return "would be cut off at a #: quote the value, or put a space before the comment";
  }
  return undefined;
}
