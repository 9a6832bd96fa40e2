import { splicesIn } from "../../engine/result.ts";
import type { Change, Result } from "../../engine/types.ts";
import { countWhile } from "../../text/lines.ts";
import { areApart, type Hunk, hunksOf, noProgress, type Progress } from "./hunks.ts";

/** A long stream's hunks are made about this many documents at a time, so that they are never all in memory. */
const BATCH = 200;

/** The hunks of a result. Each applied finding goes with the nearest hunk of its own document. */
export function explainedHunks({ original, changes }: Result): Iterable<Hunk> {
  return changes.length > BATCH ? inBatches(original, changes) : explained(original, changes, noProgress());
}

function* inBatches(original: string, changes: readonly Change[]): Generator<Hunk> {
  const progress = noProgress();
  let first = 0;
  for (const [index, { splices }] of changes.entries()) {
    const next = changes[index + 1]?.splices[0];
    if (next && (index - first < BATCH || !areApart(original, splices.at(-1)?.end ?? 0, next.start))) continue;
    yield* explained(original, changes.slice(first, index + 1), progress);
    first = index + 1;
  }
}

function explained(original: string, changes: readonly Change[], progress: Progress): Hunk[] {
  const hunks = hunksOf(original, splicesIn(changes), progress);
  /** The first hunk that does not end before an offset. Documents come in order, so the search goes on from the last. */
  let reached = 0;
  const indexAt = (offset: number) => {
    while (reached < hunks.length && (hunks[reached] as Hunk).end < offset) reached++;
    return reached;
  };
  for (const { splices, findings } of changes) {
    const first = indexAt(splices[0]?.start ?? 0);
    const last = Math.min(indexAt(splices[splices.length - 1]?.start ?? 0), hunks.length - 1);
    for (const finding of findings) {
      const next = first >= last ? last : countWhile(hunks, (hunk) => hunk.lastLine < finding.line);
      hunks[Math.min(Math.max(next, first), last)]?.findings.push(finding);
    }
    let object = findings.length > 0 ? findings[0]?.object : undefined;
    for (let index = first; index <= last; index++) {
      const hunk = hunks[index] as Hunk;
      const hasOwn = hunk.findings.length > 0;
      hunk.object ??= (hasOwn ? hunk.findings[0]?.object : undefined) ?? object;
      if (hasOwn) object = hunk.findings.at(-1)?.object ?? object;
    }
  }
  return hunks;
}
