// What edits do to plain values. It knows nothing of text, so it can judge what the editor wrote.
import type { Path, Replacement, Value } from "../../plugin/index.ts";
import { isFragment } from "../../template/masks.ts";
import { applySplices } from "../../text/splice.ts";
import { ImpossibleEdit } from "../errors.ts";
import { fitsPlain, resolvePlain } from "../scalars.ts";
import { childOf, copyOf, define, get, isList, isMap, spellPath, type ValueMap } from "../values.ts";
import type { Operation } from "./operations.ts";

type Collection = Value[] | Record<string, Value>;

/** Holds a removed item's place, so that later edits use the indexes that the transform saw. */
const VACANT: Value = Object.freeze({});

export class Expectation {
  private readonly holder: Value[];
  /** The collections that were copied for editing. All others may be shared, through an alias or with the caller. */
  private readonly owned = new Set<Value>();
  private hasVacancy = false;

  constructor(value: Value) {
    this.holder = [value];
  }

  /** A snapshot, which later edits leave alone. */
  valueAt(path: Path): Value | undefined {
    const value = this.peek(path);
    return value === undefined ? value : this.snapshot(value);
  }

  /** The document once all edits are applied. */
  get result(): Value {
    const value = this.holder[0] as Value;
    return this.hasVacancy ? this.snapshot(value) : value;
  }

  apply(edit: Operation): void {
    const { path } = edit;
    switch (edit.op) {
      case "set":
        if (!edit.ifAbsent || (this.peek(path) ?? null) === null) this.put(path, checked(edit.value, path));
        return;
      case "unquoted":
        this.put(path, unquotedValue(edit.text));
        return;
      case "replace":
        this.put(path, replaced(this.peek(path), edit.replacements, path));
        return;
      case "append": {
        const list = this.peek(path);
        this.put([...path, isList(list) ? list.length : 0], checked(edit.value, path));
        return;
      }
      case "remove":
        this.delete(path);
        return;
      case "rename":
        this.rename(path, edit.key);
        return;
      default:
        this.transfer(path, isFragment(path.at(-1)) ? [...edit.to, ...path.slice(-1)] : edit.to, edit.op === "move");
    }
  }

  private peek(path: Path): Value | undefined {
    const value = get(this.holder[0], ...path);
    return value === VACANT ? undefined : value;
  }

  private snapshot(value: Value): Value {
    if (!this.owned.has(value)) return value;
    if (isList(value)) return value.filter((item) => item !== VACANT).map((item) => this.snapshot(item));
    const copy: Record<string, Value> = {};
    for (const key in value as ValueMap) define(copy, key, this.snapshot((value as ValueMap)[key] as Value));
    return copy;
  }

  private rename(path: Path, key: string): void {
    if (typeof path.at(-1) !== "string") throw new ImpossibleEdit(`${nameOf(path)} has no key to rename`);
    const to = path.with(-1, key);
    const isTaken = key !== path.at(-1) && (this.peek(to) ?? null) !== null;
    if (isTaken) throw new ImpossibleEdit(`${nameOf(to)} is already there`, to);
    this.transfer(path, to, true);
  }

  private transfer(from: Path, to: Path, removes: boolean): void {
    const value = removes ? this.peek(from) : this.valueAt(from);
    if (value === undefined) throw new ImpossibleEdit(`there is no ${nameOf(from)}`, from);
    if (removes) this.delete(from);
    this.put(to, value);
  }

  private delete(path: Path): void {
    const key = path.at(-1);
    if (key === undefined) throw new ImpossibleEdit("a whole document cannot be removed");
    if (this.peek(path) === undefined) return;
    const parent = this.parentOf(path);
    this.hasVacancy ||= Array.isArray(parent);
    if (Array.isArray(parent)) parent[key as number] = VACANT;
    else delete parent[key];
  }

  private put(path: Path, value: Value): void {
    assign(this.parentOf(path), path.at(-1) ?? 0, value);
  }

  /** Copies or creates each collection on the way. */
  private parentOf(path: Path): Collection {
    let parent: Collection = this.holder;
    for (let depth = 0; depth < path.length; depth++) {
      const key = path[depth] as string | number;
      const step = depth === 0 ? 0 : (path[depth - 1] as string | number);
      const found = childOf(parent, step);
      const inList = typeof key === "number";
      const child = found === VACANT || found === undefined || found === null ? (inList ? [] : {}) : found;
      if (inList ? !isList(child) : !isMap(child)) {
        const obstacle = path.slice(0, depth);
        throw new ImpossibleEdit(`${nameOf(obstacle)} is not a ${inList ? "list" : "map"}`, obstacle);
      }
      if (isList(child) && !(Number.isInteger(key) && Number(key) >= 0 && Number(key) <= child.length)) {
        throw new ImpossibleEdit(`${nameOf(path.slice(0, depth + 1))} is outside its list`);
      }
      if (this.owned.has(child)) {
        parent = child as Collection;
        continue;
      }
      const own = isList(child) ? child.slice() : copyOf(child as ValueMap);
      this.owned.add(own);
      assign(parent, step, own);
      parent = own;
    }
    return parent;
  }
}

function unquotedValue(text: string): Value {
  return fitsPlain(text, false) ? resolvePlain(text) : text;
}

function assign(parent: Collection, key: string | number, value: Value): void {
  if (Array.isArray(parent)) parent[key as number] = value;
  else define(parent, String(key), value);
}

function replaced(text: Value | undefined, replacements: readonly Replacement[], path: Path): string {
  if (typeof text !== "string") throw new ImpossibleEdit(`${nameOf(path)} is not a string`, path);
  const fits = ({ start, end }: Replacement, index: number) =>
    start >= (replacements[index - 1]?.end ?? 0) && start <= end && end <= text.length;
  if (!replacements.every(fits)) throw new ImpossibleEdit(`the replacements overlap, or reach outside ${nameOf(path)}`);
  return applySplices(text, replacements);
}

function checked(value: Value, path: Path): Value {
  const isScalar = value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (isScalar) return value;
  const isData = isList(value) || (isMap(value) && Object.prototype.toString.call(value) === "[object Object]");
  if (!isData) throw new ImpossibleEdit(`the value for ${nameOf(path)} holds ${String(value)}, which JSON cannot`);
  for (const child of Object.values(value)) checked(child, path);
  return value;
}

function nameOf(path: Path): string {
  return spellPath(path) || "the document";
}
