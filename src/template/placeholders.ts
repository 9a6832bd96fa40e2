// Masks the placeholders of a document, so that the rest can be read as YAML.
import { lineEnd, lineStart } from "../text/lines.ts";
import { applySplices, type Splice } from "../text/splice.ts";
import { joinBlocks } from "./blocks.ts";
import { findPlaceholders, type Placeholder, type Syntax } from "./find.ts";
import { ACTION, maskAction, maskInline, maskVariable } from "./masks.ts";

const BLOCK_HEADER = /(?:^|[:-] +)[|>][-+\d]*[ \t]*(?:#.*)?$/;
const HELM_ACTION = /\{\{[^{}\n]*(?:\.(?:Values|Release|Chart|Capabilities|Files)\b|\b(?:include|define) ")/g;
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:''|[^'])*'/g;
/** What comes before a value on its line: dashes, and a key. */
const BEFORE_VALUE = /^[ \t]*(?:-[ \t]+)*(?:(?:"[^"]*"|'[^']*'|[^\s#"'[{][^:]*):[ \t]+)?/;

/** For a template that is given without its chart. A block scalar may hold the values for one. */
export function looksLikeHelm(text: string): boolean {
  if (!text.includes("{{")) return false;
  const isInBlockScalar = blockScalarTest(text);
  for (const { index } of text.matchAll(HELM_ACTION)) if (!isInBlockScalar(index)) return true;
  return false;
}

export function maskPlaceholders(text: string, syntax: Syntax): string {
  const found = findPlaceholders(text, syntax);
  if (found.length === 0) return text;
  if (found.every(({ type }) => type === "variable")) {
    return applySplices(
      text,
      found.map(({ start, end }) => ({ start, end, text: maskVariable(text.slice(start, end)) })),
    );
  }
  const isData = syntax === "plain" ? dataTest(text) : () => false;
  const inline: Placeholder[] = [];
  const actions: Placeholder[] = [];
  for (const each of found) (each.type === "variable" || isData(each.start) ? inline : actions).push(each);

  const splices: Splice[] = [];
  for (const placeholder of [...joinBlocks(text, actions), ...inline].sort((a, b) => a.start - b.start)) {
    const { start, end, type } = placeholder;
    if (start < (splices.at(-1)?.end ?? 0)) continue;
    const isInline = text[start + 2] === "{" || isData(start);
    const mask = type === "variable" ? maskVariable : isInline ? maskInline : maskAction;
    splices.push({ start, end, text: mask(text.slice(start, end)) });
  }
  const masked = applySplices(text, splices);
  return actions.length > 0 ? masked.replace(/^.*[\uFDD0-\uFDD2].*$/gm, withBrokenValueMasked) : masked;
}

/** In `["a"{% if b %}, "c"{% endif %}]` the action writes punctuation, so the whole value is one unknown. */
function withBrokenValueMasked(line: string): string {
  const head = BEFORE_VALUE.exec(line)?.[0] ?? "";
  if (!/["'[{]/.test(line.charAt(head.length))) return line;
  const value = line.slice(head.length).trimEnd();
  const outline = value.replace(ACTION, "@").replace(QUOTED, '"');
  const isFlow = /^\[.*\]$|^\{.*\}$/.test(outline);
  const isBroken = isFlow ? /["\]}]\s*@|@\s*["[{]/.test(outline) : /^"@+[^\s@]/.test(outline);
  return isBroken ? head + maskInline(value) + line.slice(head.length + value.length) : line;
}

/**
 * Outside a chart, `{{ }}` in a string or a comment is most often data: an alert's template, say. It makes its string
 * unknown, and has no say in what is around it.
 */
function dataTest(text: string): (offset: number) => boolean {
  const isInBlockScalar = blockScalarTest(text);
  const known = new Map<number, boolean>();
  let line = { end: -1, isData: false };
  return (offset) => {
    if (text[offset + 1] !== "{") return false;
    if (!known.has(offset) && offset > line.end) {
      const [start, end] = [lineStart(text, offset), lineEnd(text, offset)];
      const value = text.slice(start, end).replace(BEFORE_VALUE, "");
      line = { end, isData: isInBlockScalar(offset) || /^(?:#|(["']).*\1,?\s*(?:#.*)?$)/.test(value) };
    }
    if (!known.has(offset)) known.set(offset, line.isData);
    return known.get(offset) as boolean;
  };
}

/** Tells, for offsets in rising order, whether each is inside a block scalar. */
function blockScalarTest(text: string): (offset: number) => boolean {
  let position = 0;
  let ownerIndent: number | undefined;
  let inside = false;
  return (offset) => {
    for (; position <= offset; position = text.indexOf("\n", position) + 1 || Infinity) {
      const line = text.slice(position, lineEnd(text, position));
      const indent = line.search(/\S/);
      // A Jinja statement writes nothing, wherever it stands.
      if (/^\s*\{[%#]/.test(line)) continue;
      inside = ownerIndent !== undefined && (indent < 0 || indent > ownerIndent);
      if (!inside) ownerIndent = BLOCK_HEADER.test(line) ? Math.max(indent, line.search(/[^\s-][^\n]*:/)) : undefined;
    }
    return inside;
  };
}
