// Text that often comes along with a paste, a merge or a slip of the hand, and the words for it.
import { lineEnd, lineStart } from "../../text/lines.ts";
import { ReadError } from "../errors.ts";
import type { Node } from "./layout.ts";

const COMMENT = "JSON has no comments, and YAML's start with #. Remove this one.";
export const WIDE_SPACE = /[\u00A0\u2000-\u200A\u202F\u205F\u3000]/;

const STRAY_TEXT: readonly [RegExp, string][] = [
  [/\r(?!\n)/, "This line ends in a lone carriage return. Save the file with LF or CRLF line endings."],
  [/^(?:<{7}|={7}|>{7})/m, "This line marks a merge conflict. Resolve the conflict."],
  [/^```/m, "This line is a Markdown fence. Remove it."],
  [/^(?:-{4,}|--|[–—][-–—]*)[ \t]*\r?$/m, "A document separator is exactly three dashes. Write ---."],
  [
    new RegExp(`(?<=^ *(?:[\\w./-]+:|-)?)${WIDE_SPACE.source}`, "m"),
    "This is a no-break or wide space, which YAML does not take for a space. Replace each with a plain space.",
  ],
];

/** These are harmless inside a string of several lines, so they count only beside the parser's error. */
const SLIPS: readonly [RegExp, string][] = [
  [/(?<=^[ \t]*|["\d\]},{[e][ \t]+)\/[/*](?=[^"\n]*$)/m, COMMENT],
  [/(?<=^ +)---[ \t]*\r?$/m, "A document separator must start its line. Remove the spaces before it."],
  [/(?<=^ *(?:- +)?[A-Za-z][\w./-]*):(?![\s/]|.*:\s)./m, "A space must follow the colon after a key. Add one."],
];

/** The parser stumbles only some way after stray text, so the whole document is searched for the cause. */
export function strayTextIn(text: string, stumbledAt: number): ReadError | undefined {
  const nearStart = lineStart(text, Math.max(0, lineStart(text, stumbledAt) - 1));
  const near = text.slice(nearStart, lineEnd(text, stumbledAt));
  for (const [sign, cause] of STRAY_TEXT) if (sign.test(text)) return new ReadError(text.search(sign), cause);
  for (const [sign, cause] of SLIPS) if (sign.test(near)) return new ReadError(nearStart + near.search(sign), cause);
  return undefined;
}

/** YAML reads a `//` comment in JSON as the start of the next key, or the end of a number. Throws a ReadError. */
export function refuseJsonComments(root: Node, text: string): void {
  if (!root.flow || !/[\s,{[]\/[/*]/.test(text)) return;
  const visit = (node: Node | undefined): void => {
    const comment = node?.type === "plain" ? text.slice(node.start, node.end).search(/(?<!\S)\/[/*](?=.*\s|$)/) : -1;
    if (node && comment >= 0 && node.source.includes(" ")) throw new ReadError(node.start + comment, COMMENT);
    for (const { keyNode, value } of node?.entries ?? []) {
      visit(keyNode);
      visit(value);
    }
  };
  visit(root);
}
