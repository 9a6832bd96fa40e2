// Places an ignore comment. A place is offered only after a trial, since a `#` in a block scalar, say, is no comment.
import { resolve } from "node:path";
import { MARK } from "../../engine/ignore.ts";
import type { Result } from "../../engine/types.ts";
import { lineEnd, lineStart } from "../../text/lines.ts";
import { applySplices, type Splice } from "../../text/splice.ts";
import { offsetsIn } from "../offsets.ts";
import type { FileEdit, Problem } from "../questions.ts";
import type { Repository } from "./repository.ts";

/** kubectl reads a text that opens with a brace as JSON, which has no comments. */
const JSON_TEXT = /^\s*\{(?!\{)/;
const UNREADABLE = "syntax/invalid-yaml";
const NAMES_CHECKS = new RegExp(String.raw`#\s*${MARK}[ \t]+\[?(?=[a-z\d])`);
/** A template's action that may write more lines, or that takes the space before the comment away. */
const OPEN_ENDED = /\{\{.*\b(?:n?indent|toYaml)\b|-\}\}\s*$/;
/** An action that writes nothing itself. */
const SILENT_ACTION = /^\{\{-?\s*(?:(?:if|else|end|with|range)\b|\$\w+\s*:?=|\/\*)/;

export async function ignoreLine(repository: Repository, file: string, problem: Problem): Promise<FileEdit[]> {
  const before = (await repository.resultsFor(file)).find((result) => result.file === file);
  if (!before || file.endsWith(".json") || JSON_TEXT.test(before.original)) return [];
  const { original } = before;
  for (const splice of placesFor(original, offsetsIn(original)(problem), problem.check)) {
    const after = await repository.tryText(file, applySplices(original, [splice]));
    const isSilenced = after && countOf(after, problem.check) < countOf(before, problem.check);
    if (isSilenced && after.objects === before.objects && countOf(after, UNREADABLE) <= countOf(before, UNREADABLE))
      return [{ path: resolve(file), original, splices: [splice] }];
  }
  return [];
}

/** The end of the line comes first, since a comment above a document's first line covers all of it. */
function* placesFor(text: string, offset: number, check: string): Generator<Splice> {
  const [start, end] = [lineStart(text, offset), lineEnd(text, offset)];
  const line = text.slice(start, end);
  const insert = (at: number, added: string) => ({ start: at, end: at, text: added });

  const named = NAMES_CHECKS.exec(line);
  if (named) yield insert(start + named.index + named[0].length, `${check}, `);
  if (!OPEN_ENDED.test(line) && !continuesLine(text.slice(end))) yield insert(end, `  # ${MARK} ${check}`);
  if (/^\s*\{\{-/.test(line) || text.slice(0, start).trimEnd().endsWith("-}}")) return;
  const [, mark = "", indent] = /^(\uFEFF?)([ \t]*)/.exec(line) ?? [];
  yield insert(start + mark.length, `${indent}# ${MARK} ${check}${text.includes("\r\n") ? "\r\n" : "\n"}`);
}

/** Whether a template joins more to the line before `rest`, which a comment there would swallow. */
function continuesLine(rest: string): boolean {
  const [trimming = ""] = /^(?:\s*\{\{-.*?\}\})*/s.exec(rest) ?? [];
  const actions = trimming.match(/\{\{.*?\}\}/gs) ?? [];
  const first = actions.find((action) => !SILENT_ACTION.test(action));
  if (first) return !first.includes("nindent");
  return trimming.endsWith("-}}") || /^[ \t]*\S/.test(rest.slice(trimming.length));
}

function countOf({ findings }: Result, id: string): number {
  return findings.filter(({ check, consequence }) => !consequence && check === id).length;
}
