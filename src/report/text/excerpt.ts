import type { Finding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import type { Style } from "./style.ts";

const BEFORE_MARKER = 60;
const AFTER_MARKER = 60;
const SECRET_KIND = /kind["']?\s*:\s*["']?Secret\b|secretGenerator/;
const SECRET_DATA = /\b(?:data|stringData)["']?\s*:/;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/u;

export type Excerpt = (finding: Finding) => string;

/** Returns a function that shows a finding's source line with a marker, unless that could show a secret. */
export function excerptsIn(text: string, style: Style): Excerpt {
  let lines: string[] | undefined;
  let holdsSecret: boolean | undefined;
  return ({ line, column, object }) => {
    lines ??= text.replace(/^\uFEFF/, "").split(/\r?\n/);
    holdsSecret ??= SECRET_KIND.test(text);
    const source = lines[line - 1];
    if (!source?.trim() || /^Secret(?:\/|$)/.test(object ?? "")) return "";
    // Text that cannot be read may belong to the Secret, and a line of JSON may hold several objects.
    if (holdsSecret && (!object || object.startsWith("Kustomization") || SECRET_DATA.test(source))) return "";

    const marker = column - 1;
    const start = Math.max(0, marker - BEFORE_MARKER);
    const end = marker + AFTER_MARKER;
    const before = (start > 0 ? "…" : "") + visible(source.slice(start, marker));
    const after = visible(source.slice(marker, end)) + (end < source.length ? "…" : "");
    const blank = before.replace(/[^\t]/gu, (character) => (WIDE.test(character) ? "  " : " "));
    const gutter = String(line).padStart(4);
    return `${style.dim(`${gutter} |`)} ${before}${after}\n${style.dim(`${" ".repeat(gutter.length)} |`)} ${blank}${style.bold("^")}\n`;
  };
}
