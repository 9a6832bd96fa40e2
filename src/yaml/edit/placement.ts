// Where a new entry goes, so that a template writes it under the right conditions.
import type { Placement } from "../../plugin/index.ts";
import { FRAGMENT, maskAction } from "../../template/masks.ts";
import type { Scope } from "../../template/structure.ts";
import { lineStart } from "../../text/lines.ts";
import type { Document } from "../document.ts";
import { Refusal } from "../errors.ts";
import { type Content, type Gap, type Item, newItem, type OpenCollection } from "./nodes.ts";

export const CROSSES_BRANCH = "the edit would cross a branch of the template";

/** `vacated` is an entry whose place is free: the new one takes it unless a hint says otherwise. */
export function insert(
  collection: OpenCollection,
  key: string | number,
  item: Item,
  hint: Placement = {},
  vacated?: Item,
): void {
  const { parts, items } = collection;
  const before = hint.before === undefined ? undefined : items.get(hint.before);
  const after = hint.after === undefined ? undefined : items.get(hint.after);
  const neighbour = after ?? (vacated && parts.includes(vacated) ? vacated : undefined);
  const wanted = before
    ? parts.lastIndexOf(before)
    : (neighbour ? parts.lastIndexOf(neighbour) : parts.findLastIndex(({ part }) => part === "item")) + 1;

  // An item must not overtake others.
  const step = before && !collection.isList ? -1 : 1;
  const index =
    search(collection, item, wanted, step) ?? (collection.isList ? undefined : search(collection, item, wanted, -step));
  if (index === undefined) throw new Refusal(CROSSES_BRANCH);
  if (index === parts.length) parts.push(item);
  else parts.splice(index, 0, item);
  items.set(key, item);
}

/** The nearest place, in one direction, that is under the item's conditions. */
function search({ parts, scope }: OpenCollection, item: Item, from: number, step: number): number | undefined {
  for (let index = from; index >= 0 && index <= parts.length; index += step) {
    if ((index === 0 ? scope : parts[index - 1]?.next) === item.scope) return index;
  }
  return undefined;
}

/** Gives the `if` around an entry an `else` that writes it with another value. */
export function insertOtherwise(
  collection: OpenCollection,
  item: Item,
  value: Content,
  document: Document,
): Item | undefined {
  const { parent, chain } = item.scope;
  const last = chain?.branches.at(-1);
  if (parent === collection.scope && last?.role === "else" && !last.added) return undefined;
  const end = chain?.end;
  const index = collection.parts.findIndex(
    (part) => part.part === "gap" && end && part.start <= end.start && end.start < part.end,
  );
  if (parent !== collection.scope || !end || index < 0 || !/if$/.test(last?.role ?? ""))
    throw new Refusal(CROSSES_BRANCH);

  const gap = collection.parts[index] as Gap;
  const cut = lineStart(document.text, end.start);
  const indent = document.text.slice(cut, end.start);
  if (indent.trim() !== "") throw new Refusal(CROSSES_BRANCH);
  const scope: Scope = { parent, chain };
  const added = newItem(item.key, value, scope);
  // The mark tells a later reading that the editor added this branch.
  const action = end.action.replace(/\s*end\w*\s*[-~]?/, " else ");
  const text = indent + maskAction(action).replace(/(?<=else)./, FRAGMENT);
  const hasElse =
    collection.parts[index - 1]?.next?.chain === chain && collection.parts[index - 1]?.next !== item.scope;
  const opening = [{ ...gap, end: cut }, { part: "statement", text, next: scope } as const];
  collection.parts.splice(index, 1, ...(hasElse ? [] : opening), added, { ...gap, start: cut });
  return added;
}
