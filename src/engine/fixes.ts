// Decides which reports are one fix, and which fixes can be made together.
import type { Field } from "../plugin/index.ts";
import type { Document } from "../yaml/document.ts";
import { type Edited, edit } from "../yaml/edit/index.ts";
import type { Operation } from "../yaml/edit/operations.ts";
import { ImpossibleEdit, Refusal } from "../yaml/errors.ts";
import { spellPath, startsWith } from "../yaml/values.ts";
import type { Report } from "./reports.ts";

/** What the views of a document report about one field. It is applied in all of them or in none. */
export interface Fix {
  readonly reports: readonly Report[];
  kind: Report["fix"];
  /** Why it is unsafe or withheld, when that is not the transform's own verdict. */
  reason?: string;
}

export function groupReports(reports: readonly Report[], views: number): Fix[] {
  if (views === 1) return reports.map((report) => ({ reports: [report], kind: report.fix }));
  const groups = new Map<string, Report[]>();
  const counts = new Map<string, number>();
  for (const report of reports) {
    const place = JSON.stringify(report.field.path);
    const ordinal = counts.get(report.view + place) ?? 0;
    counts.set(report.view + place, ordinal + 1);
    groups.set(ordinal + place, [...(groups.get(ordinal + place) ?? []), report]);
  }
  const caution = ({ fix }: Report) => ["safe", "unsafe", null].indexOf(fix);
  return [...groups.values()].map((group) => {
    const sorted = group.toSorted((a, b) => caution(b) - caution(a));
    return { reports: sorted, kind: (sorted[0] as Report).fix };
  });
}

/** Of two fixes that touch the same field, the later waits: its transform will see the result and report again. */
export function withoutOverlaps(fixes: readonly Fix[]): Fix[] {
  if (fixes.length < 2) return [...fixes];
  const touched = new Set<string>();
  const above = new Set<string>();
  return fixes.filter(({ reports }) => {
    const chains = reports.flatMap(({ edits, view }) => edits.flatMap(pathsOf).map((path) => prefixesOf(view, path)));
    if (chains.some((chain) => above.has(chain.at(-1) as string) || chain.some((each) => touched.has(each))))
      return false;
    for (const chain of chains) {
      touched.add(chain.at(-1) as string);
      for (const each of chain) above.add(each);
    }
    return true;
  });
}

let appends = 0;

function pathsOf(edit: Operation): Operation["path"][] {
  // Two appends to one list do not meet.
  if (edit.op === "append") return [[...edit.path, `+${appends++}`]];
  if (edit.op === "rename") return [edit.path, [...edit.path.slice(0, -1), edit.key]];
  return edit.op === "move" || edit.op === "copy" ? [edit.path, edit.to] : [edit.path];
}

function prefixesOf(view: number, path: Operation["path"]): string[] {
  const prefixes = [String(view)];
  for (const step of path) prefixes.push(`${prefixes.at(-1)}\0${step}`);
  return prefixes;
}

/**
 * Makes as many of the fixes as the text can take, in one edit. The others lose their `kind` and get a `reason`.
 * Throws an ImpossibleEdit that is the transform's fault.
 */
export function applyFixes(fixes: readonly Fix[], views: readonly Document[]): Edited | undefined {
  let edited: Edited | undefined;
  const accepted: Fix[] = [];
  const attempt = (more: readonly Fix[]) => {
    const reports = [...accepted, ...more].flatMap((fix) => fix.reports);
    const editsIn = (view: number) => reports.flatMap((report) => (report.view === view ? textualEdits(report) : []));
    try {
      edited = edit(
        views,
        views.map((_, view) => editsIn(view)),
      );
      for (const fix of more) accepted.push(fix);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof ImpossibleEdit)) throw error;
      const [first] = more as [Fix];
      if (more.length === 1)
        Object.assign(first, { kind: null, reason: `make this edit by hand, since ${causeOf(error, first)}` });
      else for (const half of [more.slice(0, more.length >> 1), more.slice(more.length >> 1)]) attempt(half);
    }
  };
  if (fixes.length > 0) attempt(fixes);
  return edited;
}

/** The new version of an object whose `apiVersion` a chart computes, which is therefore written elsewhere. */
export function versionEdit({ resource, edits }: Report) {
  if (!resource.facts.computedVersion) return undefined;
  const { path } = resource.at("apiVersion");
  return edits.find((each): each is Operation & { op: "set" } => each.op === "set" && startsWith(each.path, path));
}

function textualEdits(report: Report): readonly Operation[] {
  const elsewhere = versionEdit(report);
  return elsewhere ? report.edits.filter((each) => each !== elsewhere) : report.edits;
}

function causeOf(error: Refusal | ImpossibleEdit, { reports }: Fix): string {
  if (!(error instanceof ImpossibleEdit)) return error.message;
  const { resource } = reports[0] as Report;
  const path = error.obstacle?.slice(resource.path.length);
  const obstacle = path && resource.at(...path);
  if (obstacle?.state === "unknown") return `a placeholder supplies ${spellPath(path ?? [])}`;
  if (obstacle?.exists && !fitsSchema(obstacle)) return error.message;
  throw error;
}

/** Where the manifest has what its schema asks for, an edit that fails there was never possible. */
function fitsSchema({ schema, isMap, isList }: Field): boolean {
  if (!schema || schema.type === "any") return false;
  return (schema.type === "object") === isMap && (schema.type === "array") === isList;
}
