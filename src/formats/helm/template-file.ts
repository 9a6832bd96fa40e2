import { posix } from "node:path";
import { lineEnd } from "../../text/lines.ts";
import { type Definition, descendants, type ParsedTemplate, parseTemplate, type Site } from "./go/syntax.ts";

/** The value of an object's `apiVersion` or `kind`, as it is written. */
export interface TypeLine extends Site {
  readonly key: "apiVersion" | "kind";
  readonly written: string;
}

const TYPE_KEY = /^\uFEFF?["']?(apiVersion|kind)["']?:[ \t]*/gm;
const ASSIGNMENT = /^\{\{-?\s*\$\w+\s*:?=/;

const variablesIn = (text: string): string[] => text.match(/\$\w+/g) ?? [];

/** A file in a chart's `templates`. It is parsed when that is first needed. */
export class TemplateFile {
  private tree: ParsedTemplate | undefined | null = null;
  private deciding: Set<string> | undefined;
  private lines: TypeLine[] | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  /** Undefined if Helm could not parse it. */
  get parsed(): ParsedTemplate | undefined {
    if (this.tree === null) this.tree = parseTemplate(this.file, this.text);
    return this.tree;
  }

  get definitions(): readonly Definition[] {
    return /\b(?:define|block)\s/.test(this.text) ? (this.parsed?.definitions ?? []) : [];
  }

  /** Helm sends what it renders to the cluster. */
  get isManifest(): boolean {
    return !/^_|NOTES\.txt$/.test(posix.basename(this.file));
  }

  /** Whether an action sets, or may change, a variable that a condition or an object's type depends on. */
  mayBearOnConditions({ start, end }: Site): boolean {
    this.deciding ??= this.decidingVariables();
    const written = this.text.slice(start, end);
    // A plain assignment changes only its own variable. `set` and the merges change a map that they are given.
    const names =
      ASSIGNMENT.test(written) && !/set\b|erge/.test(written) ? variablesIn(written).slice(0, 1) : variablesIn(written);
    return names.some((name) => this.deciding?.has(name)) || /\bset \$?\. /.test(written);
  }

  private decidingVariables(): Set<string> {
    const nodes = [this.parsed ?? { nodes: [] }, ...this.definitions].flatMap((each) => [...descendants(each.nodes)]);
    const conditions = nodes.flatMap((node) =>
      node.type === "block" ? node.branches.map(({ condition }) => condition) : [],
    );
    const deciding = new Set([...conditions, ...this.typeLines.map(({ written }) => written)].flatMap(variablesIn));
    const assignments = nodes.flatMap((node) =>
      node.type === "action" && node.pipeline.variables.length > 0
        ? [variablesIn(this.text.slice(node.start, node.end))]
        : [],
    );
    // A set visits what is added to it on the way.
    for (const name of deciding)
      for (const names of assignments) if (names[0] === name) for (const each of names) deciding.add(each);
    return deciding;
  }

  get typeLines(): readonly TypeLine[] {
    const { file, text } = this;
    this.lines ??= [...text.matchAll(TYPE_KEY)].map(({ 0: head, 1: key, index }) => {
      const start = index + head.length;
      const written = text
        .slice(start, lineEnd(text, start))
        .replace(/\s#[^}]*$/, "")
        .trimEnd();
      return { file, key: key as TypeLine["key"], written, start, end: start + written.length };
    });
    return this.lines;
  }
}
