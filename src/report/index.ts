import type { Result } from "../engine/types.ts";
import { githubPrinter } from "./formats/github.ts";
import { jsonPrinter } from "./formats/json.ts";
import { markdownPrinter } from "./formats/markdown.ts";
import { sarifPrinter } from "./formats/sarif.ts";
import { generatorWarning } from "./generated.ts";
import { textPrinter } from "./text/index.ts";
import { showSummary } from "./text/summary.ts";
import { count, emptyTotals, type Totals } from "./totals.ts";
import type { FileDetails, Output, ReportOptions } from "./types.ts";

export type { Totals } from "./totals.ts";
export { type FileDetails, FORMATS, type Output, type ReportOptions } from "./types.ts";

const PRINTERS = {
  text: textPrinter,
  json: jsonPrinter,
  sarif: sarifPrinter,
  github: githubPrinter,
  markdown: markdownPrinter,
};

export interface Reporter {
  /** Prints what can be printed at once, and keeps none of the text. */
  add(result: Result, details?: FileDetails): void;
  /** Prints the rest, and the summary. */
  end(): Readonly<Totals>;
}

export function createReporter(options: ReportOptions): Reporter {
  const stdout = watched(options.stdout, options.beforePrint);
  const stderr = watched(options.stderr, options.beforePrint);
  const printer = PRINTERS[options.format]({ ...options, stdout, stderr });
  const totals = emptyTotals();
  return {
    add(given, details = {}) {
      const result = details.unwritten ? withoutFixes(given) : options.mode === "pipe" ? given : withWarning(given);
      count(totals, result);
      printer.add(result, details);
    },
    end() {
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

function withWarning(result: Result): Result {
  const warning = result.changes.length > 0 && generatorWarning(result);
  return warning ? { ...result, findings: [warning, ...result.findings] } : result;
}

function withoutFixes(result: Result): Result {
  const findings = result.findings.filter((finding) => !finding.consequence);
  return { ...result, changes: [], findings: findings.map((finding) => ({ ...finding, applied: false })) };
}
