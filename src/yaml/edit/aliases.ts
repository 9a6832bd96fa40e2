// An edit reaches only the place that it names. So an alias stays if it still gives the right value, and is written
// out if it does not.
import type { Value } from "../../plugin/index.ts";
import type { Node } from "../read/layout.ts";
import { childOf, isMap, type ValueMap } from "../values.ts";
import type { EditTree } from "./edit-tree.ts";
import { meansTheSame } from "./equal.ts";
import { contentOf, type Item, liveItems, newItem, type OpenCollection } from "./nodes.ts";
import { insert } from "./placement.ts";

export function settleAliases(tree: EditTree, expected: Value): void {
  /** What each anchor that has been passed now holds. */
  const anchors = new Map<string, Value | undefined>();

  function visit(item: Item, value: Value | undefined, inCopy: boolean): void {
    const content = item.value;
    const isCopy = inCopy || item.isCopy === true;
    if (content.type === "alias") {
      const holds = anchors.has(content.source) && meansTheSame(anchors.get(content.source), value);
      if (!holds) item.value = contentOf(value ?? null, item.scope);
      return;
    }
    const written = item.source?.value;
    // An anchor is seen from inside its own value, where an alias to it would be a circle.
    if (written?.anchor && !isCopy) anchors.delete(written.anchor.name);
    const isLinked = content.type === "open" || (content.type !== "leaf" && hasLinks(content));
    const collection = isLinked ? tree.open(item) : undefined;
    if (collection) visitEntries(collection, value, isCopy);
    if (written?.anchor && !isCopy) anchors.set(written.anchor.name, value);
  }

  function visitEntries(collection: OpenCollection, value: Value | undefined, inCopy: boolean): void {
    const merged = new Map<string, Value>();
    let isBroken = false;
    for (const [index, item] of liveItems(collection).entries()) {
      const { source, key } = item;
      if (source?.keyNode?.anchor && !inCopy) anchors.set(source.keyNode.anchor.name, key);
      if (source?.merge) {
        const sources = source.value.type === "list" ? source.value.entries.map((each) => each.value) : [source.value];
        for (const node of sources.reverse()) {
          const map = node.type === "alias" ? anchors.get(node.source) : node.value;
          if (node.anchor && !inCopy) anchors.set(node.anchor.name, map);
          if (isMap(map)) for (const [name, child] of Object.entries(map)) merged.set(name, child);
          else isBroken = true;
        }
      } else {
        const isShadowed = key !== undefined && collection.items.get(key) !== item;
        visit(item, isShadowed ? source?.value.value : childOf(value, key ?? index), inCopy);
        if (key !== undefined) merged.delete(key);
      }
    }
    if (isMap(value) && collection.node?.entries.some(({ merge }) => merge))
      mendMerges(collection, value, merged, isBroken);
  }

  visit(tree.root, expected, false);
}

/** `merged` holds the keys for which a merge has the last word. A merge goes if no later entry can put it right. */
function mendMerges(collection: OpenCollection, value: ValueMap, merged: Map<string, Value>, isBroken: boolean): void {
  const overrules = (key: string) => collection.items.has(key) && !meansTheSame(merged.get(key), value[key]);
  if (isBroken || [...merged.keys()].some((key) => !Object.hasOwn(value, key) || overrules(key))) {
    for (const item of liveItems(collection)) {
      const key = item.key as string;
      if (item.source?.merge) item.gone = "removed";
      else if (merged.has(key)) item.value = contentOf(value[key] ?? null, item.scope);
    }
    merged.clear();
  }
  for (const [key, child] of Object.entries(value)) {
    if (collection.items.has(key) || meansTheSame(merged.get(key), child)) continue;
    insert(collection, key, newItem(key, contentOf(child, collection.scope), collection.scope));
  }
}

function hasLinks({ entries }: Node): boolean {
  return entries.some(
    ({ keyNode, value, merge }) => merge || keyNode?.anchor || value.anchor || value.target || hasLinks(value),
  );
}
