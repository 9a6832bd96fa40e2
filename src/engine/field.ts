// A field of a document, as transforms get it.
import type { Edit, Field, Path, Placement, Replacement, Schema, SetOptions, Value } from "../plugin/index.ts";
import { bodyOf, roleOf } from "../template/actions.ts";
import { hasMask, isFragment, isOneAction, unmask } from "../template/masks.ts";
import type { Operation } from "../yaml/edit/operations.ts";
import { childOf, isList, isMap } from "../yaml/values.ts";
import type { ObjectEdit } from "./additions.ts";
import type { Reading } from "./reading.ts";

export class WrittenField implements Field {
  /** Its document has placeholders. */
  private readonly isMasked: boolean;
  private ownPath: Path | undefined = undefined;

  /** `step` is the key with its placeholders masked. A built object has no `reading`, as it is written nowhere. */
  constructor(
    readonly reading: Reading | undefined,
    readonly parent: WrittenField | undefined,
    private readonly step: string | number | undefined,
    readonly value: Value | undefined,
  ) {
    this.isMasked = reading?.hasPlaceholders === true;
  }

  get path(): Path {
    if (this.ownPath) return this.ownPath;
    const outer = this.parent?.path;
    const path = new Array<string | number>(outer ? outer.length + 1 : 0);
    for (let index = 0; index < path.length; index++)
      path[index] = (outer && index < outer.length ? outer[index] : this.step) as string | number;
    this.ownPath = path;
    return path;
  }

  get key(): string | number | undefined {
    return typeof this.step === "string" && this.isMasked ? unmask(this.step) : this.step;
  }

