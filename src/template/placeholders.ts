// Finds the placeholders of a document, and masks them.
import type { Context } from "../plugin/index.ts";
import { lineEnd } from "../text/lines.ts";
import { applySplices, type Splice } from "../text/splice.ts";
import { roleOf } from "./actions.ts";
import { maskAction, maskInline, maskVariable } from "./masks.ts";

type Syntax = Context["syntax"];

export interface Placeholder {
  readonly start: number;
  readonly end: number;
  readonly type: "variable" | "action";
}

const START = /\$\$(?!\{)|\$?\$\{(?!\{)|\$[A-Za-z_]|\$?\{\{|\{%|%\{/g;
const GO_TOKEN = /\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|`[^`]*`|\}\}|\{\{/g;
const BLOCK_HEADER = /(?:^|[:-] +)[|>][-+\d]*[ \t]*(?:#.*)?$/;
const HELM_OBJECT = /\{\{[^{}\n]*(?:\.(?:Values|Release|Chart|Capabilities|Files)\b|\binclude ")/;

/** For a template that is given without its chart. */
export function looksLikeHelm(text: string): boolean {
  return text.includes("{{") && HELM_OBJECT.test(text);
}

export function maskPlaceholders(text: string, syntax: Syntax): string {
  const placeholders = joinInlineBranches(text, findPlaceholders(text, syntax));
  if (placeholders.length === 0) return text;
  // Outside a chart, the actions in a block scalar are most often its own: an alert's template, say.
  const isEmbedded = syntax === "plain" ? blockScalarTest(text) : () => false;
  const splices = placeholders.map(({ start, end, type }): Splice => {
    const mask =
      type === "variable" ? maskVariable : isEmbedded(start) || text[start + 2] === "{" ? maskInline : maskAction;
    return { start, end, text: mask(text.slice(start, end)) };
  });
  return applySplices(text, splices);
}

export function findPlaceholders(text: string, syntax: Syntax): Placeholder[] {
  const found: Placeholder[] = [];
  let closers: Map<number, number> | undefined;
  let resume = 0;
  let limit = -1;
  // Once a search has failed it would fail again, and searching again would be quadratic.
  const nextCloser = { "}}": 0, "%}": 0 };
  const endOfPair = (closer: keyof typeof nextCloser, from: number) => {
    if (nextCloser[closer] !== -1 && nextCloser[closer] < from) nextCloser[closer] = text.indexOf(closer, from);
    return nextCloser[closer] === -1 ? undefined : nextCloser[closer] + 2;
  };

  for (const { 0: mark, index: start } of text.matchAll(START)) {
    if (start < resume || mark === "$$") continue;
    if (limit < start) limit = lineEnd(text, start);
    const after = start + mark.length;
    let end: number | undefined;
    let type: Placeholder["type"] = "action";
    if (mark.endsWith("{{") || mark === "{%") {
      end = endOfPair(mark === "{%" ? "%}" : "}}", after);
      if (end && syntax === "helm") end = mark === "{%" ? undefined : endOfGoAction(text, after);
      else if (end && end > limit && !/^-? ?\/\*/.test(text.slice(after, after + 4))) end = undefined;
    } else if (mark.endsWith("{")) {
      closers ??= matchBraces(text);
      end = closers.get(after - 1);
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

/** An `if` that ends on its own line is one value, whatever its branches hold. */
function joinInlineBranches(text: string, placeholders: readonly Placeholder[]): Placeholder[] {
  const joined: Placeholder[] = [];
  let open: number[] = [];
  for (const placeholder of placeholders) {
    if (open.length > 0 && text.slice(joined.at(-1)?.end, placeholder.start).includes("\n")) open = [];
    const role = placeholder.type === "action" && roleOf(text.slice(placeholder.start, placeholder.end));
    if (role === "if" || role === "loop") open.push(joined.length);
    const [first] = role === "end" && open.length > 0 ? joined.splice(open.pop() as number) : [];
    joined.push(first ? { ...placeholder, start: first.start } : placeholder);
  }
  return joined;
}

/** Tells, for offsets in rising order, whether each is inside a block scalar. */
function blockScalarTest(text: string): (offset: number) => boolean {
  let position = 0;
  let ownerIndent: number | undefined;
  let inside = false;
  return (offset) => {
    for (; position <= offset; position = text.indexOf("\n", position) + 1 || Infinity) {
      const line = text.slice(position, lineEnd(text, position));
      const indent = line.search(/\S/);
      inside = ownerIndent !== undefined && (indent < 0 || indent > ownerIndent);
      if (!inside) ownerIndent = BLOCK_HEADER.test(line) ? Math.max(indent, line.search(/[^\s-][^\n]*:/)) : undefined;
    }
    return inside;
  };
}
