export interface Decoded {
  /** A byte order mark stays in it, as U+FEFF. */
  readonly text: string;
  /** Turns text back into bytes of the same encoding. */
  encode(text: string): Uint8Array;
}

const encoders = {
  "utf-8": (text: string) => Buffer.from(text, "utf8"),
  "utf-16le": (text: string) => Buffer.from(text, "utf16le"),
  "utf-16be": (text: string) => Buffer.from(text, "utf16le").swap16(),
};

const decoders: Record<string, InstanceType<typeof TextDecoder>> = {};

/** What kubectl reads: UTF-8, or UTF-16 after a byte order mark. */
export function encodingOf(bytes: Uint8Array): keyof typeof encoders {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  return "utf-8";
}

/** Undefined for bytes that are not valid text, since they could not be written back as they were. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  const encoding = encodingOf(bytes);
  try {
    decoders[encoding] ??= new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
    const text = decoders[encoding].decode(bytes);
    return { text, encode: encoders[encoding] };
  } catch {
    return undefined;
  }
}
