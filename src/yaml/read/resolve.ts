import type { Value } from "../../plugin/index.ts";
import { ReadError } from "../errors.ts";
import { resolvePlain } from "../scalars.ts";
import { define, isMap } from "../values.ts";
import type { Entry, Node } from "./layout.ts";
import { MAX_ALIASED_VALUES, MAX_DEPTH } from "./limits.ts";
import { TOO_DEEP } from "./parse.ts";

interface Bulk {
  size: number;
  depth: number;
}

/** Fills in the `value` of every node. An alias shares its anchor's, so even a bomb costs nothing to refuse. */
export function resolveValues(root: Node): void {
  const anchored = new Map<Node, Bulk>();
  let aliased = 0;

  function resolve(node: Node): Bulk {
    const bulk = node.target ? follow(node, node.target) : { size: 1, depth: 0 };
    for (const { keyNode, value } of node.entries) {
      if (keyNode?.anchor) resolve(keyNode);
      const { size, depth } = resolve(value);
      bulk.size += size;
      bulk.depth = Math.max(bulk.depth, depth + 1);
    }
    if (bulk.depth > MAX_DEPTH) throw new ReadError(node.start, TOO_DEEP);
    node.value = node.target ? node.target.value : valueOfNode(node);
    if (node.anchor) anchored.set(node, bulk);
    return bulk;
  }

  function follow(alias: Node, target: Node): Bulk {
    const bulk = anchored.get(target);
    if (!bulk) throw new ReadError(alias.start, "This alias is inside its own anchor. Write the value out.");
    aliased += bulk.size;
    if (aliased > MAX_ALIASED_VALUES) {
      throw new ReadError(alias.start, `The aliases expand past the limit of ${MAX_ALIASED_VALUES} values. Use fewer.`);
    }
    return { ...bulk };
  }

  resolve(root);
}

function valueOfNode(node: Node): Value {
  if (node.type === "list") return node.entries.map(({ value }) => value.value);
  if (node.type === "map" || node.type === "pair") {
    const map: Record<string, Value> = {};
    for (const { key = "", value } of effectiveEntries(node)) define(map, key, value.value);
    return map;
  }
  const isBare = node.type === "plain" || node.type === "empty";
  const isTyped = node.tag ? /^!!(?:int|float|bool|null)$/.test(node.tag) : isBare;
  return isTyped ? resolvePlain(node.source) : node.source;
}

/** A map's entries with its merges written out. In kubectl the last of a key wins, even if a merge brings it. */
export function effectiveEntries(map: Node): readonly Entry[] {
  if (!map.entries.some(({ merge }) => merge)) return map.entries;
  const entries = map.entries.flatMap((entry) => (entry.merge ? mergedEntries(entry) : entry));
  return [...new Map(entries.map((entry) => [entry.key, entry])).values()];
}

function mergedEntries({ value, start }: Entry): Entry[] {
  const sources = value.type === "list" ? value.entries.map((item) => item.value).reverse() : [value];
  return sources.flatMap((source) => {
    if (isMap(source.value)) return effectiveEntries(source.target ?? source);
    throw new ReadError(start, "<< merges something that is not a map. Point it at a map.");
  });
}
