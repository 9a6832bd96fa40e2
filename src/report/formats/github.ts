import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { portablePath, repositoryRoot } from "../paths.ts";
import type { Printer, ReportOptions } from "../types.ts";
import { messageWithObject } from "../words.ts";

/** Workflow commands that GitHub Actions turns into annotations. */
export function githubPrinter({ stdout, mode }: ReportOptions): Printer {
  const root = repositoryRoot();
  function annotation(finding: TracedFinding): string {
    const { file, line, column, transform, severity, applied, consequence, fix } = finding;
    const written = mode === "write" && applied && !consequence;
    const level = written || severity === "note" ? "notice" : severity;
    const command = `manifix --write${fix === "unsafe" ? " --unsafe" : ""}`;
    const remedy = written ? " (fixed)" : fix && !consequence ? ` (${command} fixes this)` : "";
    const where = `file=${property(portablePath(file, root))},line=${line},col=${column}`;
    return `::${level} ${where},title=${property(`manifix ${transform}`)}::${data(messageWithObject(finding) + remedy)}\n`;
  }
  return {
    add: ({ findings }) => void stdout.write(findings.map(annotation).join("")),
    end() {},
  };
}

function data(text: string): string {
  return visible(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
