// Decides which reports are one fix, and which fixes can be made together.
import type { Field, Path, Transform } from "../plugin/index.ts";
import { unmask } from "../template/masks.ts";
import type { Document } from "../yaml/document.ts";
import { type Edited, edit } from "../yaml/edit/index.ts";
import type { Operation } from "../yaml/edit/operations.ts";
import { ImpossibleEdit, Refusal } from "../yaml/errors.ts";
import { spellPath } from "../yaml/values.ts";
import { type Additions, isObjectEdit } from "./additions.ts";
import type { Reading } from "./reading.ts";
import type { Report } from "./reports.ts";
import { TransformError } from "./types.ts";

/** What the readings of a document report about one field. It is applied in all of them or in none. */
export interface Fix {
  readonly reports: readonly Report[];
  /** The most cautious of them, which speaks for all. */
  readonly lead: Report;
  kind: Report["fix"];
  /** Why it is unsafe or withheld, when that is not the transform's own verdict. */
  reason: string | undefined;
  onRequest: boolean;
  known: boolean | undefined;
  applied: boolean;
}

function newFix(reports: readonly Report[]): Fix {
  const lead = reports[0] as Report;
  return { reports, lead, kind: lead.fix, reason: undefined, onRequest: false, known: undefined, applied: false };
}

export function groupReports(reports: readonly Report[], branches: number): Fix[] {
  if (branches === 1) {
    const fixes: Fix[] = [];
    for (const report of reports) fixes.push(newFix([report]));
    return fixes;
  }
  const groups = new Map<string, Report[]>();
  const counts = new Map<string, number>();
  for (const report of reports) {
    const place = JSON.stringify(report.field.path);
    const ordinal = counts.get(report.branch + place) ?? 0;
    counts.set(report.branch + place, ordinal + 1);
    groups.set(ordinal + place, [...(groups.get(ordinal + place) ?? []), report]);
  }
  const caution = ({ fix }: Report) => ["safe", "unsafe", null].indexOf(fix);
  return [...groups.values()].map((group) => {
    const sorted = group.toSorted((a, b) => caution(b) - caution(a));
    return newFix(sorted);
  });
}

/** The `apiVersion` that a report's edits give its object. */
export function newVersion(report: Report): string | undefined {
  const found = report.edits.find((edit) => isAt(edit, report, "apiVersion"));
  return found?.op === "set" ? String(found.value) : undefined;
}

export function changesIdentity({ lead: report }: Fix): boolean {
  return report.edits.some((edit) => isAt(edit, report, "apiVersion") || isAt(edit, report, "kind"));
}

function isAt({ path }: { path: Path }, { resource }: Report, key: string): boolean {
  return path.length === resource.path.length + 1 && path[path.length - 1] === key;
}

/**
 * Of two fixes that touch the same field, the later waits: its transform will see the result and report again. A fix
 * of another transform also waits if it touches a neighbour of that field, which it may well have read.
 */
export function withoutOverlaps(
  fixes: readonly Fix[],
  accept: (fix: Fix) => boolean,
): { batch: Fix[]; waiting: Fix[] } {
  if (fixes.length < 2) return { batch: fixes.filter(accept), waiting: [] };
  const [batch, waiting]: [Fix[], Fix[]] = [[], []];
  const touched = new Set<string>();
  const above = new Set<string>();
  let parents: string[] = [];
  let transform: Transform | undefined;
  for (const fix of fixes) {
    if (transform !== fix.lead.check.transform) {
      for (const parent of parents) touched.add(parent);
      [transform, parents] = [fix.lead.check.transform, []];
    }
    const chains = fix.reports.flatMap(({ edits, branch }) =>
      edits.flatMap(pathsOf).map((path) => prefixesOf(branch, path)),
    );
    if (chains.some((chain) => above.has(chain.at(-1) as string) || chain.some((each) => touched.has(each)))) {
      waiting.push(fix);
    } else if (accept(fix)) {
      batch.push(fix);
      for (const chain of chains) {
        touched.add(chain.at(-1) as string);
        parents.push(chain.at(-2) ?? "");
        for (const each of chain) above.add(each);
      }
    }
  }
  return { batch, waiting };
}

