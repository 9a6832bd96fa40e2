import { splicesIn, untouchedResult } from "../engine/result.ts";
import type { Finding, Result } from "../engine/types.ts";
import { type Decoded, decode, encodingOf } from "../text/encoding.ts";
import { nextLineStart, positionsIn } from "../text/lines.ts";
import { causeOf, type Log } from "./errors.ts";
import type { Found } from "./find.ts";
import { LARGE_BYTES, readFile, readListed, TooLarge } from "./read.ts";
import { limitGarbage } from "./tuning.ts";

const PART_LENGTH = 2 ** 16;

/** A file, or stdin, that has been read. */
export interface Input extends Found {
  readonly bytes: Buffer;
  /** In bytes. */
  readonly size: number;
  readonly isUtf8: boolean;
  /** Undefined when the bytes are not text. They are never rewritten. */
  readonly decoded: Decoded | undefined;
}

export function toInput({ name, real, named }: Found, bytes: Buffer): Input {
  const size = bytes.length;
  if (size > LARGE_BYTES) limitGarbage(20);
  const whole = decode(bytes);
  // UTF-16 without a byte order mark, and UTF-32, can pass for valid text. An early NUL gives them away.
  const decoded = whole && whole.text.lastIndexOf("\0", 3) < 0 ? whole : undefined;
  const input = { name, real, named, bytes, size, isUtf8: encodingOf(bytes) === "utf-8", decoded };
  return decoded && size > LARGE_BYTES ? withoutBytes(input, decoded) : input;
}

/** A large file is not held twice: its text gives the same bytes again. */
function withoutBytes(input: Input, { text, encode }: Decoded): Input {
  return Object.defineProperty(input, "bytes", { get: () => encode(text) });
}

/** Undefined after a failure, which is logged, and for a huge file that is no manifest. */
export function readInput(file: Found, log: Log, read = bytesIn): Input | undefined {
  try {
    return toInput(file, read(file));
  } catch (error) {
    const isData = error instanceof TooLarge && !file.named && !looksLikeManifest(error.start);
    if (!isData) log.fail(`cannot read ${file.name}: ${causeOf(error)}`);
    return undefined;
  }
}

function bytesIn({ real, named }: Found): Buffer {
  return named ? readFile(real, { mayBePipe: true }) : readListed(real);
}

function looksLikeManifest(bytes: Buffer): boolean {
  return /\b(?:apiVersion|kind)["']?[ \t]*:/.test(bytes.toString("latin1").replaceAll("\0", ""));
}

export function untouched({ name: file, decoded }: Input, findings: readonly Finding[] = []): Result {
  return { ...untouchedResult(file, decoded?.text ?? ""), findings };
}

/** The bytes of a result, in the input's encoding. */
export function bytesOf(input: Input, result: Result): Uint8Array {
  return input.decoded && result.changes.length > 0 ? input.decoded.encode(result.text) : input.bytes;
}

/** As `bytesOf`, a part at a time, so that a long result is never in memory whole. */
export function* partsOf(input: Input, { original, changes }: Result): Generator<Uint8Array> {
  const { decoded } = input;
  if (!decoded) return yield input.bytes;
  let [part, position] = ["", 0];
  for (const { start, end, text } of [...splicesIn(changes), { start: original.length, end: 0, text: "" }]) {
    while (part.length + start - position > PART_LENGTH) {
      const cut = Math.min(nextLineStart(original, position + Math.max(0, PART_LENGTH - part.length)), start);
      yield decoded.encode(part + original.slice(position, cut));
      [part, position] = ["", cut];
    }
    part += original.slice(position, start) + text;
    position = end;
  }
  yield decoded.encode(part);
}

/** For bytes that are not text: an error if they seem meant as a manifest. */
export function notText(input: Input): Result {
  if (!looksLikeManifest(input.bytes)) return untouched(input);
  const fault = { file: input.name, ...encodingFault(input.bytes) };
  const finding = { ...fault, transform: "syntax", check: "syntax/encoding", fix: null, applied: false };
  return { ...untouched(input, [{ ...finding, severity: "error" }]), unchecked: new Map([["not text", 1]]) };
}

function encodingFault(bytes: Buffer): Pick<Finding, "line" | "column" | "message"> {
  const remedy = "so the file is left as it is. Save it as UTF-8.";
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  if (text.slice(0, 4).includes("\0")) {
    return { line: 1, column: 1, message: `This is UTF-32, or UTF-16 without a byte order mark, ${remedy}` };
  }
  const message = `These bytes are not valid ${encoding.toUpperCase()}, ${remedy}`;
  return { ...positionsIn(text)(text.indexOf("\uFFFD")), message };
}
