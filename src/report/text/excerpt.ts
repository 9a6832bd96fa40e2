import type { Finding } from "../../engine/types.ts";
import { lineEnd, nextLineStart } from "../../text/lines.ts";
import { visible } from "../escape.ts";
import { isSecret } from "../findings.ts";
import type { Style } from "./style.ts";

const BEFORE_MARKER = 60;
const AFTER_MARKER = 60;
const SECRET_KIND = /kind["']?\s*:\s*["']?Secret\b|secretGenerator/;
const SECRET_DATA = /\b(?:data|stringData)["']?\s*:/;

/** A finding's source line, cut at its column. */
export interface Excerpt {
  readonly line: number;
  readonly before: string;
  readonly after: string;
}

/** Returns a function that gives a finding's source line, unless that could show a secret. */
export function excerptsIn(text: string): (finding: Finding) => Excerpt | undefined {
  // Findings come in the order of their lines, so the search goes on from the last.
  const first = { line: 1, start: text.startsWith("\uFEFF") ? 1 : 0 };
  let reached = first;
  let holdsSecret: boolean | undefined;
  return ({ line, column, object }) => {
    let { line: number, start: offset } = line < reached.line ? first : reached;
    for (; number < line; number++) offset = nextLineStart(text, offset);
    reached = { line, start: offset };
    const source = text.slice(offset, lineEnd(text, offset));
    if (!source.trim() || isSecret(object)) return undefined;
    // Text that cannot be read may belong to the Secret, and a line of JSON may hold several objects.
    if (!object || object.startsWith("Kustomization") || SECRET_DATA.test(source)) {
      holdsSecret ??= SECRET_KIND.test(text);
      if (holdsSecret) return undefined;
    }

    const marker = column - 1;
    const start = Math.max(0, marker - BEFORE_MARKER);
    const end = marker + AFTER_MARKER;
    const before = (start > 0 ? "…" : "") + source.slice(start, marker);
    return { line, before, after: source.slice(marker, end) + (end < source.length ? "…" : "") };
  };
}

/** The line, with a marker under the column. */
export function showExcerpt(excerpt: Excerpt | undefined, style: Style): string {
  if (!excerpt) return "";
  const before = visible(excerpt.before);
  const blank = /[^ -~]/.test(before) ? blankOf(before) : " ".repeat(before.length);
  const gutter = String(excerpt.line).padStart(4);
  const source = `${style.dim(`${gutter} |`)} ${before}${visible(excerpt.after)}\n`;
  return `${source}${style.dim(`${" ".repeat(gutter.length)} |`)} ${blank}${style.bold("^")}\n`;
}

/** V8 takes a millisecond to look these scripts up, so only a line that may need it comes here. */
function blankOf(text: string): string {
  const wide = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/u;
  return text.replace(/[^\t]/gu, (character) => (wide.test(character) ? "  " : " "));
}