  get state(): Field["state"] {
    const { value } = this;
    if (!this.isMasked || value === null) return value === undefined || value === null ? "absent" : "known";
    if (value === undefined) return this.parent?.mayHoldMore ? "unknown" : "absent";
    if (typeof value !== "string" || !hasMask(value)) return "known";
    this.noteUnseen(true);
    return "unknown";
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get opaque(): boolean {
    return this.exists && this.state === "unknown";
  }

  get string(): string | undefined {
    return typeof this.value === "string" && this.state === "known" ? this.value : undefined;
  }

  get number(): number | undefined {
    return typeof this.value === "number" ? this.value : undefined;
  }

  get boolean(): boolean | undefined {
    return typeof this.value === "boolean" ? this.value : undefined;
  }

  get isMap(): boolean {
    return isMap(this.value);
  }

  get isList(): boolean {
    return isList(this.value);
  }

  get text(): string | undefined {
    const { value } = this;
    if (typeof value === "string") return this.isMasked ? unmask(isFragment(value) ? value.slice(1) : value) : value;
    if (value === undefined || (value !== null && typeof value === "object")) return undefined;
    return this.reading?.nodeAt(this.path)?.source ?? String(value);
  }

  get quoted(): boolean {
    if (typeof this.value !== "string") return false;
    const node = this.reading?.nodeAt(this.path);
    return !!node && (node.tag === "!!str" || (node.type !== "plain" && node.type !== "fragment"));
  }

  get duplicates(): number {
    return this.reading?.duplicatesAt(this.path) ?? 0;
  }

  get substituted(): boolean {
    return this.reading?.isSubstituted(this.path) ?? false;
  }

  get schema(): Schema | undefined {
    const outer = this.parent?.schema;
    return typeof this.step === "number" ? outer?.items : (outer?.fields?.[this.step as string] ?? outer?.values);
  }

  get conditional(): boolean {
    return this.exists && (this.reading?.isConditional(this.path) ?? false);
  }

  get expression(): string | undefined {
    const { value, text } = this;
    if (this.reading?.around.section.syntax !== "helm" || typeof value !== "string" || text === undefined)
      return undefined;
    if (!isOneAction(value) || text.includes("{{", 2) || roleOf(text) !== "output") return undefined;
    return bodyOf(text).replace(/^template\b/, "include");
  }

  get expanded(): string | undefined {
    return this.text === undefined ? undefined : this.reading?.around.template?.expand(this.text);
  }

  get constant(): string | undefined {
    return this.text === undefined ? undefined : this.reading?.around.template?.constant?.(this.text);
  }

  fragments(): Field[] {
    const { value } = this;
    if (!this.isMasked) return [];
    this.noteUnseen(true);
    if (isList(value)) return value.flatMap((item, index) => (isFragment(item) ? this.child(index) : []));
    const keys = isMap(value) ? Object.keys(value).filter(isFragment) : [];
    return keys.map((key) => new WrittenField(this.reading, this, key, key));
  }

  at(...path: Path): WrittenField {
    let field: WrittenField = this;
    for (let index = 0; index < path.length; index++) {
      const key = path[index] as string | number;
      field = field.child(this.isMasked ? field.stepFor(key) : key);
    }
    return field;
  }

  items(): WrittenField[] {
    const { value, isMasked } = this;
    const items: WrittenField[] = [];
    if (isMasked) this.noteUnseen(false);
    for (let index = 0; isList(value) && index < value.length; index++) {
      if (!isMasked || !isFragment(value[index])) items.push(new WrittenField(this.reading, this, index, value[index]));
    }
    return items;
  }

  entries(): WrittenField[] {
    const { value, isMasked } = this;
    const entries: WrittenField[] = [];
    if (isMasked) this.noteUnseen(false);
    if (!isMap(value)) return entries;
    for (const key in value) {
      if (!isMasked || !isFragment(key)) entries.push(new WrittenField(this.reading, this, key, value[key]));
    }
    return entries;
  }

  set(value: Value, options?: SetOptions): Edit {
    return this.edit({ op: "set", path: this.path, value, options });
  }

  setDefault(value: Value, options?: SetOptions): Edit {
    return this.edit({ op: "set", path: this.path, value, options, ifAbsent: true });
  }

  setUnquoted(text: string): Edit {
    return this.edit({ op: "unquoted", path: this.path, text: String(text) });
  }

  replace(replacements: readonly Replacement[]): Edit {
    return this.edit({
      op: "replace",
      path: this.path,
      replacements: replacements.toSorted((a, b) => a.start - b.start),
    });
  }

  remove(): Edit {
    return this.edit({ op: "remove", path: this.path });
  }

  rename(key: string): Edit {
    return this.edit({ op: "rename", path: this.path, key: String(key) });
  }

  moveTo(destination: Field, placement?: Placement): Edit {
    return this.edit({ op: "move", path: this.path, to: this.pathInto(destination), placement });
  }

  copyTo(destination: Field, placement?: Placement): Edit {
    return this.edit({ op: "copy", path: this.path, to: this.pathInto(destination), placement });
  }

  append(value: Value): Edit {
    return this.edit({ op: "append", path: this.path, value });
  }

  /** Its key, or its scalar value, holds a placeholder. */
  get holdsPlaceholder(): boolean {
    const { step, value } = this;
    return (typeof step === "string" && hasMask(step)) || (typeof value === "string" && hasMask(value));
  }

  /** A placeholder may give it entries that are not written. */
  private get mayHoldMore(): boolean {
    const { value } = this;
    return isMap(value) ? Object.keys(value).some(hasMask) : this.state === "unknown";
  }

  /** Tells the engine that a transform went through a collection that a template adds to, or asked whether it does. */
  private noteUnseen(isAware: boolean): void {
    const { value, reading } = this;
    if (typeof value !== "string" && !reading?.document.isTemplate) return;
    const members = isMap(value) ? Object.keys(value) : isList(value) ? value : [];
    if (!reading || !(typeof value === "string" ? hasMask(value) : members.some(isFragment))) return;
    const { path } = this;
    const key = path.join("\0");
    reading.unseen ??= new Map();
    if (isAware || !reading.unseen.has(key)) reading.unseen.set(key, isAware ? undefined : path);
  }

  private child(step: string | number): WrittenField {
    const { value } = this;
    const fits = typeof value === "object" && Array.isArray(value) === (typeof step === "number");
    return new WrittenField(this.reading, this, step, fits ? childOf(value, step) : undefined);
  }

  /** A key with a placeholder is asked for as it is written. */
  private stepFor(key: string | number): string | number {
    if (typeof key !== "string" || !isMap(this.value) || !/[${]/.test(key)) return key;
    return Object.keys(this.value).find((own) => unmask(own) === key) ?? key;
  }

  private pathInto(destination: Field): Path {
    const { path } = destination;
    return path.at(-1) === this.key && this.step !== undefined ? path.with(-1, this.step) : path;
  }

  protected edit(operation: Operation | ObjectEdit): Edit {
    if (!this.reading) throw new Error("`built` cannot be edited: edit the resource");
    if (!this.reading.around.objects) throw new Error("only the resource that a transform is given can be edited");
    return operation;
  }
}
