// Where everything in a document is written.
import { CST } from "yaml";
import type { Value } from "../../plugin/index.ts";
import { columnOf } from "../../text/lines.ts";
import { ReadError } from "../errors.ts";
import { resolvePlain } from "../scalars.ts";
import type { Span } from "./split.ts";

export interface Node {
  /** A `fragment` is a value that only statements write. A `pair` is the map in `[a: b]`. */
  type: "map" | "list" | "pair" | "alias" | "empty" | "plain" | "single" | "double" | "block" | "fragment";
  /** Without its anchor and tag. A block collection's `end` is not set: see `Extents`. */
  start: number;
  end: number;
  /** Where the content after a block collection starts. Only the scanner sets it. */
  next: number;
  readonly flow: boolean;
  readonly entries: Entry[];
  anchor: (Span & { readonly name: string }) | undefined;
  tag: string | undefined;
  /** A scalar's content, or an alias's name. */
  source: string;
  /** What an alias points at. */
  target: Node | undefined;
  /** Set while it lacks its entries. See `openMoved`. */
  moved: { readonly node: Node; readonly shift: number } | undefined;
  value: Value;
}

export interface Entry {
  readonly start: number;
  /** Undefined in a list. */
  readonly key: string | undefined;
  /** Undefined too for a key of a block map that is only letters, digits and `_./-`. See `keyEndOf`. */
  readonly keyNode: Node | undefined;
  /** The offset after its colon or dash. */
  readonly head: number;
  readonly value: Node;
  /** It is in a flow collection, where it has no `column`. */
  readonly flow: boolean;
  readonly column: number;
  merge: boolean;
  /** A statement that writes entries. */
  fragment: boolean;
}

export interface Layout {
  readonly root: Node;
  /** Both are in order. */
  readonly comments: readonly Span[];
  readonly anchors: readonly Span[];
}

const SCALAR_TYPES = { scalar: "plain", "single-quoted-scalar": "single", "double-quoted-scalar": "double" } as const;

/** Every node is made here, and every entry by `newEntry`, so that V8 sees one shape of each. */
export function newNode(
  type: Node["type"],
  start: number,
  end: number,
  source = "",
  value: Value = null,
  entries: Entry[] = [],
  flow = false,
): Node {
  return {
    type,
    start,
    end,
    next: 0,
    flow,
    entries,
    anchor: undefined,
    tag: undefined,
    source,
    target: undefined,
    moved: undefined,
    value,
  };
}

export function newEntry(
  start: number,
  column: number,
  key: string | undefined,
  head: number,
  value: Node,
  keyNode?: Node,
  flow = false,
): Entry {
  return { start, key, keyNode, head, value, flow, column, merge: false, fragment: false };
}

/** An entry that has no key written ends it where it starts. */
export function keyEndOf({ start, key, keyNode, head, fragment }: Entry): number {
  return keyNode?.end ?? (key === undefined || fragment ? start : head - 1);
}

/** Where a node's last value ends. */
export function endOf(node: Node): number {
  if (node.moved) return endOf(node.moved.node) + node.moved.shift;
  const last = isBlockCollection(node) ? node.entries.at(-1) : undefined;
  return last ? endOf(last.value) : node.end;
}

export function isBlockCollection({ type, flow }: Node): boolean {
  return !flow && (type === "map" || type === "list");
}

