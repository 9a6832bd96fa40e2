// Applies edits to the tree of a document. An edit that passes through an alias or a merge is left to `aliases.ts`.
import type { Path, SetOptions, Value } from "../../plugin/index.ts";
import { isFragment, isOneAction } from "../../template/masks.ts";
import type { Scope } from "../../template/structure.ts";
import type { Document } from "../document.ts";
import { Refusal } from "../errors.ts";
import { isBlockCollection, type Node } from "../read/layout.ts";
import type { Span } from "../read/split.ts";
import { childOf, isMap } from "../values.ts";
import { Expectation } from "./expected.ts";
import { Extents } from "./extents.ts";
import {
  type Content,
  cloned,
  contentOf,
  type Item,
  newCollection,
  newItem,
  newLeaf,
  nodeOf,
  type OpenCollection,
  openNode,
} from "./nodes.ts";
import type { Operation } from "./operations.ts";
import { CROSSES_BRANCH, insert, insertOtherwise } from "./placement.ts";
import { quotingOf, replaceInPlace } from "./replace.ts";

type Transfer = Extract<Operation, { op: "move" | "copy" }>;

/** The collections from the root down to a path's parent, and the entry there. */
interface PathEnd {
  readonly collections: OpenCollection[];
  readonly item: Item | undefined;
}

export class EditTree {
  readonly root: Item;
  readonly extents: Extents;
  readonly expected: Expectation;
  /** Text that is printed elsewhere, so its comments need not stay where they were. */
  readonly claims: Span[] = [];

  constructor(readonly document: Document) {
    const { root } = document.layout;
    const kind = (document.isTemplate && root.entries.find(({ key }) => key === "kind")) || root;
    this.root = newItem(undefined, root, document.structure.scopeAt(kind.start));
    this.extents = new Extents(document);
    this.expected = new Expectation(document.value);
  }

  apply(edit: Operation): void {
    const { path } = edit;
    const isTransfer = edit.op === "move" || edit.op === "copy";
    const item = edit.op === "set" ? undefined : this.find(path)?.item;
    const taken = isTransfer && !item ? this.expected.valueAt(path) : undefined;
    const wasSet = edit.op === "set" && edit.ifAbsent && (this.expected.valueAt(path) ?? null) !== null;
    this.expected.apply(edit);

    if (isTransfer) this.transfer(edit, item, taken);
    else if (edit.op === "remove") this.take(path);
    else if (edit.op === "rename") this.rename(path, edit.key);
    else if (edit.op === "append") this.append(path, edit.value);
    else if (edit.op === "set") this[wasSet ? "setOtherwise" : "set"](path, edit.value, edit.options);
    else this.respell(edit, item);
  }

  /** Undefined for what has no entries of its own: a scalar, or an alias. */
  open(item: Item): OpenCollection | undefined {
    const { value } = item;
    if (value.type === "map" || value.type === "list") item.value = openNode(value, item, this.document, this.extents);
    else if (value.type === "pair") item.value = contentOf(value.value, item.scope);
    return item.value.type === "open" ? item.value : undefined;
  }

  private find(path: Path): PathEnd | undefined {
    const collections: OpenCollection[] = [];
    let item: Item | undefined = this.root;
    for (const key of path) {
      const collection: OpenCollection | undefined = item && this.open(item);
      if (!collection) return undefined;
      collections.push(collection);
      item = entryOf(collection, key);
    }
    return { collections, item };
  }

  /** Creates the parents of a path. They, and the entry that the caller adds, get `scope` if one is given. */
  private reach(path: Path, options: SetOptions = {}, scope?: Scope, vacated?: Item) {
    const collections: OpenCollection[] = [];
    let { onlyIf } = options;
    const add = (depth: number, made: Item, place = vacated) => {
      const collection = collections[depth] as OpenCollection;
      if (onlyIf !== undefined) this.unfold(collections);
      if (collection.node?.entries.length === 0 && depth > 0 && !collections[depth - 1]?.flow) collection.flow = false;
      made.key = collection.isList ? undefined : String(path[depth]);
      made.onlyIf = onlyIf;
      insert(collection, path[depth] as string | number, made, options, place);
      onlyIf = undefined;
      return made;
    };

    let item: Item | undefined = this.root;
    for (let depth = 0; depth < path.length; depth++) {
      const key = path[depth] as string | number;
      const inner = scope ?? collections.at(-1)?.scope ?? this.root.scope;
      item ??= add(depth - 1, newItem(undefined, newCollection(typeof key === "number", inner), inner));
      if (item.value.type === "alias") return undefined;
      const collection: OpenCollection = this.open(item) ?? newCollection(typeof key === "number", item.scope);
      item.value = collection;
      collections.push(collection);
      item = entryOf(collection, key);
      if (!item && isMerged(collection, key)) return undefined;
    }
    return { collections, item, add: (made: Item, place?: Item) => add(path.length - 1, made, place) };
  }

