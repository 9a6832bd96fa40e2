import type { Path, Value } from "../plugin/index.ts";
import { hasMask, unmask } from "../template/masks.ts";
import { Structure, type Variant } from "../template/structure.ts";
import type { Strand } from "../text/rope.ts";
import { ReadError } from "./errors.ts";
import { attachFragments } from "./read/fragments.ts";
import { buildLayout, type Entry, type Layout, type Node } from "./read/layout.ts";
import { refuseHugeDocument } from "./read/limits.ts";
import { parseTree } from "./read/parse.ts";
import { effectiveEntries, resolveValues } from "./read/resolve.ts";
import { scanLayout } from "./read/scan.ts";
import { refuseJsonComments } from "./read/stray.ts";
import { openAllMoved, openMoved, Unedited } from "./read/unedited.ts";

/** Searching so few costs less than indexing them. */
const FEW_ENTRIES = 32;
const NO_STRUCTURE = new Structure("", { branch: 0 });

/** The written entry that a path leads to, or the nearest one above it. */
export interface Located {
  readonly entry: Entry | undefined;
  readonly exact: boolean;
}

/** One YAML document: its values, and where each is written. */
export class Document {
  readonly value: Value;
  readonly hasPlaceholders: boolean;
  readonly structure: Structure;
  /** It has statements, such as `{{ if }}`. */
  readonly isTemplate: boolean;
  /** It has no statement, anchor, tag or repeated key. */
  readonly isSimple: boolean;
  /** The text without its statements, and without the branches that the variant does not show. */
  readonly visibleText: string;
  private readonly ownLayout: Layout;
  /** Some collections of `ownLayout` may lack their entries. */
  private hasMoved: boolean;
  /** Each item of a `List` asks for these. */
  private repeated: Path[] | undefined = undefined;
  private unmasked: string | undefined = undefined;
  private indexes: Map<Node, Map<string | undefined, Entry>> | undefined = undefined;

  /** The text has its placeholders masked, and ends its last line. Throws a ReadError. */
  constructor(
    readonly text: string,
    readonly variant: Variant = { branch: 0 },
    unedited?: Unedited,
  ) {
    refuseHugeDocument(text);
    this.hasPlaceholders = hasMask(text);
    this.structure = this.hasPlaceholders ? new Structure(text, variant) : NO_STRUCTURE;
    const { entangled } = this.structure;
    if (entangled)
      throw new ReadError(entangled.start, "YAML follows a template statement on its line: give each its own line");
    this.isTemplate = this.structure.statements.length > 0;
    this.visibleText = this.isTemplate ? this.structure.visibleText() : text;
    const scanned = scanLayout(this.visibleText, this.isTemplate ? undefined : unedited);
    this.isSimple = scanned !== undefined && !scanned.hasRepeatedKey && !this.isTemplate;
    this.ownLayout = scanned ?? buildLayout(parseTree(this.visibleText), this.visibleText);
    this.hasMoved = unedited !== undefined;
    const { root } = this.isSimple ? this.ownLayout : this.layout;
    refuseJsonComments(root, this.visibleText);
    if (!this.isSimple) {
      attachFragments(root, this.structure, text);
      resolveValues(root);
    }
    this.value = root.value;
  }

  get layout(): Layout {
    if (this.hasMoved) openAllMoved(this.ownLayout.root);
    this.hasMoved = false;
    return this.ownLayout;
  }

  get eol(): string {
    const { text } = this;
    return text.charAt(text.indexOf("\n") - 1) === "\r" ? "\r\n" : "\n";
  }

  /** The text as it is written. */
  get source(): string {
    this.unmasked ??= this.hasPlaceholders ? unmask(this.text) : this.text;
    return this.unmasked;
  }

  /** The same way through the branches of a changed text. Its `strands` tell which parts need no second reading. */
  reread(text: string, strands?: readonly Strand[]): Document {
    if (text === this.text) return this;
    return new Document(text, this.variant, strands && this.isSimple ? new Unedited(this.layout, strands) : undefined);
  }

  /** Follows aliases and merges to where the value is written. To read what is inside that value, use `layout`. */
  locate(path: Path): Located {
    let node = this.ownLayout.root;
    let entry: Entry | undefined;
    for (let depth = 0; depth < path.length; depth++) {
      const next = this.entryOf(node.target ?? node, path[depth] as string | number);
      if (!next) return { entry, exact: false };
      entry = next;
      node = next.value;
    }
    return { entry, exact: true };
  }

  /** The path of each entry whose key an earlier entry of its map has too, under the same conditions. */
  repeatedKeys(): readonly Path[] {
    if (this.repeated) return this.repeated;
    const found: Path[] = [];
    const visit = ({ entries }: Node, path: Path) => {
      const earlier = new Map<string, Entry>();
      for (const [index, entry] of entries.entries()) {
        if (entry.merge || entry.fragment) continue;
        const { key, value } = entry;
        const twin = key === undefined ? undefined : earlier.get(key);
        if (twin && this.structure.areWrittenTogether(twin.start, entry.start)) found.push([...path, key as string]);
        if (key !== undefined) earlier.set(key, entry);
        if (value.entries.length > 0) visit(value, [...path, key ?? index]);
      }
    };
    if (!this.isSimple) visit(this.layout.root, []);
    this.repeated = found;
    return found;
  }

  private entryOf(node: Node, step: string | number): Entry | undefined {
    openMoved(node);
    if (node.type === "list") return typeof step === "number" ? node.entries[step] : undefined;
    const { entries } = node;
    if (this.isSimple && entries.length < FEW_ENTRIES) {
      const key = String(step);
      for (let index = 0; index < entries.length; index++) if (entries[index]?.key === key) return entries[index];
      return undefined;
    }
    this.indexes ??= new Map();
    if (!this.indexes.has(node))
      this.indexes.set(node, new Map(effectiveEntries(node).map((entry) => [entry.key, entry])));
    return this.indexes.get(node)?.get(String(step));
  }
}
