import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import type { Totals } from "../totals.ts";
import type { Printer, ReportOptions } from "../types.ts";
import { plural } from "../words.ts";

const PLACES_LISTED = 10;
/** GitHub takes 65,536 characters in a description, and there are four sections. */
const SECTION_LENGTH = 15_000;

const TITLES = {
  changed: "What changed",
  different: "What behaves differently",
  left: "What is left for a person",
  notes: "Notes",
};

interface Group {
  count: number;
  readonly places: string[];
}

/** A pull request's description. Findings that say the same share an entry. */
export function markdownPrinter({ stdout, target, verbosity }: ReportOptions): Printer {
  const sections = new Map(Object.values(TITLES).map((title) => [title, new Map<string, Group>()]));
  const unlimited = verbosity === "verbose";
  return {
    add({ findings }) {
      for (const finding of findings) {
        const groups = sections.get(titleFor(finding));
        // Copies, as a piece of a file's text would keep all of it in memory.
        const entry = structuredClone(entryFor(finding));
        const group = groups?.get(entry) ?? { count: 0, places: [] };
        groups?.set(entry, group);
        if (++group.count <= PLACES_LISTED || unlimited) group.places.push(structuredClone(placeOf(finding)));
      }
    },
    end(totals) {
      let text = `## Manifest fixes for Kubernetes ${target}\n\n${overview(totals)}\n`;
      for (const [title, groups] of sections) {
        if (groups.size > 0) text += `\n### ${title}\n\n${listOf(groups, unlimited ? Infinity : SECTION_LENGTH)}`;
      }
      stdout.write(text);
    },
  };
}

function titleFor({ applied, consequence, fix, severity }: TracedFinding): string {
  if (!applied) return severity === "note" && fix === null ? TITLES.notes : TITLES.left;
  if (consequence) return severity === "note" ? TITLES.notes : TITLES.different;
  return fix === "unsafe" ? TITLES.different : TITLES.changed;
}

function entryFor({ applied, consequence, fix, severity, transform, message }: TracedFinding): string {
  const unsafe = fix === "unsafe" && !consequence;
  const open = unsafe ? `${severity}, fixed by \`--unsafe\`` : severity;
  const status = applied ? (unsafe ? " (unsafe fix)" : "") : ` (${open})`;
  return `- **${prose(transform)}**${status}: ${prose(message)}\n`;
}

function placeOf({ file, line, object }: TracedFinding): string {
  return `  - ${code(`${file}:${line}`)}${object ? ` ${code(object)}` : ""}\n`;
}

function overview({ files, changedFiles, fixes, unsafeFixes, manual }: Totals): string {
  const made = `manifix checked ${plural(files, "file")} and has ${plural(fixes, "fix", "fixes")} for ${changedFiles} of them.`;
  const left = unsafeFixes + manual;
  return left > 0 ? `${made} ${plural(left, "finding is", "findings are")} left for a person.` : made;
}

function listOf(groups: ReadonlyMap<string, Group>, room: number): string {
  let text = "";
  let omitted = 0;
  for (const [entry, { count, places }] of [...groups].sort((a, b) => b[1].count - a[1].count)) {
    const item = entry + places.join("") + (count > places.length ? `  - and ${count - places.length} more\n` : "");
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
    return /[,;:]$/.test(word) ? code(word.slice(0, -1)) + word.slice(-1) : code(word);
  });
}

function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 ? " " : "";
  return fence + padding + visible(text) + padding + fence;
}
