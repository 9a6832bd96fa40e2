// Adds whole objects to a file, and removes them. In a List that is an ordinary edit. A document of its own is only
// noted while the rounds go on, and is written after them.
import type { AddOptions, Path, Value } from "../plugin/index.ts";
import { unmask } from "../template/masks.ts";
import { lineStart, nextLineStart } from "../text/lines.ts";
import type { Rope, Strand } from "../text/rope.ts";
import type { Splice } from "../text/splice.ts";
import type { Document } from "../yaml/document.ts";
import { Extents } from "../yaml/edit/extents.ts";
import { commentsFor, printNewDocument } from "../yaml/edit/new-document.ts";
import type { Operation } from "../yaml/edit/operations.ts";
import { ReadError, Refusal } from "../yaml/errors.ts";
import { readValues } from "../yaml/index.ts";
import type { Entry } from "../yaml/read/layout.ts";
import type { Span } from "../yaml/read/split.ts";
import { get } from "../yaml/values.ts";
import { MARK } from "./ignore.ts";
import type { Report } from "./reports.ts";
import type { Section } from "./sections.ts";
import type { Change } from "./types.ts";

type AddObject = { readonly op: "addObject"; readonly path: Path; readonly value: Value; readonly options: AddOptions };
export type ObjectEdit = AddObject | { readonly op: "removeObject"; readonly path: Path };

export function isObjectEdit(edit: Operation | ObjectEdit): edit is ObjectEdit {
  return edit?.op === "addObject" || edit?.op === "removeObject";
}

interface NewDocument {
  readonly text: string;
  readonly unconditional: boolean;
  /** Where the object that asked for it stands in the file. */
  readonly offset: number;
}

