import { ReadError } from "../errors.ts";

/** The deepest real definitions reach about 60. */
export const MAX_DEPTH = 200;
/** How many values a document's aliases may add to it. */
export const MAX_ALIASED_VALUES = 1_000_000;
/** How many readings the nested branches of one templated document may need. */
export const MAX_VARIANTS = 64;

// etcd stores no object above 1.5 MiB, and a `List` is read an item at a time, so no real document comes near these.
const MAX_MEBIBYTES = 16;
const MAX_VALUES = 750_000;

/** Throws a ReadError. Each value costs some hundred bytes to read, however short its text. */
export function refuseHugeDocument(text: string): void {
  if (text.length <= MAX_VALUES) return;
  if (text.length > MAX_MEBIBYTES * 2 ** 20) {
    throw new ReadError(0, `This document is larger than the limit of ${MAX_MEBIBYTES} MiB. Split it.`);
  }
  const separator = /[,\n]/g;
  for (let count = 0; separator.test(text); count++) {
    if (count < MAX_VALUES) continue;
    throw new ReadError(0, `This document has more than the limit of ${MAX_VALUES} lines and commas. Split it.`);
  }
}
