// Go's regular expressions. JavaScript's differ in syntax, and can take exponential time.
import type { RE2JS } from "re2js";
import { Undecided } from "./schema.ts";

const compiled = new Map<string, RE2JS | undefined>();

function compile(pattern: string): RE2JS | undefined {
  const library: typeof import("re2js") = require("re2js");
  try {
    return library.RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}

export function matches(pattern: string, text: string): boolean {
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern));
  const expression = compiled.get(pattern);
  if (!expression) throw new Undecided();
  return expression.test(text);
}
