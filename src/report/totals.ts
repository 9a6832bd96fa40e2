import type { Result } from "../engine/types.ts";

export interface Totals {
  files: number;
  changedFiles: number;
  objects: number;
  /** Fixes that are part of the results. */
  fixes: number;
  /** Fixes that wait for `--unsafe`. */
  unsafeFixes: number;
  /** Safe fixes that were declined, or could not be written. */
  skippedFixes: number;
  /** Errors and warnings that have no fix. */
  manual: number;
  /** Errors that remain once the fixes are applied. */
  errors: number;
  /** Warnings that remain once the fixes are applied. */
  warnings: number;
  readonly fixesByTransform: Map<string, number>;
  /** Packs that were not asked for and would find something. */
  readonly wouldApply: Set<string>;
}

export function emptyTotals(): Totals {
  const counts = { files: 0, changedFiles: 0, objects: 0, fixes: 0, unsafeFixes: 0, manual: 0, errors: 0, warnings: 0 };
  return { ...counts, skippedFixes: 0, fixesByTransform: new Map(), wouldApply: new Set() };
}

export function count(totals: Totals, result: Result): void {
  totals.files++;
  totals.objects += result.objects;
  if (result.changes.length > 0) totals.changedFiles++;
  for (const pack of result.wouldApply) totals.wouldApply.add(pack);
  for (const { applied, consequence, fix, severity, transform } of result.findings) {
    if (applied && !consequence) {
      totals.fixes++;
      totals.fixesByTransform.set(transform, (totals.fixesByTransform.get(transform) ?? 0) + 1);
      continue;
    }
    if (severity === "error") totals.errors++;
    if (severity === "warning") totals.warnings++;
    if (consequence) continue;
    if (fix === "safe") totals.skippedFixes++;
    if (fix === "unsafe") totals.unsafeFixes++;
    if (fix === null && severity !== "note") totals.manual++;
  }
}
