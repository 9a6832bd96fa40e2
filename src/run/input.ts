import { untouchedResult } from "../engine/result.ts";
import type { Finding, Result } from "../engine/types.ts";
import { type Decoded, decode, encodingOf } from "../text/encoding.ts";
import { positionsIn } from "../text/lines.ts";
import { causeOf, type Log } from "./errors.ts";
import type { Found } from "./find.ts";
import { readFile, readListed, TooLarge } from "./read.ts";

/** A file, or stdin, that has been read. */
export interface Input extends Found {
  readonly bytes: Buffer;
  /** Undefined when the bytes are not text. They are never rewritten. */
  readonly decoded: Decoded | undefined;
}

export function toInput({ name, real, named }: Found, bytes: Buffer): Input {
  // UTF-16 without a byte order mark, and UTF-32, can pass for valid text. An early NUL gives them away.
  const decoded = decode(bytes);
  const isText = decoded !== undefined && decoded.text.lastIndexOf("\0", 3) < 0;
  return { name, real, named, bytes, decoded: isText ? decoded : undefined };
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
export function bytesOf({ bytes, decoded }: Input, result: Result): Uint8Array {
  return decoded && result.changes.length > 0 ? decoded.encode(result.text) : bytes;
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
