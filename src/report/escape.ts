// Control characters, and the marks that break a line or reorder it on the screen.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNPRINTABLE = /[\0-\x08\n-\x1F\x7F-\x9F\u061C\u200E\u200F\u2028-\u202E\u2066-\u2069]/g;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Makes text from a manifest one line that cannot command a terminal. */
export function visible(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(UNPRINTABLE, (character) => (character === "\n" ? "\\n" : escaped(character)));
}

/** JSON on one line that is as harmless on a terminal. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value).replace(UNPRINTABLE, escaped);
}
