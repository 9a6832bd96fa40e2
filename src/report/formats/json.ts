import type { TracedFinding } from "../../engine/types.ts";
import { jsonText } from "../escape.ts";
import { summaryData } from "../summary.ts";
import type { ReportFormat } from "../types.ts";
import { streamedList } from "./list.ts";

export const json: ReportFormat<string> = {
  renderer: () => (result) => result.findings.map(publicFields),
  printer({ stdout, target }) {
    const list = streamedList(stdout, '{"version":1,"findings":');
    return { add: list.add, end: (totals) => list.end(`,"summary":${jsonText(summaryData(totals, target))}}`) };
  },
};

function publicFields(finding: TracedFinding): string {
  const { file, line, column, object, transform, check, severity, message, fix, applied } = finding;
  const notes = finding.notes?.length ? finding.notes : undefined;
  return jsonText({ file, line, column, object, transform, check, severity, message, notes, fix, applied });
}
