// `# manifix-ignore [names]` and `# manifix-ignore-file [names]`, where a name is a transform's or a check's.
import { lineStart, nextLineStart } from "../text/lines.ts";
import { ReadError } from "../yaml/errors.ts";
import type { Span } from "../yaml/read/split.ts";
import { readVariants } from "../yaml/read/variants.ts";
import { type ChosenCheck, checkOf, checksOf, isOn } from "./checks.ts";
import type { Notice, Region } from "./format.ts";
import { maskedText, sectionsOf } from "./sections.ts";
import { syntax } from "./syntax.ts";
import type { Settings, Source } from "./types.ts";

export const MARK = "manifix-ignore";

const NAME = "[a-z0-9][a-z0-9-]*(?:/[a-z0-9][a-z0-9-]*)?";
const DIRECTIVE = new RegExp(String.raw`#\s*${MARK}(-file)?(?![\w-])[ \t]*\[?(${NAME}(?:[ \t]*,[ \t]*${NAME})*)?`);
const FIRST_CONTENT = /^[ \t]*(?![\s#\uFDD0-\uFDD2])./m;

/** An ignore comment, and the part of the file that it silences. */
export interface Silence extends Span {
  readonly comment: number;
  /** Undefined for all checks. */
  readonly names: readonly string[] | undefined;
  used?: boolean;
}

export function silencesIn(source: Source, regions?: readonly Region[]): Silence[] {
  const { text } = source;
  if (!text.includes(MARK)) return [];
  // A comment stands above the item of a List that it is for, or above the List, so here a List is taken whole.
  return sectionsOf(source, regions, Infinity).flatMap((section) =>
    text.slice(section.start, section.end).includes(MARK) ? silencesOf(maskedText(text, section), section) : [],
  );
}

/** A comment after a value is for its line, one above a line is for that line, and one at the top is for all. */
function silencesOf(masked: string, section: Span): Silence[] {
  const top = masked.search(FIRST_CONTENT);
  return commentsOf(masked).flatMap((comment): Silence[] => {
    const [found, file, names] = DIRECTIVE.exec(masked.slice(comment.start, comment.end)) ?? [];
    if (!found) return [];
    const about = { comment: section.start + comment.start, names: names?.split(/\s*,\s*/) };
    if (file) return [{ ...about, start: 0, end: Infinity }];
    if (top < 0 || comment.start < top) return [{ ...about, start: section.start, end: section.end + 1 }];
    let start = lineStart(masked, comment.start);
    while (/^\s*(?:#|$)/.test(masked.slice(start, nextLineStart(masked, start))) && start < masked.length) {
      start = nextLineStart(masked, start);
    }
    return [{ ...about, start: section.start + start, end: section.start + nextLineStart(masked, start) }];
  });
}

/** Marks the comments that silence the finding as used. */
export function isSilenced(silences: readonly Silence[], check: ChosenCheck, offset: number): boolean {
  const own = silences.filter(
    ({ start, end, names }) => start <= offset && offset < end && (names?.some((name) => covers(name, check)) ?? true),
  );
  for (const silence of own) silence.used = true;
  return own.length > 0;
}

/** What follows a slash and is not one of the transform's checks is the author's own remark. */
function covers(name: string, { names, transform }: ChosenCheck): boolean {
  const [family, check = ""] = name.split("/");
  return names.includes(name) || (family === transform.name && !Object.hasOwn(transform.checks ?? {}, check));
}

/** A comment for a check that did not run may still be needed. */
export function unusedSilences(silences: readonly Silence[], settings: Settings): Notice[] {
  const { selection, transforms, dormant = [] } = settings;
  if (!selection || silences.every(({ used }) => used)) return [];
  const checks = [syntax, ...selection.known].flatMap((each) => [checkOf(each, undefined), ...checksOf(each)]);
  const hasRun = (check: ChosenCheck) => [syntax, ...transforms].includes(check.transform) && isOn(check, settings);
  return silences.flatMap(({ used, names, comment }): Notice[] => {
    const meant = checks.filter(
      (check) => names?.some((name) => covers(name, check)) ?? !dormant.includes(check.transform),
    );
    if (used || !meant.every(hasRun)) return [];
    const message =
      meant.length > 0
        ? "This ignore comment silences nothing. Remove it."
        : `This ignore comment silences nothing, because no check is named ${names?.join(" or ")}. Correct the name, or remove the comment.`;
    return [{ offset: comment, topic: "unused-ignore", severity: "note", message }];
  });
}

/** A `#` inside a string is no comment. Where the text cannot be read, any that could be one counts. */
function commentsOf(masked: string): readonly Span[] {
  try {
    const all = readVariants(`${masked}\n`).documents.flatMap(({ layout }) => layout.comments);
    return [...new Map(all.map((comment) => [comment.start, comment])).values()];
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    return [...masked.matchAll(/(?<!\S)#.*/g)].map(({ 0: text, index }) => ({
      start: index,
      end: index + text.length,
    }));
  }
}
