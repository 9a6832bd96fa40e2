// The counts that every format gives, as sentences and as data.
import { ranked, sum, type Totals } from "./totals.ts";
import { plural } from "./words.ts";

export function checkedSentence({ checked, files, targets }: Totals, target: string): string {
  return `Checked ${plural(checked, "object")} in ${plural(files, "file")} for Kubernetes ${targets?.join(", ") ?? target}`;
}

/** What the run did not look at or does not fail on, and how to change that. */
export function caveats(totals: Totals): string[] {
  const { unchecked, refusedForUnknownKeys: refused, testData = [], baseline } = totals;
  const reasons = ranked(unchecked).map(([reason, count]) => `${reason}: ${count}`);
  const unmatched = baseline?.unmatched ?? 0;
  return [
    unchecked.size > 0 &&
      `${plural(sum(unchecked), "object was", "objects were")} not checked (${reasons.join(", ")}).`,
    testData.length > 0 &&
      `Left ${plural(testData.length, "file")} of test data alone, such as ${testData[0]}. Name a path to have it fixed.`,
    baseline?.known && `The baseline hides ${plural(baseline.known, "known finding")}.`,
    unmatched > 0 &&
      `${plural(unmatched, "baseline entry no longer matches", "baseline entries no longer match")}. Run --update-baseline to drop ${unmatched === 1 ? "it" : "them"}.`,
    refused > 0 &&
      `kubectl would refuse ${plural(refused, "object")} for unknown keys. Add --strict to make those keys errors.`,
    requestSentence(totals),
    packsSentence(totals),
  ].filter((sentence) => typeof sentence === "string");
}

function requestSentence({ onRequest }: Totals): string | undefined {
  if (onRequest.size === 0) return undefined;
  const transforms = new Set([...onRequest.keys()].map((check) => check.split("/")[0]));
  return `${plural(sum(onRequest), "optional fix waits", "optional fixes wait")} for --with ${[...transforms].sort().join(",")}.`;
}

export function packsSentence({ wouldApply }: Totals): string | undefined {
  const packs = [...wouldApply].sort();
  if (packs.length === 0) return undefined;
  return `Optional transforms would find more: ${packs.join(", ")}. Add --with ${packs.join(",")} to turn ${packs.length === 1 ? "it" : "them"} on.`;
}

export function summaryData(totals: Totals, target: string) {
  const { files, changedFiles, objects, checked, fixes, unsafeFixes, manual, errors, warnings } = totals;
  return {
    target,
    targets: totals.targets,
    ...{ files, changedFiles, objects, checked },
    unchecked: sum(totals.unchecked),
    uncheckedByReason: Object.fromEntries(totals.unchecked),
    ...{ fixes, unsafeFixes, manual, errors, warnings },
    fixesOnRequest: sum(totals.onRequest),
    refusedForUnknownKeys: totals.refusedForUnknownKeys,
    testDataFiles: totals.testData?.length ?? 0,
    baseline: totals.baseline,
    fixesByTransform: Object.fromEntries(totals.fixesByTransform),
    leftByCheck: Object.fromEntries(totals.leftByCheck),
    wouldApply: [...totals.wouldApply].sort(),
  };
}
