// A placeholder is hidden from the YAML parser by swapping its punctuation for Unicode noncharacters, one for one.
// So offsets hold, the swap can be undone, and a string is unknown exactly when it holds a mask.

/** The masks for the first and the last character of an action that may be a statement. */
const OPENERS: Readonly<Record<string, string>> = { "{": "\uFDD0", $: "\uFDD1", "%": "\uFDD2" };
const CLOSER = "\uFDD3";
/** Starts a key or value that stands for whole entries. It reads back as a space. */
export const FRAGMENT = "\uFDD4";

/** What each mask stands for, from U+FDD0 on: the three openers, the closer, `FRAGMENT`, and then the punctuation. */
const PLAIN = "{$%} ${}[],:#%\"'\\ \t\r\n";
const FIRST_MASK = 0xfdd0;
const FIRST_PUNCTUATION = 5;

const ANY_MASK = /[\uFDD0-\uFDEF]/;

/** Matches each action, in masked text. */
export const ACTION = /[\uFDD0-\uFDD2][^\uFDD3]*\uFDD3/g;

/** Matches the number in `indent 4`, `nindent 4` or `indent(4)`, in masked text. */
export const INDENT_WIDTH = /(?<=\bn?indent[(\uFDD4-\uFDEF]+)\d+/g;

export function hasMask(text: string): boolean {
  return ANY_MASK.test(text);
}

/** The text is one action, or one statement, and nothing else. */
export function isOneAction(text: string): boolean {
  return /^\uFDD4?[\uFDD0-\uFDD2][^\uFDD3]*\uFDD3$/.test(text);
}

export function isFragment(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(FRAGMENT);
}

export function unmask(text: string): string {
  if (!hasMask(text)) return text;
  // This is several times as fast as `replace` with a function.
  let result = "";
  let position = 0;
  for (let index = 0; index < text.length; index++) {
    const mask = text.charCodeAt(index) - FIRST_MASK;
    if (mask < 0 || mask >= PLAIN.length) continue;
    result += text.slice(position, index) + PLAIN[mask];
    position = index + 1;
  }
  return result + text.slice(position);
}

/** A variable's quotes and backslashes stay in sight, since they belong to the YAML around it. */
export function maskVariable(text: string): string {
  return masked(text, "${}[],:#");
}

export function maskInline(text: string): string {
  return masked(text, PLAIN.slice(FIRST_PUNCTUATION));
}

export function maskAction(text: string): string {
  return (OPENERS[text[0] as string] as string) + maskInline(text.slice(1, -1)) + CLOSER;
}

function masked(text: string, punctuation: string): string {
  let result = "";
  let position = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (!punctuation.includes(character)) continue;
    result +=
      text.slice(position, index) + String.fromCharCode(FIRST_MASK + PLAIN.indexOf(character, FIRST_PUNCTUATION));
    position = index + 1;
  }
  return result + text.slice(position);
}
