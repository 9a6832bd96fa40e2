import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";

export type Keyboard = Readable & { setRawMode?(raw: boolean): unknown };

export const CTRL_C = "\u0003";
export const CTRL_D = "\u0004";

/** Reads single keys. The terminal is raw only while one is awaited, so Ctrl-C still ends a long computation. */
export function keysFrom(input: Keyboard) {
  let chunks: AsyncIterator<Buffer | string> | undefined;
  let typed: string[] = [];
  return {
    /** Waits for one of these keys. The end of the input counts as Ctrl-D. */
    async next(wanted: readonly string[]): Promise<string> {
      input.setRawMode?.(true);
      chunks ??= input[Symbol.asyncIterator]();
      try {
        for (;;) {
          const key = typed.shift();
          if (key !== undefined && wanted.includes(key)) return key;
          if (key !== undefined) continue;
          const chunk = await chunks.next();
          if (chunk.done) return CTRL_D;
          // An arrow key arrives as an escape sequence that ends in a letter.
          typed = [...stripVTControlCharacters(String(chunk.value)).toLowerCase()];
        }
      } finally {
        if (!input.destroyed) input.setRawMode?.(false);
      }
    },
    close: () => void input.destroy(),
  };
}
