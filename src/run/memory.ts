import type { Input } from "./input.ts";

export const LARGE_BYTES = 2 ** 23;

/** V8 lets garbage grow to several times the live heap, which is a lot once a large text is part of that. */
export function collectOftenFor(inputs: readonly Input[]): void {
  if (inputs.some(({ bytes }) => bytes.length > LARGE_BYTES))
    process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=20");
}
