import { splicesIn } from "../../engine/result.ts";
import type { Result, TracedFinding } from "../../engine/types.ts";
import { countWhile } from "../../text/lines.ts";
import { type Hunk, hunksOf } from "./hunks.ts";

export interface ExplainedHunk extends Hunk {
  readonly findings: TracedFinding[];
  object?: string | undefined;
}

/** The hunks of a result. Each applied finding goes with the nearest hunk of its own document. */
export function explainedHunks({ original, changes }: Result): ExplainedHunk[] {
  const splices = splicesIn(changes);
  const hunks = hunksOf(original, splices).map(
    (hunk): ExplainedHunk => Object.assign(hunk, { findings: [], object: undefined }),
  );
  const indexAt = (offset = 0) => countWhile(hunks, (hunk) => hunk.end < offset);
  for (const change of changes) {
    const first = indexAt(change.splices[0]?.start);
    const last = indexAt(change.splices.at(-1)?.start);
    for (const finding of change.findings) {
      const next = countWhile(hunks, (hunk) => hunk.lastLine < finding.line);
      hunks[Math.min(Math.max(next, first), last, hunks.length - 1)]?.findings.push(finding);
    }
    let object = change.findings[0]?.object;
    for (const hunk of hunks.slice(first, last + 1)) {
      hunk.object ??= hunk.findings[0]?.object ?? object;
      object = hunk.findings.at(-1)?.object ?? object;
    }
  }
  return hunks;
}
