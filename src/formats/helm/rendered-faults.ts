// Runs the checks on what a chart renders, and traces each fault back to the text that causes it.

import { checkWithId } from "../../engine/checks.ts";
import { fixText } from "../../engine/fix.ts";
import { MARK } from "../../engine/ignore.ts";
import type { WrittenResource } from "../../engine/resource.ts";
import type { Proposal, Result, Settings, TracedFinding } from "../../engine/types.ts";
import type { Resource } from "../../plugin/index.ts";
import { lineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import { offsetIn, readValues } from "../../yaml/index.ts";
import type { Amendment } from "./amend.ts";
import type { Action } from "./go/syntax.ts";
import { declineInto } from "./proposals.ts";
import type { Rendering } from "./render.ts";

const WRITES_YAML = /\b(?:include|tpl|toYaml|toJson)\b/;
const EMPTY = /^(?:\{\}|\[\]|null|)$/;

/** The chart's files that findings can be about. */
export type Texts = ReadonlyMap<string, { readonly original: string; readonly text: string }>;

/** Rendered text is what reaches the cluster: nothing is substituted in it, and nobody is asked about it. */
export function fixRendered(
  rendering: Rendering,
  settings: Settings,
  own: Partial<Settings>,
  text = rendering.text,
): Result {
  const { template, isGuessed } = rendering;
  const facts = (resource: Resource) => {
    const { start } = (resource as WrittenResource).reading.around.section;
    return { incomplete: isGuessed || rendering.isSwitchedOn(start) };
  };
  const transforms = settings.transforms.filter(({ substitutes }) => !substitutes);
  const plain = { variables: undefined, dormant: [], isKnown: undefined, accept: undefined, templateOf: undefined };
  return fixText({ file: template.file, text, facts }, { ...settings, ...plain, transforms, ...own });
}

/** What the cluster or kubectl refuses. Lesser findings are left to the checks of the templates as they are written. */
export function renderedFaults(rendering: Rendering, texts: Texts, settings: Settings): Amendment[] {
  const proposals: Proposal[] = [];
  const { findings } = fixRendered(rendering, settings, { accept: declineInto(proposals) });
  const isStrict = ({ check }: TracedFinding) => checkWithId(check, settings)?.declared?.strict;
  return findings
    .filter((finding) => finding.severity === "error" || isStrict(finding))
    .flatMap((finding): Amendment[] => {
      const { check, severity, message, object, notes = [] } = finding;
      const offset = offsetOf(rendering.text, finding);
      const isSwitchedOn = rendering.isSwitchedOn(offset);
      const found = sourceOf(rendering, offset, finding.objectId ? texts : new Map());
      const value = rendering.valueAt(offset);
      // Whoever switches an object on may well set the values that it lacks, so only what it does have is judged.
      const isWritten =
        (isStrict(finding) || /[:-] +$/.test(rendering.text.slice(lineStart(rendering.text, offset), offset))) &&
        !EMPTY.test(value);
      if (!found || ((isSwitchedOn || rendering.isGuessed) && !(isWritten && finding.objectId))) return [];
      const { action, ...place } = found;
      const meant = proposals.flatMap(({ check: own, objectId, edits: [edit, other] }) =>
        own === check && objectId === finding.objectId && !other && edit && "value" in edit ? [edit.value] : [],
      );
      const splice = finding.fix === "safe" ? requoted(found, value, meant, texts) : undefined;
      // A helper may also be included where another type is needed, and some functions write quotes of their own.
      const isSafe = place.file === rendering.template.file && !WRITES_YAML.test(splice?.text ?? "");
      const fix = splice && ({ splices: [splice], safety: isSafe ? "safe" : "unsafe" } as const);
      const when = `${place.file === rendering.template.file ? "the template" : rendering.template.file} is rendered`;
      const note = `This shows when ${when} with the default values${isSwitchedOn ? " and the object is switched on" : ""}.`;
      const remedy =
        fix && action
          ? [value.startsWith('"') ? 'Remove "| quote" from the action.' : 'Add "| quote" to the action.']
          : [];
      return [{ ...place, check, severity, message, object, fix, notes: [...remedy, note, ...found.notes, ...notes] }];
    });
}

/** The findings that ignore comments in a rendering silence, at the lines of the template that give rise to them. */
export function silencedFaults(rendering: Rendering, settings: Settings): Amendment[] {
  if (!rendering.text.includes(MARK)) return [];
  const findingsIn = (text: string) => fixRendered(rendering, settings, { accept: () => false }, text).findings;
  const left = findingsIn(rendering.text);
  return findingsIn(rendering.text.replaceAll(MARK, MARK.toUpperCase()))
    .filter(({ check, line }) => !left.some((other) => other.check === check && other.line === line))
    .flatMap((finding) => {
      const { check, severity, message } = finding;
      const source = sourceOf(rendering, offsetOf(rendering.text, finding), new Map());
      return source ? { file: source.file, offset: source.offset, check, severity, message, isSilenced: true } : [];
    });
}

interface Source {
  readonly file: string;
  readonly offset: number;
  readonly isInOriginal?: boolean;
  /** The action that wrote the whole value. */
  readonly action?: Action;
  readonly notes: readonly string[];
}

/** The innermost text among the files to fix that a rendered character comes from. */
function sourceOf(rendering: Rendering, offset: number, texts: Texts): Source | undefined {
  const { origins, writer, action, offset: written } = rendering.at(offset);
  const origin = origins.at(-1);
  const { file } = rendering.template;
  if (!writer) return written === undefined ? undefined : { file, offset: written, notes: [] };
  const notes = origin && origin.file !== file ? [`The text comes from ${origin.file}.`] : [];
  if (rendering.isAllWrittenBy(offset, "writer")) return { file, offset: writer.start, action: writer, notes };
  const own = origin && texts.get(origin.file);
  if (own && written !== undefined) return { file: origin.file, offset: written, notes: [] };
  if (action && texts.has(action.file) && rendering.isAllWrittenBy(offset, "action"))
    return { file: action.file, offset: action.start, action, notes: [] };
  if (own && origin.type === "value") {
    const document = readValues(own.original).findIndex((value) => value !== null);
    return { file: origin.file, offset: offsetIn(own.original, document, origin.path), isInOriginal: true, notes: [] };
  }
  return { file, offset: writer.start, notes };
}

/** Adds or removes the quotes of a rendered value, if that gives one of the values that the checks ask for. */
function requoted(source: Source, value: string, meant: readonly unknown[], texts: Texts): Splice | undefined {
  const { action, file, offset, isInOriginal } = source;
  const bare = /^"([\w.-]+)"$/.exec(value)?.[1];
  const isMeant = meant.some((each) => (bare ? typeof each !== "string" && String(each) === bare : each === value));
  if (!isMeant || isInOriginal) return undefined;
  if (!action) {
    const isSpelt = /^[ \t]*(?:#.*)?\r?$/.test(
      texts.get(file)?.text.slice(offset).split("\n", 1)[0]?.replace(value, "") ?? "?",
    );
    return isSpelt ? { start: offset, end: offset + value.length, text: bare ?? JSON.stringify(value) } : undefined;
  }
  const [, opening, body = "", closing] = /^(\{\{-?\s*)(.*?)(\s*-?\}\})$/s.exec(textOf(action, texts)) ?? [];
  const changed = bare ? body.replace(/\s*\|\s*quote$/, "") : `${body.replace(/^template\b/, "include")} | quote`;
  const isPossible = changed !== body && !/^template\s+"[^"]*"$/.test(body);
  return isPossible ? { start: action.start, end: action.end, text: opening + changed + closing } : undefined;
}

function textOf({ file, start, end }: Action, texts: Texts): string {
  return texts.get(file)?.text.slice(start, end) ?? "";
}

function offsetOf(text: string, { line, column }: TracedFinding): number {
  let offset = 0;
  for (let count = 1; count < line; count++) offset = text.indexOf("\n", offset) + 1;
  return offset + column - 1;
}
