import { Language, type Node, Parser } from "web-tree-sitter";
import { grammar, runtime } from "./wasm.ts";

export type { Node };

export interface Block {
  readonly node: Node;
  /** The keyword and its labels: `["data", "http", "crds"]`. */
  readonly header: readonly string[];
  readonly attributes: ReadonlyMap<string, Node>;
}

const NO_MEMORY =
  "the Terraform parser could not reserve its memory. Raise `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler";

let parser: Parser | undefined;

async function loadParser(): Promise<void> {
  try {
    await Parser.init({ wasmBinary: runtime });
    parser = new Parser().setLanguage(await Language.load(grammar));
  } catch (error) {
    // WebAssembly reserves 10 GB of addresses. Without them, only the files that need the parser fail.
    if (!(error instanceof RangeError)) throw error;
  }
}

/** Nothing may be parsed before this settles. */
export const parserLoaded: Promise<void> = loadParser();

/** The nodes live in WebAssembly memory, which is freed when `read` returns. */
export function withSyntax<T>(text: string, read: (root: Node) => T): T {
  if (!parser) throw Object.assign(new Error(NO_MEMORY), { syscall: "mmap" });
  const tree = parser.parse(text);
  if (!tree) throw new Error("the HCL parser gave no tree");
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

export function childrenOfType(node: Node | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];
}

export function blocksOf(root: Node): Block[] {
  return childrenOfType(childrenOfType(root, "body")[0], "block").map((node) => ({
    node,
    header: childrenOfType(node, "identifier", "string_lit").map(unquoted),
    attributes: pairs(childrenOfType(childrenOfType(node, "body")[0], "attribute")),
  }));
}

/** The values of an object expression, by key. */
export function entriesOf(object: Node | undefined): Map<string, Node> {
  return pairs(childrenOfType(object, "object_elem"));
}

/** The value of an expression that is one quoted string with no interpolation. */
export function literalOf(expression: Node | undefined): string | undefined {
  const [string] = childrenOfType(childrenOfType(expression, "literal_value")[0], "string_lit");
  return string && decodeEscapes(unquoted(string));
}

export function decodeEscapes(text: string): string {
  return text.replace(/\\(["\\])|\$(\$\{)|%(%\{)/g, "$1$2$3");
}

function pairs(nodes: Node[]): Map<string, Node> {
  const entries = new Map<string, Node>();
  for (const node of nodes) {
    const [key, value] = childrenOfType(node, "identifier", "expression");
    if (key && value) entries.set(unquoted(key), value);
  }
  return entries;
}

function unquoted(node: Node): string {
  return node.text.replace(/^"(.*)"$/s, "$1");
}
