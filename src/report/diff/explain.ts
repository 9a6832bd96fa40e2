import { splicesIn } from "../../engine/result.ts";
import type { Change, Result, TracedFinding } from "../../engine/types.ts";
import { countWhile } from "../../text/lines.ts";
import { areApart, type Hunk, hunksOf, noProgress, type Progress } from "./hunks.ts";

export interface ExplainedHunk extends Hunk {
  readonly findings: TracedFinding[];
  object?: string | undefined;
}

/** A long stream's hunks are made about this many documents at a time, so that they are never all in memory. */
const BATCH = 200;

/** The hunks of a result. Each applied finding goes with the nearest hunk of its own document. */
export function explainedHunks({ original, changes }: Result): Iterable<ExplainedHunk> {
  return changes.length > BATCH ? inBatches(original, changes) : explained(original, changes, noProgress());
}

function* inBatches(original: string, changes: readonly Change[]): Generator<ExplainedHunk> {
  const progress = noProgress();
  let first = 0;
  for (const [index, { splices }] of changes.entries()) {
    const next = changes[index + 1]?.splices[0];
    if (next && (index - first < BATCH || !areApart(original, splices.at(-1)?.end ?? 0, next.start))) continue;
    yield* explained(original, changes.slice(first, index + 1), progress);
    first = index + 1;
  }
}

function explained(original: string, changes: readonly Change[], progress: Progress): ExplainedHunk[] {
  const hunks = hunksOf(original, splicesIn(changes), progress).map(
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
