// Changes parts of a string where it is written, so that the rest keeps its escapes and line breaks.
import type { Replacement } from "../../plugin/index.ts";
import { applySplices, type Splice } from "../../text/splice.ts";
import { Document } from "../document.ts";
import { ReadError } from "../errors.ts";
import type { Entry, Node } from "../read/layout.ts";
import { escapeDouble, isPrintable, type Quoting } from "../scalars.ts";
import { meansTheSame } from "./equal.ts";
import type { Content, Leaf } from "./nodes.ts";

export function quotingOf(content: Content | undefined): Quoting | undefined {
  if (content?.type === "leaf") return content.quoting;
  return content?.type === "single" || content?.type === "double" ? content.type : undefined;
}

/** Undefined when the scalar's style cannot hold the new value. */
export function replaceInPlace(
  entry: Entry,
  replacements: readonly Replacement[],
  document: Document,
): Leaf | undefined {
  const node = entry.value;
  const written = document.text.slice(node.start, node.end);
  const value = applySplices(node.source, replacements);
  if (node.type === "plain" && !written.includes("\n")) return undefined;
  if (node.type !== "double" && !isPrintable(value)) return undefined;
  const splices = align(node, written, replacements, document.eol);
  if (!splices) return undefined;

  const trial = applySplices(written, splices);
  try {
    const sample = entry.flow ? `{k: ${trial}}\n` : `${" ".repeat(entry.column)}k: ${trial}\n`;
    if (!meansTheSame(new Document(sample, document.variant).value, { k: value })) return undefined;
  } catch (error) {
    if (error instanceof ReadError) return undefined;
    throw error;
  }
  const moved = splices.map(({ start, end, text }) => ({ start: start + node.start, end: end + node.start, text }));
  return { type: "leaf", value, quoting: quotingOf(node), node, splices: moved };
}

/** Finds each replaced part in the written text: it is the same occurrence there as in the value. */
function align(node: Node, written: string, replacements: readonly Replacement[], eol: string): Splice[] | undefined {
  const splices: Splice[] = [];
  let inValue = 0;
  let inText = node.type === "block" ? written.indexOf("\n") : node.type === "plain" ? 0 : 1;
  const escaped = escaper(node, written, eol);
  for (const { start, end, text } of replacements) {
    const part = node.source.slice(start, end);
    const needle = escaped(part);
    if (part === "") return undefined;
    let found = written.indexOf(needle, inText);
    for (
      let at = node.source.indexOf(part, inValue);
      at < start && found >= 0;
      at = node.source.indexOf(part, at + 1)
    ) {
      found = written.indexOf(needle, found + 1);
    }
    if (found < 0) return undefined;
    splices.push({ start: found, end: found + needle.length, text: escaped(text) });
    [inValue, inText] = [end, found + needle.length];
  }
  return splices;
}

function escaper({ type }: Node, written: string, eol: string): (text: string) => string {
  if (type === "double") return escapeDouble;
  if (type === "single") return (text) => text.replaceAll("'", "''");
  const indent = /\n( *)\S/.exec(written)?.[1] ?? "";
  return (text) => text.replace(/\n(?=(\n)?)/g, (_, blank) => (blank ? eol : eol + indent));
}
