import { type Diagnostic, DiagnosticSeverity, Range } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { lineEnd } from "../text/lines.ts";
import { offsetsIn } from "./offsets.ts";
import type { Problem } from "./questions.ts";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

/** A finding has only a start. What is marked is the quoted string, comment, key or value that starts there. */
const MARKED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|#.*|\S+?(?=:?(?:\s|$)|[,\]}]+(?:\s|$)))/;

export function diagnosticsOf(document: TextDocument, problems: readonly Problem[]): Diagnostic[] {
  const text = document.getText();
  const offsetOf = offsetsIn(text);
  return problems.map((problem) => {
    const { severity, check, link, message, notes = [], consequences } = problem;
    const start = offsetOf(problem);
    const length = MARKED.exec(text.slice(start, lineEnd(text, start)))?.[0].length ?? 0;
    return {
      range: Range.create(document.positionAt(start), document.positionAt(start + length)),
      severity: SEVERITIES[severity],
      source: "manifix",
      code: check,
      codeDescription: link ? { href: link } : undefined,
      message: [message, ...notes, ...consequences.map((each) => `With the fix: ${each}`)].join("\n"),
    };
  });
}

/** Without it, a file that could not be checked would look sound. */
export function notChecked(document: TextDocument, why: string): Diagnostic[] {
  if (!/\b(?:apiVersion|kind)["']?:/.test(document.getText())) return [];
  const message = `This file was not checked: ${why}`;
  return [{ range: document.getLineRange(0), severity: DiagnosticSeverity.Warning, source: "manifix", message }];
}
