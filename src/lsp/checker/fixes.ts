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

/**
 * Some fixes cannot be made alone: a base moves only with its patches, and a fault may show only at the object's new
 * version. Such a fix brings along the others of its object or, failing that, the fewest that will do.
 */
export async function fixOne(repository: Repository, file: string, problem: Problem): Promise<FileEdit[]> {
  if (!problem.fix) return [];
  const attempt = async (others: readonly TracedFinding[]) => {
    const results = await repository.fix(file, (settings) => onlyFor([problem, ...others], settings));
    return findingsIn(results, file).some((each) => each.applied && isSame(each, problem)) && editsOf(results);
  };
  const alone = await attempt([]);
  if (alone) return alone;

  const isAsRisky = ({ fix, check, known }: TracedFinding) => fix === problem.fix && check === problem.check && !known;
  const all = (await repository.resultsFor(file))
    .flatMap(({ findings }) => findings)
    .filter((each) => each.objectId && !each.consequence && (each.applied || isAsRisky(each)));
  const related = all.filter(
    (each) => each.object === problem.object && (each.movesTo || each.check === problem.check),
  );
  const together = await attempt(related);
  if (together || !(await attempt(all))) return together || [];
  return (await attempt(await fewest([], all, attempt))) || [];
}

/** The fewest of `items` that `given` needs in order to work, found by halving. It works with all of them. */
async function fewest<T>(given: T[], items: T[], works: (some: T[]) => Promise<unknown>): Promise<T[]> {
  if (await works(given)) return [];
  if (items.length < 2) return items;
  const [first, second] = [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
  const needed = await fewest([...given, ...first], second, works);
  return [...(await fewest([...given, ...needed], first, works)), ...needed];
}

function isSame(a: TracedFinding, b: TracedFinding): boolean {
  return a.check === b.check && a.line === b.line && a.column === b.column;
}

/** Settings under which only the fixes of these findings are applied. */
function onlyFor(wanted: readonly TracedFinding[], settings: Settings): Settings {
  const { selection, isKnown } = settings;
  // `accept` is not told a fix's field, so the check's other findings in the object are hidden as a baseline would.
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
