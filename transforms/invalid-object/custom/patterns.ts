// Go's regular expressions. JavaScript's differ in syntax, and can take exponential time.
import type { RE2JS } from "re2js";
import { undecided } from "./schema.ts";

const compiled = new Map<string, RE2JS | undefined>();

function compile(pattern: string): RE2JS | undefined {
  const library: typeof import("re2js") = require("re2js");
  try {
    return library.RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}

function expressionOf(pattern: string): RE2JS {
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern));
  return compiled.get(pattern) ?? undecided();
}

export function matches(pattern: string, text: string): boolean {
  return expressionOf(pattern).test(text);
}

/** Empty if there is none. */
export function firstMatch(pattern: string, text: string): string {
  const matcher = expressionOf(pattern).matcher(text);
  return matcher.find() ? (matcher.group() ?? "") : "";
}
