import { buildLayout, isBlockCollection, keyEndOf } from "../../src/yaml/read/layout.ts";
import { parseTree } from "../../src/yaml/read/parse.ts";
import { resolveValues } from "../../src/yaml/read/resolve.ts";

export function parsedLayout(text: string) {
  const layout = buildLayout(parseTree(text), text);
  resolveValues(layout.root);
  return layout;
}

/** All of a layout that anything reads. */
export function essentials({ root, comments }) {
  const place = (node) => node && [node.type, node.start, isBlockCollection(node) || node.end, node.flow, node.source];
  const shape = (node) => [
    place(node),
    node.entries.map((entry) => {
      const { start, key, keyNode, head, flow, column, value } = entry;
      const plainKey = key !== undefined && ["plain", start, keyEndOf(entry), false, key];
      return [start, key, place(keyNode) ?? plainKey, head, flow, column, shape(value)];
    }),
  ];
  return { value: root.value, shape: shape(root), comments };
}
