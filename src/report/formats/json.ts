import type { Finding } from "../../engine/types.ts";
import { jsonText } from "../escape.ts";
import type { Printer, ReportOptions } from "../types.ts";
import { streamedList } from "./list.ts";

export function jsonPrinter({ stdout, target }: ReportOptions): Printer {
  const list = streamedList(stdout, '{"version":1,"findings":');
  return {
    add: ({ findings }) => list.add(findings.map(publicFields)),
    end({ skippedFixes: _, fixesByTransform, wouldApply, ...counts }) {
      const summary = {
        target,
        ...counts,
        fixesByTransform: Object.fromEntries(fixesByTransform),
        wouldApply: [...wouldApply].sort(),
      };
      list.end(`,"summary":${jsonText(summary)}}`);
    },
  };
}

function publicFields({ file, line, column, object, transform, severity, message, fix, applied }: Finding) {
  return { file, line, column, object, transform, severity, message, fix, applied };
}
