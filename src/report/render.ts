import { withFindings } from "../engine/result.ts";
import type { Change, Result, TracedFinding } from "../engine/types.ts";
import { checksById } from "./findings.ts";
import { generatorWarning } from "./generated.ts";
import { type Totals, totalsOf } from "./totals.ts";
import type { FileDetails, RenderOptions, ReportFormat } from "./types.ts";

/** One file's part of a report. With its entries gathered into an array, it can be sent to another thread. */
export interface FileReport {
  readonly totals: Totals;
  /** Made as they are read, since a long stream has many. */
  readonly entries: Iterable<unknown>;
  /** Findings that a run shows only once. They are in neither the totals nor the entries. */
  readonly once: readonly TracedFinding[];
}

export type Render = (result: Result, details?: FileDetails) => FileReport;

/** Makes a pure function: what it gives for one file does not depend on any other. */
export function createRenderer(format: ReportFormat, options: RenderOptions): Render {
  const entriesOf = format.renderer(options);
  const checks = checksById(options.transforms);
  return (given, details = {}) => {
    const whole = details.unwritten ? withoutFixes(given) : options.mode === "pipe" ? given : withWarning(given);
    const once = whole.findings.filter((finding) => finding.once);
    const result = once.length > 0 ? withoutOnce(whole) : whole;
    return { totals: totalsOf(result, details, checks), entries: entriesOf(result, details), once };
  };
}

function withWarning(result: Result): Result {
  const warning = result.changes.length > 0 && generatorWarning(result);
  return warning ? withFindings(result, [warning, ...result.findings]) : result;
}

function withoutFixes(result: Result): Result {
  const findings = result.findings.filter((finding) => !finding.consequence);
  return { ...result, changes: [], findings: findings.map((finding) => ({ ...finding, applied: false })) };
}

function withoutOnce(result: Result): Result {
  const others = (findings: readonly TracedFinding[]) => findings.filter(({ once }) => !once);
  const changes: Change[] = [];
  for (const { splices, findings, substituted } of result.changes)
    changes.push({ splices, findings: others(findings), substituted });
  return withFindings(result, others(result.findings), changes);
}
