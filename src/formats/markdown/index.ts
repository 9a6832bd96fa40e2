import type { Host, Notice, Region } from "../../engine/host.ts";
import { retirementNotices } from "../../engine/retired.ts";

interface Block {
  readonly start: number;
  readonly end: number;
  readonly info: string;
  readonly quoted: boolean;
}

// The prefix is what lists and block quotes put before a fence.
const FENCE = /^\uFEFF?((?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*)(`{3,}(?=[^`\n]*$)|~{3,})(.*)$/gm;
const YAML_INFO = /^\{?\.?ya?ml(?![\w+-])/i;
// `...` before `---` is YAML's own end of a document.
const ELISION = /^[ \t]*(?:- +|[\w./-]+: +)?[[(<{]?(?:\.{3,}|…)[\])>}]?[ \t]*(?:#.*)?$(?!\s*---)/m;

/** Fenced `yaml` blocks. An excerpt is not rewritten, because what it leaves out decides how it migrates. */
export const markdown: Host = (text, cluster) => {
  const regions: Region[] = [];
  const notices: Notice[] = [];
  for (const { start, end, info, quoted } of fencedBlocks(text)) {
    const body = text.slice(start, end);
    if (!YAML_INFO.test(info) || !body.includes("apiVersion")) continue;
    const obstacle = quoted ? "is inside a block quote" : obstacleIn(body);
    if (obstacle) notices.push(...retirementNotices(body, start, cluster, `this block ${obstacle}`));
    else regions.push({ start, end });
  }
  return { regions, notices };
};

function obstacleIn(body: string): string | undefined {
  return ELISION.test(body) ? "leaves parts out" : undefined;
}

function* fencedBlocks(text: string): Generator<Block> {
  let open: (Omit<Block, "end"> & { fence: string; indent: number }) | undefined;
  for (const match of text.matchAll(FENCE)) {
    const [line, prefix = "", fence = "", rest = ""] = match;
    const info = rest.trim();
    if (!open) {
      const start = text.indexOf("\n", match.index + line.length) + 1 || text.length;
      open = { start, info, quoted: prefix.includes(">"), fence, indent: prefix.length };
    } else if (fence.startsWith(open.fence) && info === "" && prefix.length < open.indent + 4) {
      yield { ...open, end: match.index };
      open = undefined;
    }
  }
  if (open) yield { ...open, end: text.length };
}
