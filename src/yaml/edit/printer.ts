// What the printers of block and of flow collections share.
import { lineStart } from "../../text/lines.ts";
import { Refusal } from "../errors.ts";
import { keyEndOf, type Node } from "../read/layout.ts";
import type { Span } from "../read/split.ts";
import { fitsPlain, type Quoting, type Scalar, spell } from "../scalars.ts";
import type { EditTree } from "./edit-tree.ts";
import type { Item, Leaf } from "./nodes.ts";
import { quotingOf } from "./replace.ts";
import { type Style, styleOf } from "./style.ts";
import { Writer } from "./writer.ts";

export class Printer {
  readonly out: Writer;
  readonly text: string;

  constructor(
    readonly tree: EditTree,
    private ownStyle?: Style,
  ) {
    const { document } = tree;
    this.out = new Writer(document, document.layout.root.flow || ownStyle ? this.style.space : " ");
    this.text = document.text;
  }

  /** Only an edit that opens a new level needs it. */
  get style(): Style {
    this.ownStyle ??= styleOf(this.tree.document);
    return this.ownStyle;
  }

  /** The comments of text that goes, but for those that have gone elsewhere with their entries. */
  orphans(start: number, end: number): Span[] {
    const { extents, claims, document } = this.tree;
    const isOrphan = (span: Span) =>
      !claims.some(
        (claim) => claim.start <= span.start && span.start < claim.end && (claim.start > start || claim.end < end),
      );
    if (document.structure.between(start, end).some(isOrphan))
      throw new Refusal("the edit would drop a template statement");
    return extents.commentsIn(start, end).filter(isOrphan);
  }

  /** Runs `print` for an entry, leaving out anchors if it is a copy. */
  within({ isCopy }: Item, print: () => void): void {
    const { omitsAnchors } = this.out;
    this.out.omitsAnchors ||= isCopy === true;
    print();
    this.out.omitsAnchors = omitsAnchors;
  }

  key({ key, source }: Item, inFlow: boolean, quoting: Quoting): void {
    const node = source?.keyNode;
    const fits = !node || source.flow || !inFlow || node.type !== "plain" || fitsPlain(node.source, true);
    if (source && key === source.key && !source.fragment && fits) this.out.copy(source.start, keyEndOf(source));
    else this.out.write(spell(key as string, quotingOf(node) ?? quoting, inFlow));
  }

  /** The anchor and tag of an entry whose text between its key and its value is not copied. */
  properties({ source, value }: Item): string {
    if (!source || this.tree.document.isSimple) return "";
    const { anchor, tag } = source.value;
    const parts = [anchor && !this.out.omitsAnchors && `&${anchor.name}`, value === source?.value && tag];
    return parts.filter(Boolean).join(" ");
  }

  leaf({ value, quoting, spelling, node, splices }: Leaf, inFlow: boolean, preferred: Quoting, shift: number): void {
    if (!node || !splices || (inFlow && node.type === "plain")) {
      const isBare = spelling !== undefined && (preferred === "plain" || String(value) === spelling);
      this.out.write(isBare ? spelling : spell(value, quoting ?? preferred, inFlow));
      return;
    }
    let position = node.start;
    for (const { start, end, text } of splices) {
      this.out.copy(position, start, shift);
      this.out.write(text.replace(/(?<=\n) +/g, (indent) => " ".repeat(Math.max(0, indent.length + shift))));
      position = end;
    }
    this.out.copy(position, node.end, shift);
  }

  /** A written scalar, alias or flow collection, at a place that may not be its own. */
  node(node: Node, changesContext: boolean, shift: number): void {
    const isUnfit = node.type === "empty" || (changesContext && node.type === "plain" && !fitsPlain(node.source, true));
    if (isUnfit) this.out.write(spell(node.value as Scalar, "plain", true));
    else this.out.copy(node.start, node.end, shift);
  }

  /** How much further the current line is indented than the one on which a value of several lines started. */
  shiftOf(node: Node | undefined): number {
    if (!node || !this.text.slice(node.start, node.end).includes("\n")) return 0;
    const margin = /^(?:[ \t]|- )*/.exec(this.text.slice(lineStart(this.text, node.start), node.start))?.[0] ?? "";
    return this.out.indent - margin.length;
  }
}
