// Writes adjustments into a file, and fixes the patches that it holds inside strings.

import type { Notice } from "../../../engine/format.ts";
import { extended, untouchedResult, withNotices } from "../../../engine/result.ts";
import type { Result, Settings, TracedFinding } from "../../../engine/types.ts";
import { nextLineStart, positionsIn } from "../../../text/lines.ts";
import { remembered } from "../../../text/remembered.ts";
import type { Splice } from "../../../text/splice.ts";
import type { Operation } from "../../../yaml/edit/operations.ts";
import { ImpossibleEdit, ReadError, Refusal } from "../../../yaml/errors.ts";
import { editDocuments, readValues } from "../../../yaml/index.ts";
import { stringAt } from "../../../yaml/values.ts";
import { idOf, offsetOf, type Snippet, type YamlLocation } from "../read/snippets.ts";
import type { Adjustment } from "./follow.ts";

export interface FileWork {
  readonly adjustments: (Adjustment & { readonly check: string })[];
  readonly inlinePatches: Snippet[];
}

/** Fixes the YAML in a string. `name` is the id of that string. */
type FixInline = (name: string, text: string) => Result;

/** An edit that the text cannot take leaves the file as it is. The builds then differ, which holds back its cause. */
export function adjusted(file: string, text: string, work: FileWork, fixInline: FixInline, settings: Settings): Result {
  const findings: TracedFinding[] = [];

  function splicesIn(yaml: string, outer: readonly YamlLocation[], { adjustments, inlinePatches }: FileWork): Splice[] {
    const depth = outer.length;
    const edits = new Map<number, Operation[]>();
    const add = ({ document, path }: YamlLocation, some: readonly Operation[]) =>
      remembered(edits, document, () => []).push(...some.map((edit) => rooted(edit, path)));
    const strings = new Map<string, FileWork & { location: YamlLocation }>();
    const workInside = ({ locations }: Snippet) => {
      const location = locations[depth] as YamlLocation;
      return remembered(strings, JSON.stringify(location), () => ({ location, adjustments: [], inlinePatches: [] }));
    };
    const isHere = ({ locations }: Snippet) => locations.length === depth + 1;

    for (const adjustment of adjustments)
      if (!isHere(adjustment.snippet)) workInside(adjustment.snippet).adjustments.push(adjustment);
    for (const patch of inlinePatches) if (!isHere(patch)) workInside(patch).inlinePatches.push(patch);
    const values = strings.size > 0 ? readValues(yaml) : [];
    for (const { location, ...inside } of strings.values()) {
      const inner = stringAt(values[location.document], ...location.path) ?? "";
      const replacements = splicesIn(inner, [...outer, location], inside);
      if (replacements.length > 0) add(location, [{ op: "replace", path: [], replacements }]);
    }
    for (const { snippet, edits } of adjustments)
      if (isHere(snippet)) add(snippet.locations[depth] as YamlLocation, edits);

    const patch = inlinePatches.find(isHere);
    const fixed = patch && fixInline(idOf({ file, locations: outer }), yaml);
    if (fixed?.findings.length) findings.push(...placed(fixed, patch as Snippet, text));
    const own = fixed?.changes.flatMap(({ splices }) => splices) ?? [];
    return [...own, ...editDocuments(yaml, edits)].sort((a, b) => a.start - b.start);
  }

  try {
    const splices = splicesIn(text, [], work);
    const notices = work.adjustments.map(
      ({ snippet, check, message }): Notice => ({
        offset: offsetOf(snippet, text),
        check,
        severity: "note",
        message,
        applied: true,
      }),
    );
    const { findings: notes } = withNotices(untouchedResult(file, text), notices, settings);
    return extended(untouchedResult(file, text), splices, [...notes, ...findings]);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof ImpossibleEdit || error instanceof ReadError)) throw error;
    return untouchedResult(file, text);
  }
}

/** Only the lines of a literal block are lines of the file. In any other string, a finding is put at its start. */
function placed({ findings, original: inner }: Result, patch: Snippet, text: string): TracedFinding[] {
  const offset = offsetOf(patch, text);
  const { line, column } = positionsIn(text)(offset);
  const isBlock = patch.locations.length === 2 && text[offset] === "|";
  const indent = Math.max(0, text.slice(nextLineStart(text, offset)).search(/\S/) - inner.search(/\S/));
  return findings.map((finding) => {
    const position = isBlock ? { line: line + finding.line, column: indent + finding.column } : { line, column };
    return { ...finding, file: patch.file, ...position };
  });
}

function rooted(edit: Operation, root: YamlLocation["path"]): Operation {
  const path = [...root, ...edit.path];
  return "to" in edit ? { ...edit, path, to: [...root, ...edit.to] } : { ...edit, path };
}
