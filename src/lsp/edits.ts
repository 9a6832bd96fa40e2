import { pathToFileURL } from "node:url";
import { Range, TextEdit, type WorkspaceEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { lineStart, nextLineStart } from "../text/lines.ts";
import { applySplices, type Splice } from "../text/splice.ts";
import type { FileEdit } from "./questions.ts";

/** With `hasVersions`, the editor refuses the edit if a document has changed since. */
export function workspaceEdit(
  files: readonly FileEdit[],
  open: ReadonlyMap<string, TextDocument>,
  hasVersions: boolean,
): WorkspaceEdit {
  const documentChanges = files.map((file) => {
    const { uri = pathToFileURL(file.path).href, version = null } = open.get(file.path) ?? {};
    return { textDocument: { uri, version }, edits: textEdits(file, version !== null) };
  });
  if (hasVersions) return { documentChanges };
  return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}

function textEdits({ original, splices }: FileEdit, isOpen: boolean): TextEdit[] {
  // An editor that loads a file keeps its byte order mark out of the text.
  const hidden = !isOpen && original.startsWith("\uFEFF") ? 1 : 0;
  const document = TextDocument.create("", "", 0, original.slice(hidden));
  const at = (offset: number) => document.positionAt(offset - hidden);
  return byLines(original, splices).map(({ start, end, text }) =>
    TextEdit.replace(Range.create(at(start), at(end)), start < hidden ? text.replace(/^\uFEFF/, "") : text),
  );
}

/** Whole lines are replaced: no position lies within a CRLF, and editors order edits that touch in different ways. */
function byLines(original: string, splices: readonly Splice[]): Splice[] {
  const runs: { start: number; end: number; within: Splice[] }[] = [];
  for (const splice of splices) {
    const start = lineStart(original, splice.start);
    const last = runs.at(-1);
    const own = last && start <= last.end ? last : { start, end: 0, within: [] as Splice[] };
    if (own !== last) runs.push(own);
    own.end = nextLineStart(original, splice.end);
    own.within.push({ start: splice.start - own.start, end: splice.end - own.start, text: splice.text });
  }
  return runs.map(({ start, end, within }) => ({ start, end, text: applySplices(original.slice(start, end), within) }));
}
