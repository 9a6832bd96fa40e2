// Finds the placeholders of a document.
import type { Context } from "../plugin/index.ts";
import { lineEnd } from "../text/lines.ts";

/** How placeholders are spelt. */
export type Syntax = Context["syntax"];

export interface Placeholder {
  readonly start: number;
  readonly end: number;
  readonly type: "variable" | "action";
}

const START = /\$\$(?!\{)|\$?\$\{(?!\{)|\$[A-Za-z_]|\$?\{\{|\{%|%\{|\{#/g;
const SIMPLE_NAME = /\w+\}/y;
const GO_TOKEN = /\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|`[^`]*`|\}\}|\{\{/g;
const DOLLAR_KEY = /\$(?:patch|retainKeys|ref|schema|(?:setElementOrder|deleteFromPrimitiveList)\/\w+)["']?[ \t]*:/y;
const JINJA_CLOSERS: Readonly<Record<string, string>> = { "{%": "%}", "{#": "#}" };

export function findPlaceholders(text: string, syntax: Syntax): Placeholder[] {
  const found: Placeholder[] = [];
  let closers: Map<number, number> | undefined;
  let resume = 0;
  let limit = -1;
  // Once a search has failed it would fail again, and searching again would be quadratic.
  const nextCloser: Record<string, number> = {};
  const endOfPair = (closer: string, from: number) => {
    const known = nextCloser[closer] ?? 0;
    const next = known !== -1 && known < from ? text.indexOf(closer, from) : known;
    nextCloser[closer] = next;
    return next === -1 ? undefined : next + 2;
  };

  START.lastIndex = 0;
  for (let match = START.exec(text); match; match = START.exec(text)) {
    const { 0: mark, index: start } = match;
    if (start < resume || mark === "$$" || isDollarKey(text, start)) continue;
    if (limit < start) limit = lineEnd(text, start);
    const after = start + mark.length;
    const jinjaCloser = JINJA_CLOSERS[mark];
    let end: number | undefined;
    let type: Placeholder["type"] = "action";
    if (jinjaCloser) {
      const isJinja = mark === "{%" ? syntax !== "helm" : syntax === "plain" && /^\s?$/.test(text.charAt(start - 1));
      end = isJinja ? endOfPair(jinjaCloser, after) : undefined;
      if (end && end > limit && start > 0 && text[start - 1] !== "\n") end = undefined;
    } else if (mark.endsWith("{{")) {
      end = endOfPair("}}", after);
      if (end && syntax === "helm") end = endOfGoAction(text, after);
      else if (end && end > limit && !/^-? ?\/\*/.test(text.slice(after, after + 4))) end = undefined;
    } else if (mark.endsWith("{")) {
      SIMPLE_NAME.lastIndex = after;
      if (SIMPLE_NAME.test(text)) end = SIMPLE_NAME.lastIndex;
      else {
        closers ??= matchBraces(text);
        end = closers.get(after - 1);
      }
      if (syntax !== "terraform" || mark === "$${") {
        if (mark === "%{") continue;
        type = "variable";
        if (end === undefined || end > limit) end = after - 1;
      }
    } else if (syntax !== "terraform") {
      [type, end] = ["variable", start + 1];
    }
    if (end === undefined) continue;
    found.push({ start, end, type });
    resume = end;
  }
  return found;
}

/** The keys that steer a strategic merge patch, and those of JSON Schema, only look like variables. */
function isDollarKey(text: string, offset: number): boolean {
  DOLLAR_KEY.lastIndex = offset;
  return DOLLAR_KEY.test(text);
}

/** Strings and comments inside an action may hold braces. */
function endOfGoAction(text: string, from: number): number | undefined {
  GO_TOKEN.lastIndex = from;
  for (let token = GO_TOKEN.exec(text); token && token[0] !== "{{"; token = GO_TOKEN.exec(text)) {
    if (token[0] === "}}") return GO_TOKEN.lastIndex;
  }
  return undefined;
}

/** From the offset of each `{` to the offset after its `}`. */
function matchBraces(text: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{") open.push(index);
    else if (open.length > 0) closers.set(open.pop() as number, index + 1);
  }
  return closers;
}
