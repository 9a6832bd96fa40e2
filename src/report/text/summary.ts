import type { Totals } from "../totals.ts";
import type { ReportOptions } from "../types.ts";
import { plural } from "../words.ts";
import { paragraph, type Style, styleFor } from "./style.ts";

/** What was checked, what was found, and what to run next. Empty when there is no call for it. */
export function showSummary(totals: Totals, { mode, target, verbosity, stderr }: ReportOptions): string {
  const found = totals.fixes + totals.unsafeFixes + totals.manual > 0;
  if (verbosity === "quiet" && !(mode === "check" && totals.changedFiles > 0)) return "";
  if (mode === "pipe" && !found && verbosity !== "verbose") return "";

  const style = styleFor(stderr);
  let text = `Checked ${plural(totals.objects, "object")} in ${plural(totals.files, "file")} for Kubernetes ${target}\n`;
  const digits = String(totals.fixes).length;
  for (const [transform, fixes] of [...totals.fixesByTransform].sort((a, b) => b[1] - a[1])) {
    text += `  ${String(fixes).padStart(digits)}  ${transform}\n`;
  }
  text += `${outcome(totals, mode, style)}\n`;
  if (totals.wouldApply.size > 0 && mode !== "pipe") {
    const packs = [...totals.wouldApply].sort();
    const note = `Optional transforms would find more: ${packs.join(", ")} (see manifix explain ${packs[0]})`;
    text += paragraph(note, "", style);
  }
  return text;
}

function outcome(totals: Totals, mode: ReportOptions["mode"], style: Style): string {
  const { fixes, unsafeFixes, manual, errors } = totals;
  const parts: string[] = [];
  if (fixes > 0) {
    const made = `${plural(fixes, "fix", "fixes")} in ${plural(totals.changedFiles, "file")}`;
    const next = `(apply ${fixes === 1 ? "it" : "them"} with --write)`;
    parts.push(`${style.bold(made)} ${mode === "write" ? "written" : mode === "pipe" ? "applied" : next}`);
  }
  if (unsafeFixes > 0) {
    parts.push(`${fixes > 0 ? `${unsafeFixes} more` : plural(unsafeFixes, "fix", "fixes")} with --unsafe`);
  }
  if (totals.skippedFixes > 0) parts.push(`${plural(totals.skippedFixes, "fix", "fixes")} not applied`);
  if (manual > 0) parts.push(`${manual} ${manual === 1 ? "needs" : "need"} a person`);
  const left = errors > 0 ? style.red(plural(errors, "error remains", "errors remain")) : "";
  return [parts.join(", "), left].filter(Boolean).join("; ") || style.green("Nothing to fix");
}
