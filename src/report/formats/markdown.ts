import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { caveats, checkedSentence } from "../summary.ts";
import type { Totals } from "../totals.ts";
import type { Printer, ReportFormat, ReportOptions } from "../types.ts";
import { plural } from "../words.ts";

const POSITIONS_LISTED = 10;
/** GitHub takes 65,536 characters in a description, and there are four sections. */
const SECTION_LENGTH = 15_000;

const TITLES = {
  changed: "What changed",
  different: "What behaves differently",
  left: "What is left for a person",
  notes: "Notes",
};

/** Findings that say the same. */
interface Group {
  readonly first: TracedFinding;
  count: number;
  readonly positions: string[];
}

/** A pull request's description. */
export const markdown: ReportFormat<TracedFinding> = { renderer: () => (result) => result.findings, printer };

function printer({ stdout, target, verbosity }: ReportOptions): Printer<TracedFinding> {
  const groups = new Map<string, Group>();
  const unlimited = verbosity === "verbose";
  return {
    add(findings) {
      for (const finding of findings) {
        const key = `${titleFor(finding)} ${finding.check} ${statusOf(finding)} ${finding.message} ${finding.notes}`;
        // What is kept is copied, as a slice of a file's text would keep all of it in memory.
        const group = groups.get(key) ?? { first: structuredClone(finding), count: 0, positions: [] };
        if (group.count === 0) groups.set(structuredClone(key), group);
        if (++group.count <= POSITIONS_LISTED || unlimited) group.positions.push(structuredClone(positionOf(finding)));
      }
    },
    end(totals) {
      let text = `## Manifest fixes for Kubernetes ${target}\n\n${overview(totals, target)}\n`;
      for (const title of Object.values(TITLES)) {
        const own = [...groups.values()].filter(({ first }) => titleFor(first) === title);
        if (own.length > 0) text += `\n### ${title}\n\n${listOf(own, unlimited ? Infinity : SECTION_LENGTH)}`;
      }
      stdout.write(text);
    },
  };
}

function titleFor({ applied, check, consequence, fix, severity }: TracedFinding): string {
  if (applied) return fix === "unsafe" ? TITLES.different : TITLES.changed;
  if (severity === "note" && fix === null) return TITLES.notes;
  // A generator that would undo the fixes changes nothing in the cluster: somebody has to mend it.
  return consequence && check !== "generated-file" ? TITLES.different : TITLES.left;
}

function statusOf({ applied, fix, severity }: TracedFinding): string {
  if (applied) return fix === "unsafe" ? " (unsafe fix)" : "";
  return fix === "unsafe" ? ` (${severity}, fixed by \`--unsafe\`)` : ` (${severity})`;
}

function positionOf({ file, line, object }: TracedFinding): string {
  return `  - ${code(`${file}:${line}`)}${object ? ` ${code(object)}` : ""}\n`;
}

function overview(totals: Totals, target: string): string {
  const { changedFiles, fixes, unsafeFixes, manual } = totals;
  const made = `${checkedSentence(totals, target)}, with ${plural(fixes, "fix", "fixes")} in ${plural(changedFiles, "file")}.`;
  const left = unsafeFixes + manual;
  const leftSentence = left > 0 ? [`${plural(left, "finding is", "findings are")} left for a person.`] : [];
  return [made, ...leftSentence, ...caveats(totals).map(prose)].join(" ");
}

function listOf(groups: Group[], room: number): string {
  let text = "";
  let omitted = 0;
  for (const { first, count, positions } of groups.sort((a, b) => b.count - a.count)) {
    const said = [first.message, ...(first.notes ?? [])].map(prose).join(" ");
    const more = count > positions.length ? `  - and ${count - positions.length} more\n` : "";
    const item = `- **${first.check.replace(/[^\w/-]/g, "")}**${statusOf(first)}: ${said}\n${positions.join("")}${more}`;
    if (text.length + item.length <= room) text += item;
    else omitted += count;
  }
  return omitted > 0 ? `${text}- and ${plural(omitted, "more finding")} (\`--verbose\` lists all)\n` : text;
}

const PLAIN_WORD = /^(?!.*www\.)[\p{L}\p{N}.,;'"()-]*:?$/iu;

/** A word that could be markup, a link or a mention becomes code: a backslash stops only the first of those. */
function prose(text: string): string {
  return visible(text).replace(/[^ ]+/g, (word) => {
    if (PLAIN_WORD.test(word)) return word;
    return /[.,;:]$/.test(word) ? code(word.slice(0, -1)) + word.slice(-1) : code(word);
  });
}

function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 ? " " : "";
  return fence + padding + visible(text) + padding + fence;
}