let appends = 0;

function pathsOf(edit: Report["edits"][number]): Path[] {
  // Two appends to one list do not meet, nor do two new objects.
  if (edit.op === "append" || edit.op === "addObject") return [[...edit.path, `+${appends++}`]];
  if (edit.op === "rename") return [edit.path, [...edit.path.slice(0, -1), edit.key]];
  return edit.op === "move" || edit.op === "copy" ? [edit.path, edit.to] : [edit.path];
}

function prefixesOf(branch: number, path: Path): string[] {
  const prefixes = [String(branch)];
  for (const step of path) prefixes.push(`${prefixes.at(-1)}\0${step}`);
  return prefixes;
}

/** Makes as many of the fixes as the text can take, in one edit. The others lose their `kind` and get a `reason`. */
export function applyFixes(
  fixes: readonly Fix[],
  readings: readonly Reading[],
  additions: Additions,
): Edited | undefined {
  const documents: Document[] = [];
  for (const { document } of readings) documents.push(document);
  let edited: Edited | undefined;
  let accepted: readonly Fix[] = [];
  const attempt = (more: readonly Fix[]) => {
    const all = accepted.length === 0 ? more : accepted.concat(more);
    const edits: Operation[][] = [];
    while (edits.length < documents.length) edits.push([]);
    try {
      for (const { reports } of all) {
        for (const report of reports) addTextualEdits(report, additions, edits[report.branch] as Operation[]);
      }
      edited = edit(documents, edits);
      accepted = all;
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof ImpossibleEdit)) throw error;
      const [first] = more as [Fix];
      if (more.length === 1)
        Object.assign(first, { kind: null, reason: `make this edit by hand, since ${causeOf(error, first)}` });
      else for (const half of [more.slice(0, more.length >> 1), more.slice(more.length >> 1)]) attempt(half);
    }
  };
  attempt(fixes);
  for (const { lead } of accepted) additions.take(lead);
  return edited;
}

/** An `apiVersion` that a chart computes is written elsewhere, and whole documents come and go after all rounds. */
function addTextualEdits(report: Report, additions: Additions, edits: Operation[]): void {
  const { resource } = report;
  for (const edit of report.edits) {
    if (isObjectEdit(edit)) edits.push(...additions.editsFor(edit, report));
    else if (!resource.facts.computedVersion || edit.op !== "set" || !isAt(edit, report, "apiVersion"))
      edits.push(edit);
  }
  // kubectl gives an item the version and kind of its list only if it has neither.
  if (resource.isInTypedList && !resource.at("kind").exists && newVersion(report) !== undefined) {
    edits.push(resource.at("kind").set(resource.kind ?? "", { after: "apiVersion" }) as Operation);
  }
}

/** Throws for an edit that was never possible, which is the transform's fault. */
function causeOf(error: Refusal | ImpossibleEdit, { lead: { resource, check } }: Fix): string {
  if (!(error instanceof ImpossibleEdit)) return error.message;
  const path = error.obstacle?.slice(resource.path.length);
  const obstacle = path && resource.at(...path);
  if (obstacle?.state === "unknown") return `a placeholder supplies ${spellPath(path ?? [])}`;
  if (obstacle?.exists && !fitsSchema(obstacle)) return error.message;
  throw new TransformError(check.transform.name, resource.file, unmask(`its edit is impossible, as ${error.message}`));
}

/** Where the manifest has what its schema asks for, an edit that fails there was never possible. */
function fitsSchema({ schema, isMap, isList }: Field): boolean {
  if (!schema || schema.type === "any") return false;
  return (schema.type === "object") === isMap && (schema.type === "array") === isList;
}
