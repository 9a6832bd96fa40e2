// One attempt at a tree's files: the manifests and patches are fixed, then all that aims at them is adjusted.
import { fixText } from "../../engine/fix.ts";
import { extended } from "../../engine/result.ts";
import { objectIdOf } from "../../engine/sections.ts";
import type { ObjectFacts, Result, Settings, TracedFinding } from "../../engine/types.ts";
import type { Resource, Severity, Value } from "../../plugin/index.ts";
import { positionsIn } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import type { Operation } from "../../yaml/edit/operations.ts";
import { ImpossibleEdit, ReadError, Refusal } from "../../yaml/errors.ts";
import { editDocuments, offsetIn, readValues } from "../../yaml/index.ts";
import { get, stringAt } from "../../yaml/values.ts";
import type { Adjustment } from "./follow.ts";
import type { Content, Piece, Place } from "./model.ts";

export type FactsOf = (piece: Piece, resource: Resource) => ObjectFacts;

/** A file, or a string in it that holds YAML. */
interface Text {
  readonly file: string;
  readonly outer: readonly Place[];
  readonly text: string;
}

export class Draft {
  private readonly results = new Map<string, Result>();
  private readonly values = new Map<string, Value[]>();

  /** `texts` are the files that may change. `objects` are their manifests and strategic-merge patches. */
  constructor(
    private readonly texts: ReadonlyMap<string, string>,
    private readonly objects: readonly Piece[],
    private readonly factsOf: FactsOf,
    private readonly settings: Settings,
  ) {
    const byId = new Map(objects.map((piece) => [idOf(piece), piece]));
    for (const [file, text] of texts) this.results.set(file, this.fix(file, text, byId));
  }

  readonly content: Content = (piece) => {
    const text = this.results.get(piece.file)?.changes.length ? this.results.get(piece.file)?.text : undefined;
    if (text === undefined) return piece.value;
    const read = (outer: Value | undefined, { document, path }: Place) =>
      get(this.valuesOf(String(outer))[document], ...path);
    return piece.places.reduce<Value | undefined>(read, text) ?? null;
  };

  get all(): Result[] {
    return [...this.results.values()];
  }

  /** Makes the adjustments, and fixes the patches that are written inside strings. */
  complete(adjustments: ReadonlyMap<Piece, Adjustment>): void {
    const inline = this.objects.filter(({ places }) => places.length > 1);
    for (const [file, text] of this.texts) {
      const findings: TracedFinding[] = [];
      const own = [...adjustments].filter(([piece]) => piece.file === file);
      const patches = inline.filter((piece) => piece.file === file);
      if (own.length + patches.length === 0) continue;
      for (const [piece, { message }] of own)
        findings.push({ ...this.findingAt(piece, message), severity: "note", fix: "safe", applied: true });
      try {
        const splices = this.splicesIn({ file, outer: [], text }, own, patches, findings);
        this.add(this.results.get(file) as Result, splices, findings);
      } catch (error) {
        // The file stays as it is, so the check of the builds withholds the objects that needed these edits.
        if (!(error instanceof Refusal || error instanceof ImpossibleEdit || error instanceof ReadError)) throw error;
      }
    }
  }

  warn(piece: Piece, message: string, severity: Severity = "warning"): void {
    const result = this.results.get(piece.file);
    if (!result) return;
    const finding = { ...this.findingAt(piece, message), severity };
    const isKnown = result.findings.some((other) => other.line === finding.line && other.message === message);
    if (!isKnown) this.results.set(piece.file, extended(result, [], [finding]));
  }

  private add(result: Result, splices: readonly Splice[], findings: readonly TracedFinding[]): void {
    const earlier = result.changes.flatMap((change) => change.splices);
    if (splices.some(({ start, end }) => earlier.some((other) => other.start < end && start < other.end))) {
      const message =
        "a variable stands in the text that has to migrate: migrate first, and substitute in a second run";
      const refused = findings.map(
        (finding): TracedFinding => ({ ...finding, message, severity: "error", fix: null, applied: false }),
      );
      this.results.set(result.file, extended(result, [], refused));
      return;
    }
    // Seen from outside its string, an inline patch was only a removed version that is in no object.
    const isSuperseded = ({ line, transform }: TracedFinding) =>
      transform === "removed-api" && findings.some((finding) => finding.line === line && finding.object);
    const kept = result.findings.filter((finding) => !isSuperseded(finding));
    this.results.set(result.file, extended({ ...result, findings: kept }, splices, findings));
  }

