import type { Finding, TracedFinding } from "../engine/types.ts";
import { isWritten } from "./findings.ts";
import type { RenderOptions } from "./types.ts";

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function position({ file, line, column }: Finding): string {
  return `${file}:${line}:${column}`;
}

/** The object, the message and its notes, for formats that have only one text for them. */
export function wholeMessage({ object, message, notes = [] }: TracedFinding, remedy = ""): string {
  return `${object ? `${object}: ` : ""}${message}${remedy}${notes.map((note) => `\nnote: ${note}`).join("")}`;
}

/** The same, with the command that fixes it. */
export function messageWithRemedy(finding: TracedFinding, options: RenderOptions): string {
  const { fix, consequence, onRequest, check } = finding;
  if (isWritten(finding, options)) return wholeMessage(finding, " (fixed)");
  const command = `manifix --write${onRequest ? ` --with ${check}` : ""}${fix === "unsafe" ? " --unsafe" : ""}`;
  return wholeMessage(finding, fix && !consequence ? ` (${command} fixes this)` : "");
}
