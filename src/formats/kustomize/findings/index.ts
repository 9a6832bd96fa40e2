// Adds what only the tree as a whole shows to the results of its files.
import type { Notice } from "../../../engine/format.ts";
import { withNotices, withUnchecked } from "../../../engine/result.ts";
import type { Result } from "../../../engine/types.ts";
import { idOf, offsetOf } from "../read/snippets.ts";
import { buildErrors } from "./build-errors.ts";
import { movedBases } from "./moved-bases.ts";
import { skippedSources } from "./skipped-sources.ts";
import { staleTargets } from "./stale-targets.ts";
import type { FixedTree, TreeNotice } from "./types.ts";

export function withTreeFindings(results: ReadonlyMap<string, Result>, tree: FixedTree): Result[] {
  const all = [movedBases, skippedSources, staleTargets, buildErrors].flatMap((find) => [...find(tree)]);
  const byFile = new Map<string, Map<string, TreeNotice>>();
  for (const notice of all) {
    const own = byFile.get(notice.at.file) ?? new Map<string, TreeNotice>();
    const key = idOf(notice.at) + notice.message;
    if (!own.has(key)) byFile.set(notice.at.file, own.set(key, notice));
  }
  return [...tree.baseline.tree.texts].map(([file, text]) => {
    const own = [...(byFile.get(file)?.values() ?? [])];
    const notices = own.flatMap(({ at, ...notice }): Notice[] =>
      notice.message ? [{ ...notice, offset: offsetOf(at, text) }] : [],
    );
    const result = withNotices(results.get(file) as Result, notices, tree.settings);
    return own.reduce((counted, { unchecked }) => (unchecked ? withUnchecked(counted, unchecked) : counted), result);
  });
}
