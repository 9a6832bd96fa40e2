import { visible } from "./escape.ts";
import type { Printer, ReportOptions } from "./types.ts";

export function textPrinter({ stderr }: ReportOptions): Printer {
  return {
    add({ findings }) {
      for (const f of findings) stderr.write(`${visible(`${f.file}:${f.line}:${f.column}  ${f.message}`)}\n`);
    },
    end(totals) {
      stderr.write(`${totals.fixes} fixes in ${totals.changedFiles} files\n`);
    },
  };
}
