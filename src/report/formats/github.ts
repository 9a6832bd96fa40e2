import { visible } from "../escape.ts";
import { isWritten } from "../findings.ts";
import { portablePath, repositoryRoot } from "../paths.ts";
import { caveats, checkedSentence } from "../summary.ts";
import type { ReportFormat } from "../types.ts";
import { messageWithRemedy } from "../words.ts";

/** Workflow commands that GitHub Actions turns into annotations. */
export const github: ReportFormat<string> = {
  renderer(options) {
    const root = repositoryRoot();
    return ({ findings }) =>
      findings.map((finding) => {
        const { file, line, column, check, severity } = finding;
        const level = isWritten(finding, options) || severity === "note" ? "notice" : severity;
        const where = `file=${property(portablePath(file, root))},line=${line},col=${column}`;
        return `::${level} ${where},title=${property(`manifix ${check}`)}::${data(messageWithRemedy(finding, options))}\n`;
      });
  },
  printer: ({ stdout, target }) => ({
    add: (annotations) => void stdout.write([...annotations].join("")),
    end(totals) {
      // The log has the summary. It earns an annotation only when a green run would otherwise mislead.
      const sentences = [`${checkedSentence(totals, target)}.`, ...caveats(totals)];
      if (sentences.length > 1) stdout.write(`::notice title=manifix::${data(sentences.join("\n"))}\n`);
    },
  }),
};

function data(text: string): string {
  return visible(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
