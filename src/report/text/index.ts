import type { Result, TracedFinding } from "../../engine/types.ts";
import { explainedHunks } from "../diff/explain.ts";
import { encodedPatchOf, fileHeader, patchOf } from "../diff/patch.ts";
import { visible } from "../escape.ts";
import { portablePath } from "../paths.ts";
import type { Printer, ReportOptions } from "../types.ts";
import { plural } from "../words.ts";
import { type Excerpt, excerptsIn } from "./excerpt.ts";
import { showFinding } from "./finding.ts";
import { showHunk } from "./hunk.ts";
import { Repeats } from "./repeats.ts";
import { styleFor } from "./style.ts";

/** How many findings are put into words at a time. */
const BATCH = 1000;
const OUTSIDE_NOTE = "Some files lie outside the working directory: apply the diff with git apply --unsafe-paths\n";

/** Findings on stderr and the diff on stdout. */
export function textPrinter({ stdout, stderr, diff, mode, verbosity }: ReportOptions): Printer {
  const style = styleFor(stderr);
  const diffStyle = styleFor(stdout);
  const repeats = new Repeats(style);
  let leavesDirectory = false;

  function describe(findings: readonly TracedFinding[], excerpt: Excerpt, besideDiff: boolean): string {
    let text = "";
    for (const finding of findings) {
      const isOpenError = finding.severity === "error" && !finding.applied;
      if (verbosity === "quiet" && !isOpenError) continue;
      const isFix = finding.applied && !finding.consequence;
      const mayGroup = verbosity !== "verbose" && !(isFix && besideDiff);
      if (mayGroup && repeats.hold(finding, isOpenError || (isFix && mode === "check"))) continue;
      text += showFinding(finding, style);
      if (!finding.applied && !finding.consequence) text += excerpt(finding);
    }
    return text;
  }

  /** Each hunk follows its reasons. */
  function showOnTerminal(result: Result, path: string, excerpt: Excerpt): void {
    stdout.write(`\n${diffStyle.bold(fileHeader(path).trimEnd())}\n`);
    for (const hunk of explainedHunks(result)) {
      stderr.write(describe(hunk.findings, excerpt, true));
      stdout.write(showHunk(hunk, hunk.object, diffStyle));
    }
    const open = result.findings.filter((finding) => !finding.applied);
    stderr.write(describe(open, excerpt, true));
  }

  return {
    add(result, details) {
      if (verbosity === "verbose") {
        stderr.write(`${style.dim(`${visible(result.file)}: ${plural(result.objects, "object")}`)}\n`);
      }
      const excerpt = excerptsIn(result.original, style);
      const path = diff && result.changes.length > 0 ? portablePath(details.path ?? result.file) : undefined;
      if (path !== undefined && stdout.isTTY) return showOnTerminal(result, path, excerpt);

      // Findings stay out of the middle of a file's diff, which then applies even when both streams go to one place.
      for (let start = 0; start < result.findings.length; start += BATCH) {
        const findings = describe(result.findings.slice(start, start + BATCH), excerpt, diff);
        stderr.write(findings && stderr.isTTY ? `\n${findings}` : findings);
      }
      if (path === undefined) return;
      leavesDirectory ||= path.startsWith("../");
      if (details.encode) stdout.write(encodedPatchOf(result, path, details.encode));
      else for (const piece of patchOf(result, path)) stdout.write(piece);
    },
    end() {
      stderr.write(repeats.show());
      if (leavesDirectory && verbosity !== "quiet") stderr.write(`\n${OUTSIDE_NOTE}`);
    },
  };
}
