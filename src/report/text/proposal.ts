import type { Result } from "../../engine/types.ts";
import { hunksOf } from "../diff/hunks.ts";
import { visible } from "../escape.ts";
import { identity } from "../findings.ts";
import { showFinding } from "./finding.ts";
import { showHunk } from "./hunk.ts";
import type { Style } from "./style.ts";

/** What one more fix adds to the results so far, with its reasons. Empty if it changes no text. */
export function showProposal(before: readonly Result[], after: readonly Result[], style: Style): string {
  const earlier = new Map(before.map((result) => [result.file, result]));
  let text = "";
  for (const result of after) {
    const old = earlier.get(result.file);
    if (!old || old.text === result.text) continue;
    const known = new Set(old.findings.filter(({ applied }) => applied).map(identity));
    const reasons = result.findings.filter((finding) => finding.applied && !known.has(identity(finding)));
    text += `\n${reasons.map((reason) => showFinding(reason, style)).join("") || `${style.bold(visible(result.file))}\n`}`;
    for (const hunk of hunksOf(old.text, [{ start: 0, end: old.text.length, text: result.text }])) {
      text += showHunk(hunk, undefined, style);
    }
  }
  return text;
}
