// A document under edit. Only the collections on the way to an edit are opened: all else is still its source text.
import type { Value } from "../../plugin/index.ts";
import type { Scope } from "../../template/structure.ts";
import { nextLineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import type { Document } from "../document.ts";
import type { Entry, Node } from "../read/layout.ts";
import type { Span } from "../read/split.ts";
import type { Quoting, Scalar } from "../scalars.ts";
import { isList } from "../values.ts";
import type { Extents } from "./extents.ts";

export type Content = Node | OpenCollection | Leaf;

/** A new or changed scalar. */
export interface Leaf {
  readonly type: "leaf";
  readonly value: Scalar;
  readonly quoting?: Quoting | undefined;
  /** How to write a value that is not a string. */
  readonly spelling?: string | undefined;
  /** Changes to the text of `node` that give the value. */
  readonly splices?: readonly Splice[];
  readonly node?: Node;
}

export interface OpenCollection {
  readonly type: "open";
  readonly isList: boolean;
  /** Undefined for a new collection. */
  readonly node: Node | undefined;
  /** It is written in brackets even where a block could stand. */
  flow: boolean;
  readonly scope: Scope;
  /** In the order written. */
  readonly parts: Member[];
  /** By key or by index. A key that is written twice leads to the last. */
  readonly items: Map<string | number, Item>;
}

export type Member = Item | Gap | Statement;

interface Placed {
  /** The scope that a new entry would have if it came next. Undefined where none may. */
  next: Scope | undefined;
}

export interface Item extends Placed {
  readonly part: "item";
  key: string | undefined;
  value: Content;
  readonly scope: Scope;
  /** The written entry whose spelling and comments it keeps. */
  readonly source?: Entry | undefined;
  /** It stands where its source does. */
  inPlace: boolean;
  isCopy?: boolean | undefined;
  /** The earlier entry with the same key, which kubectl ignores. */
  shadows?: Item | undefined;
  /** A removed entry leaves its comments behind, and a moved one takes them along. */
  gone?: "removed" | "moved" | undefined;
  comment?: string | undefined;
  onlyIf?: string | undefined;
}

/** Lines between entries. */
export interface Gap extends Span, Placed {
  readonly part: "gap";
}

/** A new line of the template. */
export interface Statement extends Placed {
  readonly part: "statement";
  readonly text: string;
}

export function nodeOf(content: Content): Node | undefined {
  return content.type === "leaf" || content.type === "open" ? content.node : content;
}

export function liveItems({ parts }: OpenCollection): Item[] {
  return parts.filter((part): part is Item => part.part === "item" && !part.gone);
}

export function newItem(key: string | undefined, value: Content, scope: Scope, source?: Entry): Item {
  // biome-ignore format: every property is set here, so that all items have one shape
  return {
    part: "item", key, value, scope, next: scope, source, inPlace: source !== undefined,
    isCopy: undefined, shadows: undefined, gone: undefined, comment: undefined, onlyIf: undefined,
  };
}

export function newLeaf(value: Scalar, quoting: Quoting | undefined, spelling: string | undefined): Leaf {
  return { type: "leaf", value, quoting, spelling };
}

export function newCollection(isList: boolean, scope: Scope, node?: Node): OpenCollection {
  return { type: "open", isList, node, flow: node?.flow ?? false, scope, parts: [], items: new Map() };
}

export function contentOf(value: Value, scope: Scope): Content {
  if (typeof value !== "object" || value === null) return newLeaf(value, undefined, undefined);
  const collection = newCollection(isList(value), scope);
  const add = (key: string | number, child: Value) => {
    const item = newItem(typeof key === "string" ? key : undefined, contentOf(child, scope), scope);
    collection.parts.push(item);
    collection.items.set(key, item);
  };
  if (isList(value)) for (let index = 0; index < value.length; index++) add(index, value[index] as Value);
  else for (const key of Object.keys(value)) add(key, value[key] as Value);
  return collection;
}

export function cloned(content: Content): Content {
  if (content.type !== "open") return content;
  const twins = new Map(
    content.parts.map((part) => [part, part.part === "item" ? { ...part, value: cloned(part.value) } : part]),
  );
  const items = new Map([...content.items].map(([key, item]) => [key, twins.get(item) as Item]));
  return { ...content, parts: [...twins.values()], items };
}

/** Takes a written map or list apart into its entries and what lies between them. */
export function openNode(node: Node, owner: Item, document: Document, extents: Extents): OpenCollection {
  const collection = newCollection(node.type === "list", owner.scope, node);
  const range = node.flow ? node : extents.inside(node, owner.source);
  let position = range.start;
  for (let index = 0; index < node.entries.length; index++) {
    const source = node.entries[index] as Entry;
    const scope = document.isTemplate ? document.structure.scopeAt(source.start) : owner.scope;
    const item = newItem(source.key, source.value, scope, source);
    if (!node.flow) {
      const { start, end, torn } = extents.of(source);
      // A second statement on one line is printed with the first.
      if (source.fragment && start < position) continue;
      if (start > position) addGaps(collection, position, start, document);
      position = end;
      if (document.isTemplate) item.next = torn ? undefined : scopeAfter(document, end);
    }
    const key = source.key ?? index;
    collection.parts.push(item);
    if (source.merge) continue;
    if (!document.isSimple) item.shadows = collection.items.get(key);
    collection.items.set(key, item);
  }
  if (!node.flow && range.end > position) addGaps(collection, position, range.end, document);
  return collection;
}

/** Lines between entries, cut after each statement. */
function addGaps({ parts, scope }: OpenCollection, from: number, to: number, document: Document): void {
  const statements = document.structure.between(from, to);
  const cuts = statements
    .map((statement) => nextLineStart(document.text, statement.end))
    .filter((cut, index) => cut <= (statements[index + 1]?.start ?? to));
  let start = from;
  for (const end of [...cuts, to]) {
    if (end > start)
      parts.push({ part: "gap", start, end, next: document.isTemplate ? scopeAfter(document, end) : scope });
    start = Math.max(start, end);
  }
}

/** A trimming action would pull a new line up into its own, so none may follow it. */
function scopeAfter({ text, structure }: Document, offset: number): Scope | undefined {
  const last = structure.before(offset);
  const trims = last && /[-~][%}]?\}$/.test(last.action) && text.slice(last.end, offset).trim() === "";
  return trims ? undefined : structure.scopeAt(offset);
}
