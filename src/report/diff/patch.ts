import { splicesIn } from "../../engine/result.ts";
import type { Result } from "../../engine/types.ts";
import type { Splice } from "../../text/splice.ts";
import { visible } from "../escape.ts";
import { explainedHunks } from "./explain.ts";
import { type Hunk, hunksOf } from "./hunks.ts";

const CHUNK_LENGTH = 2 ** 16;

/** The unified diff that `git apply` takes, in chunks. */
export function* patchOf(result: Result, path: string): Generator<string> {
  let chunk = "";
  let header = fileHeader(path);
  for (const hunk of explainedHunks(result)) {
    chunk += header + hunkText(hunk, hunk.object);
    header = "";
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/**
 * The diff of a file that is not UTF-8. Git applies bytes, so the lines are in the file's own encoding. A binary patch
 * would need a `diff --git` header, which `fileHeader` avoids.
 */
export function encodedPatchOf(result: Result, path: string, encode: (text: string) => Uint8Array): Uint8Array {
  const bytes = (text: string) => Buffer.from(encode(text)).toString("latin1");
  const splices: Splice[] = [];
  let position = 0;
  for (const splice of splicesIn(result.changes)) {
    const start = (splices.at(-1)?.end ?? 0) + encode(result.original.slice(position, splice.start)).length;
    const end = start + encode(result.original.slice(splice.start, splice.end)).length;
    splices.push({ start, end, text: bytes(splice.text) });
    position = splice.end;
  }
  const hunks = hunksOf(bytes(result.original), splices).map((hunk) => hunkText(hunk));
  return Buffer.concat([Buffer.from(fileHeader(path)), Buffer.from(hunks.join(""), "latin1")]);
}

/** With a `diff --git` line, git would read the path from the top of the repository and not from the working directory. */
export function fileHeader(path: string): string {
  if (/^[\w./-]*$/.test(path)) return `--- a/${path}\n+++ b/${path}\n`;
  return `--- ${quoted(`a/${path}`)}\n+++ ${quoted(`b/${path}`)}\n`;
}

function hunkText(hunk: Hunk, heading?: string): string {
  let text = heading ? `${hunk.range} ${visible(heading)}\n` : `${hunk.range}\n`;
  hunk.eachRun((sign, lines) => {
    if (lines === "") return;
    const isEnded = lines.endsWith("\n");
    text += sign + (isEnded ? lines.slice(0, -1) : lines).replaceAll("\n", `\n${sign}`);
    text += isEnded ? "\n" : "\n\\ No newline at end of file\n";
  });
  return text;
}

/** As git writes a name: odd bytes in octal between quotes, and a tab to show where a name with spaces ends. */
function quoted(name: string): string {
  const escaped = name.replace(/["\\\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""),
  );
  if (escaped !== name) return `"${escaped}"`;
  return name.includes(" ") ? `${name}\t` : name;
}
