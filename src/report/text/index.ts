import type { Result, TracedFinding } from "../../engine/types.ts";
import { explainedHunks } from "../diff/explain.ts";
import { encodedPatchOf, fileHeader, patchOf } from "../diff/patch.ts";
import { visible } from "../escape.ts";
import { isFailure, isFixed } from "../findings.ts";
import { portablePath } from "../paths.ts";
import type { FileDetails, Printer, RenderOptions, ReportFormat, ReportOptions } from "../types.ts";
import { plural } from "../words.ts";
import { type Excerpt, excerptsIn, showExcerpt } from "./excerpt.ts";
import { showFinding, withNotesJoined } from "./finding.ts";
import { showHunk } from "./hunk.ts";
import { Repeats } from "./repeats.ts";
import { styleFor } from "./style.ts";

type Entry =
  /** For stderr. */
  | string
  | { readonly stdout: string | Uint8Array }
  /** It may repeat one of an earlier file, so the printer decides whether to word it. */
  | { readonly finding: TracedFinding; readonly excerpt: Excerpt | undefined; readonly mustList: boolean }
  | { readonly leavesDirectory: true };

const FLUSH_LENGTH = 2 ** 16;
const OUTSIDE_NOTE = "Some files lie outside the working directory. Apply the diff with git apply --unsafe-paths.\n";

/** Findings on stderr and the diff on stdout. */
export const text: ReportFormat<Entry> = { renderer, printer };

function renderer(options: RenderOptions) {
  const { stdout, diff, mode, verbosity } = options;
  const style = styleFor(options.stderr);
  const diffStyle = styleFor(stdout);

  const fails = (finding: TracedFinding) =>
    (finding.severity === "error" && !finding.applied) || isFailure(finding, options);
  const shownOf = (findings: readonly TracedFinding[]) =>
    verbosity === "quiet" ? findings.filter(fails) : withNotesJoined(findings);

  function entryOf(finding: TracedFinding, excerptOf: ReturnType<typeof excerptsIn>): Entry {
    const excerpt = finding.applied || finding.consequence ? undefined : excerptOf(finding);
    const explainsDiff = diff && isFixed(finding);
    if (verbosity === "verbose" || explainsDiff) return showFinding(finding, style) + showExcerpt(excerpt, style);
    return { finding, excerpt, mustList: fails(finding) || (isFixed(finding) && mode === "check") };
  }

  return function* (result: Result, details: FileDetails): Generator<Entry> {
    if (verbosity === "verbose" && !details.uncounted) {
      yield `${style.dim(`${visible(result.file)}: ${plural(result.objects, "object")}`)}\n`;
    }
    const excerptOf = excerptsIn(result.original);
    const path = diff && result.changes.length > 0 ? portablePath(details.path ?? result.file) : undefined;
    if (path !== undefined && stdout.isTTY) {
      yield { stdout: `\n${diffStyle.bold(fileHeader(path).trimEnd())}\n` };
      for (const hunk of explainedHunks(result)) {
        for (const finding of shownOf(hunk.findings)) yield entryOf(finding, excerptOf);
        yield { stdout: showHunk(hunk, hunk.object, diffStyle) };
      }
      for (const finding of shownOf(result.findings.filter(({ applied }) => !applied)))
        yield entryOf(finding, excerptOf);
      return;
    }

    // Findings stay out of the middle of a file's diff, which then applies even when both streams go to one place.
    for (const finding of shownOf(result.findings)) yield entryOf(finding, excerptOf);
    if (path === undefined) return;
    if (path.startsWith("../")) yield { leavesDirectory: true };
    if (details.encode) yield { stdout: encodedPatchOf(result, path, details.encode) };
    else for (const chunk of patchOf(result, path)) yield { stdout: chunk };
  };
}

function printer({ stdout, stderr, verbosity }: ReportOptions): Printer<Entry> {
  const style = styleFor(stderr);
  const repeats = new Repeats(style);
  let leavesDirectory = false;
  return {
    add(entries) {
      let pending = "";
      let gap = stderr.isTTY ? "\n" : "";
      const flush = () => {
        if (pending) stderr.write(gap + pending);
        pending = gap = "";
      };
      for (const entry of entries) {
        if (typeof entry === "string") pending += entry;
        else if ("stdout" in entry) {
          flush();
          stdout.write(entry.stdout);
        } else if ("leavesDirectory" in entry) leavesDirectory = true;
        else if (!repeats.hold(entry.finding, entry.mustList)) {
          pending += showFinding(entry.finding, style) + showExcerpt(entry.excerpt, style);
        }
        if (pending.length > FLUSH_LENGTH) flush();
      }
      flush();
    },
    end() {
      stderr.write(repeats.show());
      if (leavesDirectory && verbosity !== "quiet") stderr.write(`\n${OUTSIDE_NOTE}`);
    },
  };
}
