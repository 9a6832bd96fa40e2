// Turns edits into new text, and proves the text right by reading it again.
import type { Value } from "../../plugin/index.ts";
import { undeclaredVariables } from "../../template/actions.ts";
import { shiftsJoinedBlock } from "../../template/blocks.ts";
import { unmask } from "../../template/masks.ts";
import { Rope, type Strand } from "../../text/rope.ts";
import type { Splice } from "../../text/splice.ts";
import type { Document } from "../document.ts";
import { ReadError, Refusal } from "../errors.ts";
import { equal } from "../values.ts";
import { settleAliases } from "./aliases.ts";
import { EditTree } from "./edit-tree.ts";
import { meansTheSame } from "./equal.ts";
import type { Operation, Rewrite } from "./operations.ts";
import { CROSSES_BRANCH } from "./placement.ts";
import { printDocument } from "./print-block.ts";
import { Printer } from "./printer.ts";
import { swapScalar } from "./swap.ts";

export interface Edited {
  /** They point into the old text. */
  readonly strands: readonly Strand[];
  readonly text: string;
  readonly variants: readonly Document[];
}

/** `variants` show the branches of one text, and each has its own edits. Throws a Refusal or an ImpossibleEdit. */
export function edit(variants: readonly Document[], edits: readonly (readonly Operation[])[]): Edited {
  const rewrites: Rewrite[] = [];
  for (const document of variants) rewrites.push(rewriteOf(document, edits[rewrites.length] ?? []));
  const { text: old, hasPlaceholders } = variants[0] as Document;
  const strands =
    rewrites.length === 1 ? (rewrites[0] as Rewrite).strands : merged(splicesOfAll(variants, rewrites), old);
  let text = "";
  for (let index = 0; index < strands.length; index++) text += (strands[index] as Strand).text;
  if (hasPlaceholders && undeclaredVariables(unmask(text)).size > undeclaredVariables(unmask(old)).size) {
    throw new Refusal("the edit would use a variable of the template before it is set");
  }
  if (hasPlaceholders && shiftsJoinedBlock(old, text)) {
    throw new Refusal("the edit would move a block of the template whose lines cannot be indented again");
  }
  const verified: Document[] = [];
  for (const { expected } of rewrites) {
    verified.push(verify(variants[verified.length] as Document, text, expected, variants.length > 1, strands));
  }
  return { strands, text, variants: verified };
}

/** A variant may shift a branch that it hides. The one that shows the branch knows what else changes there. */
function splicesOfAll(variants: readonly Document[], rewrites: readonly Rewrite[]): Splice[] {
  const isOthers = (offset: number, own: number) =>
    isInStatement(variants[own] as Document, offset) && variants.some((other) => !isInStatement(other, offset));
  return rewrites.flatMap(({ strands }, index) =>
    new Rope(strands)
      .splices((variants[0] as Document).text)
      .filter(({ start, end }) => !(isOthers(start, index) && isOthers(end, index))),
  );
}

function isInStatement({ structure }: Document, offset: number): boolean {
  return offset < (structure.between(0, offset).at(-1)?.end ?? 0);
}

function rewriteOf(document: Document, edits: readonly Operation[]): Rewrite {
  if (edits.length === 0) return { strands: [{ text: document.text, origin: 0 }], expected: document.value };
  const swapped = swapScalar(document, edits);
  if (swapped) return swapped;
  const tree = new EditTree(document);
  for (const each of edits) tree.apply(each);
  const expected = tree.expected.result;
  if (!document.isSimple) settleAliases(tree, expected);
  const printer = new Printer(tree);
  printDocument(printer);
  const { strands } = printer.out;
  if (!keepsComments(document, strands)) throw new Refusal("the edit would lose a comment");
  return { strands, expected };
}

function keepsComments({ layout: { comments } }: Document, strands: readonly Strand[]): boolean {
  if (comments.length === 0) return true;
  const kept = strands.filter(({ origin }) => origin !== undefined) as { origin: number; text: string }[];
  if (kept.some(({ origin }, index) => index > 0 && origin < (kept[index - 1]?.origin ?? 0)))
    kept.sort((a, b) => a.origin - b.origin);
  let index = 0;
  let reach = 0;
  return comments.every(({ start }) => {
    for (let next = kept[index]; next && next.origin <= start; next = kept[++index]) {
      reach = Math.max(reach, next.origin + next.text.length);
    }
    return reach > start;
  });
}

/** Outside their branches the variants must agree on every change. */
function merged(splices: Splice[], old: string): Strand[] {
  const strands: Strand[] = [];
  let previous: Splice = { start: -1, end: 0, text: "" };
  for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start === previous.start && splice.end === previous.end && splice.text === previous.text) continue;
    if (splice.start < previous.end || splice.start === previous.start) throw new Refusal(CROSSES_BRANCH);
    strands.push({ text: old.slice(previous.end, splice.start), origin: previous.end }, { text: splice.text });
    previous = splice;
  }
  return [...strands, { text: old.slice(previous.end), origin: previous.end }];
}

export function verify(
  before: Document,
  text: string,
  expected: Value,
  hasBranches: boolean,
  strands?: readonly Strand[],
): Document {
  const failure = () => new Refusal(hasBranches ? CROSSES_BRANCH : "the edited text did not read back as it should");
  try {
    const after = before.reread(text, strands);
    const repeatsKey = hasBranches && after.repeatedKeys().length > before.repeatedKeys().length;
    if (repeatsKey || !(before.hasPlaceholders || after.hasPlaceholders ? meansTheSame : equal)(after.value, expected))
      throw failure();
    return after;
  } catch (error) {
    throw error instanceof ReadError ? failure() : error;
  }
}