const SEPARATOR_LINE = /^[ \t]*---[ \t]*\r?\n?$/;
const OPENS_WITH_SEPARATOR = /^(?:[ \t]*(?:\{\{.*\}\}|#.*)?[ \t]*\r?\n)*---/;
const TEMPLATE_COMMENT = /^\{\{-?\s*\/\*/;

export class Additions {
  isRemoved = false;
  private readonly added = new Map<string, NewDocument | undefined>();
  private readonly copiedComments: string[] = [];
  private reading: Report["resource"]["reading"] | undefined;

  /** The document does not show that an object was added, so its transform asks again in the next round. */
  has({ edits }: Report): boolean {
    return this.added.size > 0 && edits.length > 0 && edits.every((edit) => this.isAdded(edit));
  }

  /** The edits inside the document that stand for one of a whole object. Throws a Refusal if it cannot be made. */
  editsFor(edit: ObjectEdit, { resource }: Report): Operation[] {
    if (this.isAdded(edit)) return [];
    if (edit.path.length === 0) {
      checkDocument(resource.reading.document, edit);
      return [];
    }
    if (edit.op === "removeObject" && edit.path.length === 1) throw new Refusal("the object is part of a list");
    if (edit.op === "removeObject") return [{ op: "remove", path: edit.path }];
    if (resource.isInTypedList) throw new Refusal("this list can hold objects of only one kind");
    const values = typeof edit.value === "string" ? valuesIn(edit.value) : [edit.value];
    return values.map((value) => ({ op: "append", path: edit.path.slice(0, -1), value }));
  }

  /** Notes the whole objects of a fix that is being applied. */
  take({ edits, resource: { reading } }: Report): void {
    for (const edit of edits) {
      if (!isObjectEdit(edit) || this.isAdded(edit)) continue;
      const isDocument = edit.path.length === 0;
      this.reading = reading;
      if (edit.op === "removeObject") this.isRemoved ||= isDocument;
      else this.added.set(identityOf(edit), isDocument ? this.newDocument(edit, reading) : undefined);
    }
  }

  /** `fixed` gives the text of a new document once it has been fixed in its turn. */
  appliedTo(rope: Rope, fixed: (text: string, offset: number) => string): Rope {
    if (!this.reading) return rope;
    const added = [...this.added.values()].filter((each) => each !== undefined);
    if (added.length === 0 && !this.isRemoved) return rope;
    const document = this.reading.document.reread(rope.text);
    const { eol, text } = document;
    const indent = " ".repeat(document.layout.root.entries[0]?.column ?? 0);
    const written = ({ text, offset }: NewDocument, isFirst: boolean): Strand => {
      const body = fixed(unmask(text), offset).replace(/(?<!\n)$/, "\n");
      const separator = isFirst || OPENS_WITH_SEPARATOR.test(body) ? "" : "---\n";
      return { text: (separator + body).replace(/^(?=[^\r\n])/gm, indent).replace(/\r?\n/g, eol) };
    };
    if (this.isRemoved) {
      const kept = commentsOf(document).filter(
        ({ start, end }) => !this.copiedComments.includes(text.slice(start, end)),
      );
      const lines = kept.flatMap(({ start, end }) => [
        { text: indent },
        { text: text.slice(start, end), origin: start },
        { text: eol },
      ]);
      return rope.edited([...lines, ...added.map((each, index) => written(each, index === 0))]);
    }
    const end = document.isTemplate ? endOfObject(document) : text.length;
    const some = (unconditional: boolean) =>
      added.filter((each) => each.unconditional === unconditional).map((each) => written(each, false));
    const [before, after] = [text.slice(0, end), text.slice(end)];
    return rope.edited([{ text: before, origin: 0 }, ...some(false), { text: after, origin: end }, ...some(true)]);
  }

  private isAdded(edit: Operation | ObjectEdit): boolean {
    return edit.op === "addObject" && this.added.has(identityOf(edit));
  }

  private newDocument({ value, options }: AddObject, reading: Report["resource"]["reading"]): NewDocument {
    const { document } = reading;
    const wanted = (options.comments ?? []).map(({ path, from, text }) => ({ path, from: from?.path, text }));
    const comments =
      typeof value === "string" ? [] : commentsFor(document, wanted).filter(({ text }) => !text.includes(MARK));
    for (const { text } of comments) this.copiedComments.push(text);
    const text = typeof value === "string" ? value : printNewDocument(value, comments, document);
    return { text, unconditional: options.unconditional ?? false, offset: reading.offsetOf(["kind"]) };
  }
}

function valuesIn(text: string): Value[] {
  try {
    return readValues(text);
  } catch (error) {
    throw error instanceof ReadError ? new Refusal("the new object is not valid YAML") : error;
  }
}

function identityOf({ value }: AddObject): string {
  if (typeof value === "string") return value;
  return JSON.stringify([get(value, "kind"), get(value, "metadata", "namespace"), get(value, "metadata", "name")]);
}

function checkDocument(document: Document, edit: ObjectEdit): void {
  const { layout, structure, text, isTemplate } = document;
  if (layout.root.flow) throw new Refusal("a JSON file holds only one object: convert it to YAML first");
  if (!isTemplate) return;
  const isClosed = structure.scopeAt(text.length).parent === undefined && structure.statements[0]?.action !== "";
  if (edit.op === "removeObject") {
    if (!isClosed || structure.statements.some(({ action }) => /^\{\{-?\s*define\b/.test(action)))
      throw new Refusal("the template around this object is used by other documents too");
    return;
  }
  const end = edit.options.unconditional ? text.length : endOfObject(document);
  const kind = document.locate(["kind"]).entry?.start ?? 0;
  const isPlaced = edit.options.unconditional ? isClosed : structure.scopeAt(end) === structure.scopeAt(kind);
  const last = structure.before(end);
  // An action that trims what follows it would pull the separator onto the line above.
  const trims = !!last && /-\}\}$/.test(last.action) && text.slice(last.end, end).trim() === "";
  const opensWithAction =
    typeof edit.value === "string" && edit.value.startsWith("{{") && OPENS_WITH_SEPARATOR.test(edit.value);
  if (!isPlaced || (trims && !opensWithAction)) throw new Refusal("the template leaves no place for another document");
}

function endOfObject(document: Document): number {
  return new Extents(document).of(document.layout.root.entries.at(-1) as Entry).end;
}

function commentsOf({ layout, structure }: Document): Span[] {
  const inActions = structure.statements.filter(({ action }) => TEMPLATE_COMMENT.test(action));
  return [...layout.comments, ...inActions].sort((a, b) => a.start - b.start);
}

/** Removes a document of which nothing is left, with the separator before it or else the one after it. */
export function withoutSeparator(text: string, { start, end, region }: Section, previous: Change | undefined): Splice {
  const before = start > 0 ? lineStart(text, start - 1) : start;
  const isFree = before >= Math.max(region.start, previous?.splices.at(-1)?.end ?? 0);
  if (isFree && SEPARATOR_LINE.test(text.slice(before, start))) return { start: before, end, text: "" };
  const after = Math.min(nextLineStart(text, end), region.end);
  return { start, end: SEPARATOR_LINE.test(text.slice(end, after)) ? after : end, text: "" };
}
