// The code actions on offer at a place in a file.
import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { plural } from "../report/words.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import type { Project } from "./project.ts";
import type { FileEdit, Problem } from "./questions.ts";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.manifix`;

/** Each action takes a run of its own, and a selection may cover a whole file. */
const MAX_PROBLEMS = 50;

interface Subject {
  readonly project: Project;
  readonly path: string;
  readonly document: TextDocument;
  toEdit(files: readonly FileEdit[]): WorkspaceEdit;
  isWanted(): boolean;
}

export function asksFor(kind: string, { context: { only } }: CodeActionParams): boolean {
  return only?.some((each) => each === "" || `${kind}.`.startsWith(`${each}.`)) ?? true;
}

export async function actionsFor(params: CodeActionParams, subject: Subject): Promise<CodeAction[]> {
  const { project, path, document, toEdit, isWanted } = subject;
  const offer = (title: string, files: readonly FileEdit[], rest: Partial<CodeAction>): CodeAction[] => {
    const others = files.filter((file) => file.path !== path).length;
    const reach = others > 0 ? ` (changes ${plural(others, "other file")})` : "";
    return files.length > 0 ? [{ title: title + reach, edit: toEdit(files), ...rest }] : [];
  };

  const { start, end } = params.range;
  const problems = asksFor(CodeActionKind.QuickFix, params) ? await project.ask("problems", path) : [];
  const selected = diagnosticsOf(document, problems)
    .map((diagnostic, index) => ({ diagnostic, problem: problems[index] as Problem }))
    .filter(({ diagnostic: { range } }) => start.line <= range.start.line && range.start.line <= end.line);

  const [fixes, ignores]: [CodeAction[], CodeAction[]] = [[], []];
  for (const { diagnostic, problem } of selected.slice(0, MAX_PROBLEMS)) {
    if (!isWanted()) return [];
    const about = { kind: CodeActionKind.QuickFix, diagnostics: [diagnostic] };
    const isPreferred = problem.fix === "safe";
    fixes.push(...offer(titleOf(problem), await project.ask("fixOne", path, problem), { ...about, isPreferred }));
    ignores.push(...offer(`Ignore ${problem.check} on this line`, await project.ask("ignore", path, problem), about));
  }
  const all = asksFor(FIX_ALL, params) ? await project.ask("fixAll", path) : [];
  return [...fixes, ...offer("Fix all that manifix can fix safely", all, { kind: FIX_ALL }), ...ignores];
}

function titleOf({ fix, check, movesTo, field }: Problem): string {
  const what = movesTo ? `${check}: move to ${movesTo}` : field ? `${check} in ${field}` : check;
  return fix === "unsafe" ? `Unsafe fix, which may change behaviour, for ${what}` : `Fix ${what}`;
}
