import type { Finding } from "../engine/types.ts";
import { jsonText } from "./escape.ts";
import type { Printer, ReportOptions } from "./types.ts";

/** Prints one finding to a line, as they come. */
export function jsonPrinter({ stdout, target }: ReportOptions): Printer {
  let opening = '{"version":1,"findings":[';
  let separator = "\n";
  return {
    add({ findings }) {
      if (findings.length === 0) return;
      stdout.write(opening + separator + findings.map((finding) => jsonText(publicFields(finding))).join(",\n"));
      opening = "";
      separator = ",\n";
    },
    end({ fixesByTransform, wouldApply, ...counts }) {
      const summary = {
        target,
        ...counts,
        fixesByTransform: Object.fromEntries(fixesByTransform),
        wouldApply: [...wouldApply].sort(),
      };
      stdout.write(`${opening}\n],"summary":${jsonText(summary)}}\n`);
    },
  };
}

function publicFields({ file, line, column, object, transform, severity, message, fix, applied }: Finding) {
  return { file, line, column, object, transform, severity, message, fix, applied };
}