  private set(path: Path, value: Value, options?: SetOptions, spelling?: string): void {
    const place = this.reach(path, options);
    // An alias may yet give the right value, if its anchor gets the same edit.
    if (!place || place.item?.value.type === "alias") return;
    const scope = place.item?.scope ?? (place.collections.at(-1) as OpenCollection).scope;
    const old = place.item?.value;
    const isLeaf = typeof value !== "object" || value === null;
    const content: Content = isLeaf ? newLeaf(value, quotingOf(old), spelling) : contentOf(value, scope);
    // An action may give way to another, and to nothing else.
    if (old?.type === "fragment" && isOneAction(old.source) && isMap(value) && Object.keys(value).some(isFragment))
      this.claims.push(old);
    const item = place.item ?? place.add(newItem(undefined, content, scope));
    if (content.type === "open")
      content.flow = nodeOf(item.value)?.flow === true && nodeOf(item.value)?.entries.length !== 0;
    item.value = content;
    item.comment = options?.comment;
  }

  private setOtherwise(path: Path, value: Value, options?: SetOptions): void {
    const { collections = [], item } = this.find(path) ?? {};
    const collection = collections.at(-1);
    if (!collection || !item || item.scope === collection.scope) return;
    const added = insertOtherwise(collection, item, contentOf(value, item.scope), this.document);
    if (added) added.comment = options?.comment;
  }

  private respell(edit: Operation, item: Item | undefined): void {
    const isAsWritten = item?.source && item.value === item.source.value && item.value.type !== "alias";
    const leaf =
      edit.op === "replace" &&
      isAsWritten &&
      item.source &&
      replaceInPlace(item.source, edit.replacements, this.document);
    const value = this.expected.valueAt(edit.path) as Value;
    if (leaf) item.value = leaf;
    else
      this.set(
        edit.path,
        value,
        undefined,
        edit.op === "unquoted" && typeof value !== "string" ? edit.text : undefined,
      );
  }

  private append(path: Path, value: Value): void {
    const { item } = this.find(path) ?? {};
    const list = item && this.open(item);
    this.set([...path, Math.max(list?.items.size ?? 0, list?.node?.entries.length ?? 0)], value);
  }

  private take(path: Path): void {
    const { collections = [], item } = this.find(path) ?? {};
    if (!item) return;
    item.gone = "removed";
    dropShadowed(item);
    if (item.key !== undefined) collections.at(-1)?.items.delete(item.key);
  }

  private rename(path: Path, key: string): void {
    const { collections = [], item } = this.find(path) ?? {};
    const collection = collections.at(-1);
    if (!collection || !item || item.key === key) return;
    this.take(path.with(-1, key));
    dropShadowed(item);
    collection.items.delete(item.key as string);
    collection.items.set(key, item);
    item.key = key;
  }

  /** `taken` is the value, where the tree has no entry for it. */
  private transfer(
    { op, path, to: target, placement }: Transfer,
    item: Item | undefined,
    taken: Value | undefined,
  ): void {
    const to = isFragment(path.at(-1)) ? [...target, ...path.slice(-1)] : target;
    if (!item) {
      this.set(to, taken ?? null, placement);
      return;
    }
    const { source, scope } = item;
    if (source && !source.flow && this.extents.of(source).torn) throw new Refusal(CROSSES_BRANCH);
    const value = op === "copy" ? cloned(item.value) : item.value;
    if (op === "move") this.take(path);
    const place = this.reach(to, placement, scope, op === "move" ? item : undefined);
    if (!place) return;
    if (place.collections.length === 0) throw new Refusal("a field cannot take the place of its document");
    if (needsBlock(value) || source?.fragment) this.unfold(place.collections);
    if (place.item) this.take(to);
    const made = newItem(undefined, value, scope, source);
    made.inPlace = false;
    made.isCopy = op === "copy" || item.isCopy;
    made.comment = item.comment;
    place.add(made, place.item);

    if (op === "copy" || !source) return;
    const takesComments = !source.flow && !place.collections.some(({ flow }) => flow);
    if (takesComments) item.gone = "moved";
    this.claims.push(takesComments ? this.extents.of(source) : source.value);
  }

  /** Turns flow collections into blocks, so that they can take what only a block can hold. */
  private unfold(collections: readonly OpenCollection[]): void {
    for (const collection of collections) {
      if (collection.flow) this.claims.push(...(collection.node?.entries.map(({ value }) => value) ?? []));
      collection.flow = false;
    }
  }
}

function entryOf(collection: OpenCollection, key: string | number): Item | undefined {
  const item = collection.items.get(key);
  for (let earlier = item?.shadows; earlier; earlier = earlier.shadows) {
    if (earlier.scope !== item?.scope) throw new Refusal(`the template writes ${key} in more than one place`);
  }
  return item?.gone ? undefined : item;
}

function dropShadowed(item: Item): void {
  for (let earlier = item.shadows; earlier; earlier = earlier.shadows) earlier.gone = "removed";
}

function isMerged({ node }: OpenCollection, key: string | number): boolean {
  if (!node || childOf(node.value, key) === undefined || !node.entries.some(({ merge }) => merge)) return false;
  return !node.entries.some((entry) => entry.key === key);
}

function needsBlock(content: Content): boolean {
  const node: Node | undefined = nodeOf(content);
  if (node && (isBlockCollection(node) || node.type === "block" || node.type === "fragment")) return true;
  return content.type === "open" && content.parts.some((part) => part.part === "item" && needsBlock(part.value));
}
