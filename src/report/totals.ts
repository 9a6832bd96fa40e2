import type { Result } from "../engine/types.ts";
import type { Check } from "../plugin/index.ts";
import { isFixed } from "./findings.ts";
import type { FileDetails } from "./types.ts";

const NO_COUNTS = {
  files: 0,
  changedFiles: 0,
  objects: 0,
  checked: 0,
  /** Fixes that are part of the results. */
  fixes: 0,
  /** Fixes that wait for `--unsafe`. */
  unsafeFixes: 0,
  /** Safe fixes that were declined, or could not be written. */
  skippedFixes: 0,
  /** Errors and warnings that have no fix. */
  manual: 0,
  /** Notes that are neither fixed nor about a fix. */
  notes: 0,
  /** Errors and warnings that remain once the fixes are applied. */
  errors: 0,
  warnings: 0,
  /** Errors and warnings of the files as they stand, fixable or not. */
  errorsFound: 0,
  warningsFound: 0,
  /** Objects that only `--strict` would fail. */
  refusedForUnknownKeys: 0,
};
const COUNTS = Object.keys(NO_COUNTS) as (keyof typeof NO_COUNTS)[];
const TALLIES = ["fixesByTransform", "leftByCheck", "onRequest", "unchecked"] as const;

type Tally = Map<string, number>;

/** What no single file's result tells. */
export interface RunFacts {
  /** The names of the files that were left alone as test data. */
  readonly testData?: readonly string[] | undefined;
  /** How many findings the baseline hid, and how many of its entries matched nothing. */
  readonly baseline?: { readonly known: number; readonly unmatched: number } | undefined;
  /** Every release that files were checked for, when the config's overrides make that more than one. */
  readonly targets?: readonly string[] | undefined;
}

export type Totals = typeof NO_COUNTS &
  RunFacts & {
    readonly fixesByTransform: Tally;
    /** Errors and warnings that were not fixed. */
    readonly leftByCheck: Tally;
    /** Fixes that wait to be asked for, by check. */
    readonly onRequest: Tally;
    /** Objects, by the reason. */
    readonly unchecked: Tally;
    /** Packs that were not asked for and would find something. */
    readonly wouldApply: Set<string>;
  };

export function emptyTotals(): Totals {
  return {
    fixesByTransform: new Map(),
    leftByCheck: new Map(),
    onRequest: new Map(),
    unchecked: new Map(),
    wouldApply: new Set(),
    ...NO_COUNTS,
  };
}

export function totalsOf(result: Result, { uncounted }: FileDetails, checks: ReadonlyMap<string, Check>): Totals {
  const totals = emptyTotals();
  totals.files = uncounted ? 0 : 1;
  totals.changedFiles = result.changes.length > 0 ? 1 : 0;
  totals.objects = result.objects;
  totals.checked = result.checked;
  for (const [reason, count] of result.unchecked) increase(totals.unchecked, reason, count);
  for (const pack of result.wouldApply) totals.wouldApply.add(pack);

  let refused: Set<string | undefined> | undefined;
  for (const finding of result.findings) {
    const { check, consequence, fix, severity, transform } = finding;
    if (severity !== "note" && !consequence) totals[severity === "error" ? "errorsFound" : "warningsFound"]++;
    if (isFixed(finding)) {
      totals.fixes++;
      increase(totals.fixesByTransform, transform, 1);
      continue;
    }
    if (severity !== "note") totals[severity === "error" ? "errors" : "warnings"]++;
    if (consequence) continue;
    if (finding.onRequest) increase(totals.onRequest, check, 1);
    else if (fix) totals[fix === "safe" ? "skippedFixes" : "unsafeFixes"]++;
    else totals[severity === "note" ? "notes" : "manual"]++;
    if (severity !== "note") increase(totals.leftByCheck, check, 1);
    if (severity === "warning" && checks.get(check)?.strict)
      refused = (refused ?? new Set()).add(finding.objectId ?? finding.object);
  }
  totals.refusedForUnknownKeys = refused?.size ?? 0;
  return totals;
}

export function addTotals(totals: Totals, more: Totals): void {
  for (const name of COUNTS) if (more[name] > 0) totals[name] += more[name];
  for (const name of TALLIES)
    if (more[name].size > 0) for (const [key, count] of more[name]) increase(totals[name], key, count);
  if (more.wouldApply.size > 0) for (const pack of more.wouldApply) totals.wouldApply.add(pack);
}

/** The largest first. */
export function ranked(tally: Tally): [string, number][] {
  return [...tally].sort((a, b) => b[1] - a[1]);
}

export function sum(tally: Tally): number {
  return [...tally.values()].reduce((total, count) => total + count, 0);
}

function increase(tally: Tally, key: string, count: number): void {
  tally.set(key, (tally.get(key) ?? 0) + count);
}
