// The blocks of a template, from an `if`, a loop or a `define` to its `end`.
import { lineEnd, lineStart, nextLineStart } from "../text/lines.ts";
import { isDefinition, roleOf } from "./actions.ts";
import { findPlaceholders, type Placeholder } from "./find.ts";
import { ACTION, unmask } from "./masks.ts";

interface Block extends Placeholder {
  readonly isDefinition: boolean;
  /** Text follows one of its statements on the same line, so its branches are not whole lines. */
  readonly isInline: boolean;
}

const TOP_KEY = /^["']?(?:apiVersion|kind|metadata|spec)["']?:/m;

/** Makes one action of each block that is not YAML line by line, and of each `define`, whose body is written elsewhere. */
export function joinBlocks(text: string, actions: readonly Placeholder[]): Placeholder[] {
  const blocks = blocksOf(text, actions);
  const definitions = blocks.filter(({ isDefinition }) => isDefinition);
  const [only] = definitions.filter((each) => holdsObject(text, each));
  const isDocument = only && !TOP_KEY.test(text.slice(0, only.start) + text.slice(only.end));
  const joined = blocks.filter((block) => {
    const written = text.slice(block.start, block.end);
    if (block.isDefinition) return !(isDocument && block === only);
    return !written.includes("\n") || (block.isInline && !TOP_KEY.test(written.replace(/\}\}|%\}/g, "\n")));
  });
  return outermost([...joined, ...actions]);
}

/**
 * Where a chart's template is cut into documents besides its `---` lines, and the spans in which those lines do not
 * count. A `define` that holds a whole object is a document of its own, unless it stands inside another object.
 */
export function templateCuts(text: string): { cuts: number[]; unbroken: Placeholder[] } {
  if (!/\bdefine\s+"|\/\*/.test(text)) return { cuts: [], unbroken: [] };
  const actions = findPlaceholders(text, "helm").filter(({ type }) => type === "action");
  const definitions = blocksOf(text, actions).filter(({ isDefinition }) => isDefinition);
  const objects = definitions.filter((each) => holdsObject(text, each));
  const unbroken = outermost([...definitions.filter((each) => !objects.includes(each)), ...actions]);
  const hidden = outermost([...definitions, ...actions]);
  const cuts = objects.flatMap(({ start, end }) => {
    const rest = hidden.filter((each) => each.start >= end);
    const gaps = [{ end }, ...rest].map((each, index) => text.slice(each.end, rest[index]?.start));
    const next = /^(?![ \t]*(?:#|\r?$)).*/m.exec(gaps.join(""))?.[0] ?? "---";
    return /^(?:---|apiVersion:|kind:)/.test(next) ? [lineStart(text, start), nextLineStart(text, end)] : [];
  });
  return { cuts, unbroken };
}

/** Whether an edit has shifted a joined block of several lines, whose inner lines cannot follow. Both texts are masked. */
export function shiftsJoinedBlock(before: string, after: string): boolean {
  const indented = (text: string) =>
    [...text.matchAll(ACTION)]
      .filter(([action]) => /\}\}[^\n]*\n|%\}[^\n]*\n/.test(unmask(action)))
      .map(({ 0: action, index }) => `${text.slice(lineStart(text, index), index + 1).search(/\S/)}${action}`);
  const old = new Set(indented(before));
  return old.size > 0 && indented(after).some((block) => !old.has(block));
}

function holdsObject(text: string, { start, end }: Placeholder): boolean {
  const body = text.slice(start, end);
  return /^kind:/m.test(body) && /^apiVersion:/m.test(body);
}

/** In the order of their ends. */
function blocksOf(text: string, actions: readonly Placeholder[]): Block[] {
  const blocks: Block[] = [];
  const open: { start: number; isDefinition: boolean; isInline: boolean }[] = [];
  // Working backwards tells for each action whether text follows it on its line.
  const isFollowed: boolean[] = [];
  for (let index = actions.length - 1; index >= 0; index--) {
    const [{ end }, next] = [actions[index] as Placeholder, actions[index + 1]];
    const gap = text.slice(end, next?.start);
    const rest = gap.slice(0, lineEnd(gap, 0)).trim();
    isFollowed[index] = rest === "" ? !gap.includes("\n") && Boolean(isFollowed[index + 1]) : !rest.startsWith("#");
  }
  for (const [index, { start, end }] of actions.entries()) {
    const action = text.slice(start, end);
    const role = roleOf(action);
    if (role === "output" || role === "silent") continue;
    if (role === "if" || role === "loop") open.push({ start, isDefinition: isDefinition(action), isInline: false });
    const block = role === "end" ? open.pop() : open.at(-1);
    if (!block) continue;
    block.isInline ||= Boolean(isFollowed[index]);
    if (role === "end") blocks.push({ ...block, end, type: "action" });
  }
  return blocks;
}

function outermost(spans: Placeholder[]): Placeholder[] {
  let reach = 0;
  return spans
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      const isOutermost = start >= reach;
      reach = Math.max(reach, end);
      return isOutermost;
    });
}