export function buildLayout(tree: CST.Document, text: string): Layout {
  const comments: Span[] = [];
  const anchors: Span[] = [];
  const named = new Map<string, Node>();
  const spanOf = ({ offset, source }: { offset: number; source: string }) => ({
    start: offset,
    end: offset + source.length,
  });

  function noteComments(tokens: readonly CST.Token[] | undefined): void {
    for (const token of tokens ?? []) {
      if (token.type === "comment")
        comments.push({ start: token.offset, end: token.offset + token.source.replace(/\r$/, "").length });
    }
  }

  function nodeOf(token: CST.Token | null | undefined, props: readonly CST.SourceToken[], emptyAt: number): Node {
    const anchorToken = props.find(({ type }) => type === "anchor");
    const tagToken = props.find(({ type }) => type === "tag");
    const anchor = anchorToken && { ...spanOf(anchorToken), name: anchorToken.source.slice(1) };
    const start = token?.offset ?? Math.max(emptyAt, anchor?.end ?? 0, tagToken ? spanOf(tagToken).end : 0);
    const node = newNode("empty", start, start, "", null, [], token?.type === "flow-collection");
    node.anchor = anchor;
    node.tag = tagToken?.source;
    if (anchor) {
      anchors.push(anchor);
      named.set(anchor.name, node);
    }
    if (token) fill(node, token);
    return node;
  }

  function fill(node: Node, token: CST.Token): void {
    switch (token.type) {
      case "alias":
        Object.assign(node, { type: "alias", source: token.source.slice(1), end: spanOf(token).end });
        node.target = named.get(node.source);
        if (!node.target)
          throw new ReadError(
            node.start,
            "This alias has no anchor above it in its document. Add the anchor, or quote the value.",
          );
        break;
      case "scalar":
      case "single-quoted-scalar":
      case "double-quoted-scalar": {
        node.type = token.source === "" ? "empty" : SCALAR_TYPES[token.type];
        node.end = spanOf(token).end;
        // The parser may have been given these lines joined.
        const source = text.slice(node.start, node.end);
        const isSimple = token.type === "scalar" && !source.includes("\n");
        node.source = isSimple
          ? source
          : CST.resolveAsScalar({ ...token, source, end: undefined }, false, () => {}).value;
        break;
      }
      case "block-scalar": {
        const header = token.props[0] as CST.SourceToken;
        const { end } = spanOf(token.props.at(-1) as CST.SourceToken);
        const body = header.source.includes("+") ? token.source.replace(/\r?\n$/, "") : withoutBlankLines(token.source);
        Object.assign(node, { type: "block", end: body === "" ? spanOf(header).end : end + body.length });
        node.source = CST.resolveAsScalar(token, false, () => {}).value;
        noteComments(token.props);
        break;
      }
      case "block-map":
      case "block-seq":
      case "flow-collection":
        node.type =
          token.type === "block-map" || (token.type === "flow-collection" && token.start.source === "{")
            ? "map"
            : "list";
        for (const item of token.items) addEntry(node, item);
        if (token.type === "flow-collection") node.end = (token.end[0]?.offset ?? text.length) + 1;
        else node.start = node.entries[0]?.start ?? node.start;
    }
    if ("end" in token) noteComments(token.end);
  }

  function addEntry(parent: Node, { start: before, key, sep = [], value }: CST.CollectionItem): void {
    noteComments(before);
    noteComments(sep);
    const first = before.find(({ type }) => /^(?:anchor|tag|seq-item-ind|explicit-key-ind)$/.test(type));
    const colon = sep.find(({ type }) => type === "map-value-ind");
    const start = (first ?? key ?? colon ?? value)?.offset;
    if (start === undefined) return;
    const { flow } = parent;
    const column = flow ? 0 : columnOf(text, start);
    if (parent.type === "list" && !colon && !key) {
      const head = flow ? start : start + 1;
      parent.entries.push(newEntry(start, column, undefined, head, nodeOf(value, before, head), undefined, flow));
      return;
    }
    const keyNode = nodeOf(key, before, colon?.offset ?? start);
    const head = colon ? colon.offset + 1 : keyNode.end;
    const entry = newEntry(start, column, keyOf(keyNode), head, nodeOf(value, sep, head), keyNode, flow);
    entry.merge = keyNode.type === "plain" && keyNode.source === "<<";
    if (parent.type === "map") parent.entries.push(entry);
    else {
      const pair = newNode("pair", start, entry.value.end, "", null, [entry]);
      parent.entries.push(newEntry(start, column, undefined, start, pair, undefined, flow));
    }
  }

  noteComments(tree.start);
  const root = nodeOf(tree.value, tree.start, 0);
  noteComments(tree.end);
  return { root, comments: comments.sort((a, b) => a.start - b.start), anchors };
}

function keyOf(written: Node): string {
  const node = written.target ?? written;
  if (node.type === "map" || node.type === "list") {
    throw new ReadError(written.start, "This key is a map or a list, which Kubernetes cannot take. Quote it.");
  }
  return node.type === "plain" && !node.tag ? String(resolvePlain(node.source)) : node.source;
}

/** Up to the end of the last line that is not blank. */
function withoutBlankLines(text: string): string {
  const { length } = text.trimEnd();
  return length === 0 ? "" : text.slice(0, length) + /^[^\r\n]*/.exec(text.slice(length))?.[0];
}
