// What only the layout of a document can tell about a field.
import type { Chart } from "../formats/helm/chart.ts";
import type { Path, ReportDetails } from "../plugin/index.ts";
import type { Rope } from "../text/rope.ts";
import type { Document } from "../yaml/document.ts";
import { type Entry, isBlockCollection, type Node } from "../yaml/read/layout.ts";
import type { Syntax } from "./host.ts";

export class Reading {
  private readonly hasSecrets: boolean;

  constructor(
    readonly document: Document,
    private readonly rope: Rope,
    readonly syntax: Syntax,
    readonly chart: Chart,
  ) {
    this.hasSecrets = rope.strands.some(({ secret }) => secret);
  }

  nodeAt(path: Path): Node | undefined {
    const node = path.length === 0 ? this.document.layout.root : this.entryAt(path)?.value;
    return node?.target ?? node;
  }

  duplicatesAt(path: Path): number {
    if (this.document.isSimple || typeof path.at(-1) !== "string") return 0;
    const { structure } = this.document;
    const twins = this.nodeAt(path.slice(0, -1))?.entries.filter(({ key }) => key === path.at(-1)) ?? [];
    const last = twins.pop();
    return twins.filter(({ start }) => structure.areWrittenTogether(start, (last as Entry).start)).length;
  }

  /** Its key or some of its value came from a variable. */
  isSubstituted(path: Path): boolean {
    if (!this.hasSecrets) return false;
    const entry = this.entryAt(path);
    if (!entry) return path.length === 0;
    const node = entry.value.target ?? entry.value;
    const holdsSecret = (start: number, end: number) => this.rope.slice(start, end).some(({ secret }) => secret);
    return holdsSecret(entry.start, entry.keyNode?.end ?? entry.start) || holdsSecret(node.start, endOf(node));
  }

  isConditional(path: Path): boolean {
    const { isTemplate, structure } = this.document;
    const entry = isTemplate ? this.entryAt(path) : undefined;
    const owner = entry && this.entryAt(path.length > 1 ? path.slice(0, -1) : ["kind"]);
    return !!entry && !!owner && structure.scopeAt(entry.start) !== structure.scopeAt(owner.start);
  }

  /** Where a finding points, in the original text of the document. */
  offsetOf(path: Path, { at, offset }: Pick<ReportDetails, "at" | "offset"> = {}): number {
    const { entry, exact } = this.document.locate(path);
    if (!entry) return this.rope.originOf(this.document.layout.root.start);
    const { value } = entry;
    if (!exact || at === "key" || value.type === "empty" || isBlockCollection(value))
      return this.rope.originOf(entry.start);
    return this.rope.originOf(offset === undefined ? value.start : this.within(value, offset));
  }

  /** A character of a scalar's value is the same occurrence of that character in its text, escapes aside. */
  private within({ source, start, end }: Node, offset: number): number {
    const { text } = this.document;
    const character = source.charAt(offset) || "\0";
    let found = text.indexOf(character, start);
    for (
      let at = source.indexOf(character);
      at >= 0 && at < offset && found >= 0;
      at = source.indexOf(character, at + 1)
    ) {
      found = text.indexOf(character, found + 1);
    }
    return found >= 0 && found < end ? found : start;
  }

  private entryAt(path: Path): Entry | undefined {
    const { entry, exact } = this.document.locate(path);
    return exact ? entry : undefined;
  }
}

function endOf(node: Node): number {
  const last = isBlockCollection(node) ? node.entries.at(-1) : undefined;
  return last ? endOf(last.value) : node.end;
}
