import { untouchedResult } from "../engine/result.ts";
import type { TracedFinding } from "../engine/types.ts";
import { createRenderer, type FileReport } from "./render.ts";
import { showSummary } from "./text/summary.ts";
import { addTotals, emptyTotals, type RunFacts, type Totals } from "./totals.ts";
import type { Output, ReportFormat, ReportOptions } from "./types.ts";

export { loadReportFormat } from "./formats/index.ts";
export { createRenderer, type FileReport, type Render } from "./render.ts";
export type { Totals } from "./totals.ts";
export type { FileDetails, Output, RenderOptions, ReportOptions } from "./types.ts";

export interface Reporter {
  /** Prints what can be printed at once, and keeps none of the file's text. */
  add(report: FileReport): void;
  /** Prints the rest, and the summary. */
  end(facts?: RunFacts): Readonly<Totals>;
}

export function createReporter(format: ReportFormat, options: ReportOptions): Reporter {
  const stdout = watched(options.stdout, options.beforePrint);
  const stderr = watched(options.stderr, options.beforePrint);
  const printer = format.printer({ ...options, stdout, stderr });
  const totals = emptyTotals();
  const saidOnce = new Map<string, TracedFinding>();

  function add(report: FileReport): void {
    addTotals(totals, report.totals);
    printer.add(report.entries);
    for (const finding of report.once) {
      if (!saidOnce.has(finding.message)) saidOnce.set(finding.message, finding);
    }
  }

  return {
    add,
    end(facts) {
      const render = createRenderer(format, options);
      // They are about the whole run, so they come last, beside the summary.
      for (const finding of saidOnce.values()) {
        add(
          render(
            { ...untouchedResult(finding.file, ""), findings: [{ ...finding, once: false }] },
            { uncounted: true },
          ),
        );
      }
      Object.assign(totals, facts);
      printer.end(totals);
      const summary = showSummary(totals, options);
      const followsText = stderr.used || (stdout.used && stdout.isTTY);
      stderr.write(summary && followsText ? `\n${summary}` : summary);
      return totals;
    },
  };
}

function watched(output: Output, beforePrint: (() => void) | undefined) {
  return {
    isTTY: output.isTTY,
    columns: output.columns,
    used: false,
    write(chunk: string | Uint8Array) {
      if (chunk.length === 0) return;
      beforePrint?.();
      this.used = true;
      output.write(chunk);
    },
  };
}
