// A file's findings, and the edits that fix one of them or all.
import { resolve } from "node:path";
import { checkWithId } from "../../engine/checks.ts";
import { splicesIn } from "../../engine/result.ts";
import type { FindingIdentity, Result, Settings, TracedFinding } from "../../engine/types.ts";
import type { FileEdit, Problem } from "../questions.ts";
import type { Repository } from "./repository.ts";

export async function problemsIn(repository: Repository, file: string): Promise<Problem[]> {
  const findings = findingsIn(await repository.resultsFor(file), file);
  const { known: transforms, allSettings } = repository.prepared;
  const everyCheck = { ...allSettings[0], transforms };
  // A consequence is no fault of the file as it stands, so it is told with the finding that has the fix.
  const consequences = findings.filter(({ consequence }) => consequence);
  return findings
    .filter(({ consequence }) => !consequence)
    .map((finding) => ({
      ...finding,
      link: checkWithId(finding.check, everyCheck)?.declared?.source,
      consequences: consequences
        .filter(({ check, objectId }) => finding.applied && check === finding.check && objectId === finding.objectId)
        .map(({ message }) => message),
    }));
}

export async function fixAll(repository: Repository, file: string): Promise<FileEdit[]> {
  return editsOf(await repository.resultsFor(file));
}

/** With what has to follow in other files. A fault that shows only at the object's new version brings the move along. */
export async function fixOne(repository: Repository, file: string, problem: Problem): Promise<FileEdit[]> {
  if (!problem.fix) return [];
  const findings = findingsIn(await repository.resultsFor(file), file);
  const moves = findings.filter(
    ({ objectId, applied, movesTo }) => objectId === problem.objectId && applied && movesTo,
  );
  for (const wanted of moves.length > 0 ? [[problem], [problem, ...moves]] : [[problem]]) {
    const results = await repository.fix(file, (settings) => onlyFor(wanted, settings));
    if (findingsIn(results, file).some((each) => each.applied && isSame(each, problem))) return editsOf(results);
  }
  return [];
}

export function isSame(a: TracedFinding, b: TracedFinding): boolean {
  return a.check === b.check && a.line === b.line && a.column === b.column;
}

function onlyFor(wanted: readonly TracedFinding[], settings: Settings): Settings {
  const { selection, isKnown } = settings;
  // A proposal does not name its field, so the check's other findings in the object are passed off as known.
  const isSibling = ({ file, check, object, field }: FindingIdentity) => {
    const alike = wanted.filter((each) => each.file === file && each.check === check && each.object === object);
    return alike.length > 0 && alike.every((each) => each.field !== field);
  };
  const requested = wanted.filter(({ onRequest }) => onRequest).map(({ check }) => check);
  return {
    ...settings,
    unsafe: wanted.some(({ fix }) => fix === "unsafe"),
    selection: selection && { ...selection, with: [...selection.with, ...requested] },
    accept: ({ check, objectId }) => wanted.some((each) => each.check === check && each.objectId === objectId),
    isKnown: (identity) => isSibling(identity) || Boolean(isKnown?.(identity)),
  };
}

function findingsIn(results: readonly Result[], file: string): readonly TracedFinding[] {
  return results.find((result) => result.file === file)?.findings ?? [];
}

function editsOf(results: readonly Result[]): FileEdit[] {
  return results
    .filter(({ changes }) => changes.length > 0)
    .map(({ file, original, changes }) => ({ path: resolve(file), original, splices: splicesIn(changes) }));
}