  private splicesIn(source: Text, own: [Piece, Adjustment][], patches: Piece[], findings: TracedFinding[]): Splice[] {
    const { file, outer, text } = source;
    const depth = outer.length;
    const edits = new Map<number, Operation[]>();
    const add = ({ document, path }: Place, some: readonly Operation[]) =>
      edits.set(document, [...(edits.get(document) ?? []), ...some.map((edit) => rooted(edit, path))]);

    const strings = new Map<string, Place>();
    for (const { places } of [...own.map(([piece]) => piece), ...patches])
      if (places.length > depth + 1) strings.set(JSON.stringify(places[depth]), places[depth] as Place);
    for (const [key, place] of strings) {
      const isInside = ({ places }: Piece) => places.length > depth + 1 && JSON.stringify(places[depth]) === key;
      const inner = {
        file,
        outer: [...outer, place],
        text: stringAt(this.valuesOf(text)[place.document], ...place.path) ?? "",
      };
      const replacements = this.splicesIn(
        inner,
        own.filter(([piece]) => isInside(piece)),
        patches.filter(isInside),
        findings,
      );
      if (replacements.length > 0) add(place, [{ op: "replace", path: [], replacements }]);
    }
    for (const [{ places }, adjustment] of own)
      if (places.length === depth + 1) add(places[depth] as Place, adjustment.edits);

    const here = patches.filter(({ places }) => places.length === depth + 1);
    const fixed = here.length > 0 ? this.fixInline(source, here, findings) : [];
    return [...fixed, ...editDocuments(text, edits)].sort((a, b) => a.start - b.start);
  }

  private fixInline({ file, outer, text }: Text, patches: Piece[], findings: TracedFinding[]): Splice[] {
    const name = nameOf(file, outer);
    const result = this.fix(name, text, new Map(patches.map((piece) => [idOf(piece), piece])), {
      variables: undefined,
    });
    const { line, column } = this.findingAt(patches[0] as Piece, "");
    const lines = (this.texts.get(file) as string).split("\n");
    const isBlock = outer.length === 1 && lines[line - 1]?.[column - 1] === "|";
    const indent = Math.max(0, (lines[line]?.search(/\S/) ?? 0) - text.search(/\S/));
    for (const finding of result.findings) {
      const position = isBlock ? { line: line + finding.line, column: indent + finding.column } : { line, column };
      if (finding.transform !== "env") findings.push({ ...finding, file, ...position });
    }
    return result.changes.flatMap(({ splices }) => splices);
  }

  private fix(file: string, text: string, byId: ReadonlyMap<string, Piece>, overrides?: Partial<Settings>): Result {
    const facts = (resource: Resource, id: string) => {
      const piece = byId.get(id);
      return piece && this.factsOf(piece, resource);
    };
    return fixText({ file, text, facts }, { ...this.settings, ...overrides });
  }

  private findingAt({ file, places }: Piece, message: string): TracedFinding {
    const text = this.texts.get(file) as string;
    const { document, path } = places[0] as Place;
    const position = positionsIn(text)(offsetIn(text, document, path));
    return {
      file,
      ...position,
      transform: "removed-api",
      check: "removed-api",
      severity: "warning",
      message,
      fix: null,
      applied: false,
    };
  }

  private valuesOf(text: string): Value[] {
    const values = this.values.get(text) ?? readValues(text);
    this.values.set(text, values);
    return values;
  }
}

function nameOf(file: string, outer: readonly Place[]): string {
  return outer.reduce((name, { document, path }) => objectIdOf(name, document, path), file);
}

function idOf({ file, places }: Piece): string {
  return nameOf(file, places);
}

function rooted(edit: Operation, root: Place["path"]): Operation {
  const path = [...root, ...edit.path];
  return "to" in edit ? { ...edit, path, to: [...root, ...edit.to] } : { ...edit, path };
}
