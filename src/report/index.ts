import type { Result } from "../engine/types.ts";
import { jsonPrinter } from "./json.ts";
import { textPrinter } from "./text.ts";
import { count, emptyTotals, type Totals } from "./totals.ts";
import type { FileDetails, ReportOptions } from "./types.ts";

export type { Totals } from "./totals.ts";
export { type FileDetails, FORMATS, type Output, type ReportOptions } from "./types.ts";

export interface Reporter {
  /** Prints what can be printed at once, and keeps none of the text. */
  add(result: Result, details?: FileDetails): void;
  /** Prints the rest, and the summary. */
  end(): Readonly<Totals>;
}

export function createReporter(options: ReportOptions): Reporter {
  const totals = emptyTotals();
  const printer = options.format === "json" ? jsonPrinter(options) : textPrinter(options);
  return {
    add(result, details = {}) {
      count(totals, result);
      printer.add(result, details);
    },
    end() {
      printer.end(totals);
      return totals;
    },
  };
}
