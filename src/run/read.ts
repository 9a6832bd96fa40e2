import { closeSync, constants, fstatSync, openSync, readSync, statSync } from "node:fs";
import { remembered } from "../text/remembered.ts";
import { whenReady } from "./blocking.ts";

const MAX_MEBIBYTES = 100;
const MAX_BYTES = MAX_MEBIBYTES * 2 ** 20;
const CHUNK_BYTES = 2 ** 16;
/** Past this much text, a run takes care over memory. */
export const LARGE_BYTES = 2 ** 23;

export class TooLarge extends Error {
  /** Its first bytes, which tell whether it is a manifest at all. */
  readonly start: Buffer;

  constructor(start: Buffer) {
    super(`it is larger than the limit of ${MAX_MEBIBYTES} MiB. Split it into smaller files`);
    this.start = start;
  }
}

/** Reads a regular file. Only a path that the user gave may be a pipe: any other might never get a writer. */
export function readFile(path: string, { mayBePipe = false } = {}): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | (mayBePipe ? 0 : constants.O_NONBLOCK));
  try {
    if (!mayBePipe && !fstatSync(descriptor).isFile()) throw new Error("it is not a regular file");
    return readAll(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined for a file that cannot be read. */
export function tryRead(path: string): Buffer | undefined {
  try {
    return readFile(path);
  } catch {
    return undefined;
  }
}

/** The free part of the buffer that small files are read into. */
let spare: Buffer = Buffer.alloc(0);

/** For a path that a folder's listing shows to be a regular file. It spares a small file the `fstat` and a buffer. */
export function readListed(path: string): Buffer {
  if (spare.length < CHUNK_BYTES) spare = Buffer.allocUnsafeSlow(4 * CHUNK_BYTES);
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let length = 0; length < spare.length; ) {
      const count = readSync(descriptor, spare, length, spare.length - length, length);
      length += count;
      if (count > 0) continue;
      const bytes = spare.subarray(0, length);
      spare = spare.subarray(length);
      return bytes;
    }
    return readAll(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * The files that the settings come from, by path. Each is read once, since it may be a pipe: other threads get these
 * bytes, and the cache is keyed by them.
 */
export const settingsFiles = new Map<string, Uint8Array>();

export function readSettingsFile(path: string): Buffer {
  const bytes = remembered(settingsFiles, path, () => readFile(path, { mayBePipe: true }));
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Reads a file or a pipe to its end, and gives up as soon as it is known to be too large. */
export function readAll(descriptor: number): Buffer {
  const { size } = fstatSync(descriptor);
  // One spare byte lets the end of a file show without a second buffer.
  let buffer = Buffer.allocUnsafe(size > 0 && size <= MAX_BYTES ? size + 1 : CHUNK_BYTES);
  for (let length = 0; ; ) {
    const count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.subarray(0, length);
    length += count;
    if (Math.max(size, length) > MAX_BYTES) throw new TooLarge(buffer.subarray(0, Math.min(length, CHUNK_BYTES)));
    if (length < buffer.length) continue;
    const larger = Buffer.allocUnsafe(Math.min(length * 8, MAX_BYTES + 1));
    buffer.copy(larger);
    buffer = larger;
  }
}

export function isRegular(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
