// The commonest fix only changes scalars where they stand. That needs none of the editor's tree.

import type { Document } from "../document.ts";
import { spell } from "../scalars.ts";
import { put } from "../values.ts";
import type { Operation, Rewrite } from "./operations.ts";

/** Undefined unless the one edit puts a line of text in place of a scalar in a block. */
export function swapScalar(document: Document, edits: readonly Operation[]): Rewrite | undefined {
  const edit = edits[0];
  if (!document.isSimple || edits.length > 1 || edit?.op !== "set" || edit.options || edit.ifAbsent) return undefined;
  const { entry, exact } = document.locate(edit.path);
  if (!entry || !exact || entry.flow || typeof edit.value !== "string" || edit.value.includes("\n")) return undefined;
  const { type, start, end } = entry.value;
  if (type !== "plain" && type !== "single" && type !== "double") return undefined;
  const { text } = document;
  const strands = [
    { text: text.slice(0, start), origin: 0 },
    { text: spell(edit.value, type, false), origin: undefined },
    { text: text.slice(end), origin: end },
  ];
  return { strands, expected: put(document.value, edit.path, edit.value) };
}
