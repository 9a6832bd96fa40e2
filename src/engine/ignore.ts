// `# manifix-ignore [transforms]` and `# manifix-ignore-file [transforms]`.
import { lineStart, nextLineStart } from "../text/lines.ts";
import { ReadError } from "../yaml/errors.ts";
import type { Span } from "../yaml/read/split.ts";
import { readViews } from "../yaml/read/views.ts";

export const MARK = "manifix-ignore";

const NAME = "[a-z0-9][a-z0-9-]*";
const DIRECTIVE = new RegExp(String.raw`#\s*${MARK}(-file)?(?![\w-])[ \t]*\[?(${NAME}(?:[ \t]*,[ \t]*${NAME})*)?`);
const FIRST_CONTENT = /^[ \t]*(?![\s#\uFDD0-\uFDD2])./m;

/** The part of its document that a comment silences, unless it is for the whole file. */
export interface Silence extends Span {
  readonly wholeFile: boolean;
  /** Undefined for all. */
  readonly transforms: readonly string[] | undefined;
}

/** A comment after a value is for its line, one above a line is for that line, and one at the top is for all. */
export function silencesIn(masked: string): Silence[] {
  if (!masked.includes(MARK)) return [];
  const top = masked.search(FIRST_CONTENT);
  return commentsOf(masked).flatMap((comment): Silence[] => {
    const [found, file, names] = DIRECTIVE.exec(masked.slice(comment.start, comment.end)) ?? [];
    if (!found) return [];
    const about = { wholeFile: !!file, transforms: names?.split(/\s*,\s*/) };
    if (file || top < 0 || comment.start < top) return [{ ...about, start: 0, end: Infinity }];
    let start = lineStart(masked, comment.start);
    while (/^\s*(?:#|$)/.test(masked.slice(start, nextLineStart(masked, start))) && start < masked.length) {
      start = nextLineStart(masked, start);
    }
    return [{ ...about, start, end: nextLineStart(masked, start) }];
  });
}

export function isSilenced(silences: readonly Silence[], transform: string, offset: number): boolean {
  return silences.some(
    ({ start, end, transforms }) => start <= offset && offset < end && (transforms?.includes(transform) ?? true),
  );
}

/** A `#` inside a string is no comment. Where the text cannot be read, any that could be one counts. */
function commentsOf(masked: string): readonly Span[] {
  try {
    return readViews(`${masked}\n`).documents.flatMap(({ layout }) => layout.comments);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    return [...masked.matchAll(/(?<!\S)#.*/g)].map(({ 0: text, index }) => ({
      start: index,
      end: index + text.length,
    }));
  }
}
