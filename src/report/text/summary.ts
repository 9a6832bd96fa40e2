import { visible } from "../escape.ts";
import { caveats, checkedSentence, packsSentence } from "../summary.ts";
import { ranked, type Totals } from "../totals.ts";
import type { ReportOptions } from "../types.ts";
import { plural } from "../words.ts";
import { paragraph, type Style, styleFor } from "./style.ts";

/** What was checked, what was found, and what to run next. Empty when there is no call for it. */
export function showSummary(totals: Totals, { mode, target, verbosity, stderr }: ReportOptions): string {
  const style = styleFor(stderr);
  const lines = (sentences: (string | undefined)[]) =>
    sentences.map((sentence) => (sentence ? paragraph(visible(sentence), "", style) : "")).join("");
  const found = totals.fixes + totals.unsafeFixes + totals.manual > 0;
  if (verbosity === "quiet" && !(mode === "check" && totals.changedFiles > 0)) return "";
  if (mode === "pipe" && !found && verbosity !== "verbose") return lines([packsSentence(totals)]);

  const left = mode === "write" && totals.leftByCheck.size > 0;
  return [
    `${checkedSentence(totals, target)}\n`,
    table(totals.fixesByTransform),
    `${outcome(totals, mode, style)}\n`,
    lines(caveats(totals)),
    left ? `\nLeft for a person (manifix explain <check> says more):\n${table(totals.leftByCheck)}` : "",
  ].join("");
}

function table(tally: Map<string, number>): string {
  const rows = ranked(tally);
  const digits = String(rows[0]?.[1]).length;
  return rows.map(([name, count]) => `  ${String(count).padStart(digits)}  ${visible(name)}\n`).join("");
}

function outcome(totals: Totals, mode: ReportOptions["mode"], style: Style): string {
  const { fixes, unsafeFixes, manual, errors } = totals;
  const clauses: string[] = [];
  if (fixes > 0) {
    const made = `${plural(fixes, "fix", "fixes")} in ${plural(totals.changedFiles, "file")}`;
    const next = `(apply ${fixes === 1 ? "it" : "them"} with --write)`;
    clauses.push(`${style.bold(made)} ${mode === "write" ? "written" : mode === "pipe" ? "applied" : next}`);
  }
  if (unsafeFixes > 0) {
    clauses.push(`${fixes > 0 ? `${unsafeFixes} more` : plural(unsafeFixes, "fix", "fixes")} with --unsafe`);
  }
  if (totals.skippedFixes > 0) clauses.push(`${plural(totals.skippedFixes, "fix", "fixes")} not applied`);
  if (manual > 0) clauses.push(`${manual} ${manual === 1 ? "needs" : "need"} a person`);
  const left = errors > 0 ? style.red(plural(errors, "error remains", "errors remain")) : "";
  return [clauses.join(", "), left].filter(Boolean).join("; ") || allClear(totals, style);
}

function allClear({ baseline, notes, unchecked, onRequest }: Totals, style: Style): string {
  if (onRequest.size > 0) return style.green("Nothing must be fixed");
  const verdict = `Nothing ${baseline?.known ? "new " : ""}to fix${unchecked.size > 0 ? " in what was checked" : ""}`;
  return style.green(verdict) + (notes > 0 ? `, but see ${plural(notes, "note")}` : "");
}
