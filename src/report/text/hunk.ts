import type { Hunk } from "../diff/hunks.ts";
import { visible } from "../escape.ts";
import type { Style } from "./style.ts";

/** A hunk for a person to read on a terminal. */
export function showHunk({ range, lines }: Hunk, heading: string | undefined, style: Style): string {
  let text = `${style.cyan(range)}${heading ? ` ${visible(heading)}` : ""}\n`;
  for (const line of lines) {
    const shown = visible(line.replace(/\r?\n$/, ""));
    text += `${line.startsWith("+") ? style.green(shown) : line.startsWith("-") ? style.red(shown) : shown}\n`;
  }
  return text;
}
