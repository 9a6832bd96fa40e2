// Renders a chart with its default values, as `helm install` would on the target.
import type { Cluster } from "../../plugin/index.ts";
import { countWhile, lineEnd, lineStart, startingIn } from "../../text/lines.ts";
import { applySplices } from "../../text/splice.ts";
import { type Span, splitDocuments } from "../../yaml/read/split.ts";
import { capabilities, type Scenario } from "./capabilities.ts";
import { Exploration } from "./explore.ts";
import { execute } from "./go/execute.ts";
import type { Block, Branch } from "./go/syntax.ts";
import { type GoValue, join, type Segment, Text, toText } from "./go/values.ts";
import { contextOf, isLibrary, isOptional, type Member, type Release } from "./release.ts";
import type { TemplateFile } from "./template-file.ts";

/** A larger template is a generated definition, which its few actions do not change. */
const MAX_SIZE = 256 * 1024;
const EMPTY = "an empty value";

export class Rendering {
  /** A document that cannot be trusted is blank in it. */
  readonly text: string;
  private readonly segments: readonly Segment[];
  private readonly starts: number[] = [];
  private readonly documents: readonly Span[];

  /** `switchedOn` holds the branches that the default values do not take, and that hold an object. */
  constructor(
    readonly template: TemplateFile,
    output: Text,
    private readonly switchedOn: readonly Span[],
    /** The template looks into the cluster, or fails until the user sets a value. */
    readonly isGuessed: boolean,
  ) {
    const { segments, value } = withDocumentsTrimmed(withEmptyValuesUnknown(output));
    this.segments = segments;
    const doubts: number[] = [];
    let position = 0;
    for (const [index, segment] of segments.entries()) {
      const isFirst = segments[index - 1]?.writer !== segment.writer;
      // Unknown lines that are joined to the line before them may belong at any depth.
      const isLines =
        segment.unknown !== undefined &&
        (segment.lines || (isFirst && segment.unknown !== EMPTY && this.trimsBefore(segment)));
      if (isLines && value.slice(lineStart(value, position), position).trim() !== "") doubts.push(position);
      this.starts.push(position);
      position += segment.text.length;
    }
    this.documents = [...splitDocuments(value)];
    const blanks = this.documents
      .filter(({ start, end }) => doubts.some((at) => start <= at && at < end))
      .map(({ start, end }) => ({ start, end, text: value.slice(start, end).replace(/./g, " ") }));
    this.text = applySplices(value, blanks);
  }

  /** Some of it is the text of a file. */
  quotes(file: string): boolean {
    return (
      file === this.template.file ||
      this.segments.some(({ offset, origins }) => offset !== undefined && origins[0]?.file === file)
    );
  }

  get hasHoles(): boolean {
    return this.segments.some(({ unknown }) => unknown !== undefined && unknown !== EMPTY);
  }

  /** The segment at an offset. For the text of a template, its `offset` is that of this very character. */
  at(offset: number): Segment {
    const index = Math.max(0, countWhile(this.starts, (start) => start <= offset) - 1);
    const segment = this.segments[index] as Segment;
    const within = offset - (this.starts[index] as number);
    return segment.offset === undefined ? segment : { ...segment, offset: segment.offset + within };
  }

  /** What the line holds from an offset on, without its comment. */
  valueAt(offset: number): string {
    return this.text.slice(offset, lineEnd(this.text, offset)).replace(/\s#.*/, "").trimEnd();
  }

  /** Whether the value that starts at an offset, and fills its line, is all that one action wrote. */
  isAllWrittenBy(offset: number, by: "writer" | "action"): boolean {
    const end = offset + this.valueAt(offset).length;
    const action = this.at(offset)[by];
    const isOwn = (at: number) => at < this.text.length && this.at(at)[by] === action;
    return action !== undefined && !isOwn(offset - 1) && isOwn(end - 1) && !isOwn(end);
  }

  /** The default values do not render the document that holds an offset. */
  isSwitchedOn(offset: number): boolean {
    if (this.switchedOn.length === 0) return false;
    const document = this.documents[countWhile(this.documents, ({ end }) => end <= offset)] ?? { start: 0, end: 0 };
    const kind = this.text.slice(document.start, document.end).search(/^kind:/m);
    const segment = this.at(document.start + Math.max(kind, 0));
    const source = segment.writer?.start ?? segment.offset ?? 0;
    return this.switchedOn.some(({ start, end }) => start <= source && source < end);
  }

  private trimsBefore({ writer }: Segment): boolean {
    return !!writer && /\n\s*\{\{-$/.test(this.template.text.slice(Math.max(0, writer.start - 40), writer.start + 3));
  }
}

/** The templates that `isWanted`, in Helm's order, since one may change the values for the next. */
export function render(
  release: Release,
  cluster: Cluster,
  isWanted: (file: string) => boolean,
  scenario: Scenario = "install",
): Rendering[] {
  const values = release.freshValues();
  return release.members.toReversed().flatMap((member) =>
    member.chart.templates
      .filter(({ file, isManifest }) => isManifest && isWanted(file) && !isLibrary(member.chart))
      .sort((a, b) => b.file.split("/").length - a.file.split("/").length || (a.file < b.file ? 1 : -1))
      .flatMap((template) => renderTemplate(release, member, template, values.get(member) ?? null, cluster, scenario)),
  );
}

function renderTemplate(
  release: Release,
  member: Member,
  template: TemplateFile,
  values: GoValue,
  cluster: Cluster,
  scenario: Scenario,
): Rendering[] {
  const { parsed, typeLines } = template;
  if (!parsed || template.text.length > MAX_SIZE) return [];
  const forced: Branch[] = [];
  const kindIn = ({ start, end }: Branch) => startingIn(typeLines, start, end).find(({ key }) => key === "kind");
  let isGuessed = false;
  let exploration: Exploration | undefined;
  /** An object that the values can switch on is checked too. */
  const canSwitchOn = (branch: Branch, { branches }: Block) => {
    const line = branch.keyword === "if" && branches.length === 1 && kindIn(branch);
    if (line) exploration ??= new Exploration({ release, member, template }, cluster, scenario);
    return !!line && exploration?.reaches(line.start);
  };
  const output = execute(parsed.nodes, contextOf(member, template, values, capabilities(cluster, scenario, false)), {
    explores: false,
    namedTemplate: release.likeliestTemplate,
    onBranch(branch, truth, block) {
      if (truth) return truth;
      if (forced.some((outer) => isCaseOf(outer, branch, block))) return true;
      if (!canSwitchOn(branch, block)) return truth;
      forced.push(branch);
      return true;
    },
    onGuess: () => {
      isGuessed = true;
    },
  });
  const switchedOn = isOptional(member) ? [{ start: 0, end: Infinity }] : forced;
  return [new Rendering(template, toText(output), switchedOn, isGuessed)];
}

/** As in `if or A B` around `if A … else if B`: values that switch the object on also take one of those branches. */
function isCaseOf(outer: Branch, { start, condition }: Branch, { branches }: Block): boolean {
  const isInside = outer.start < start && start < outer.end;
  const isChoice = branches.length > 1 && branches.every(({ keyword }) => keyword === "if");
  return isInside && isChoice && outer.condition.includes(condition);
}

/** A chart leaves a value empty for its user to supply. */
function withEmptyValuesUnknown({ segments }: Text): Text {
  const kept: Segment[] = [];
  let line = "";
  for (const written of segments) {
    const isEmpty = written.action !== undefined && /^(?:""|''|)$/.test(written.text) && /[:-] /.test(line);
    const segment = isEmpty ? { ...written, ...Text.hole(EMPTY).segments[0] } : written;
    const { text } = segment;
    if (text) kept.push(segment);
    line = text.includes("\n") ? text.slice(text.lastIndexOf("\n")) : line + text;
  }
  return new Text(kept);
}

/** Helm trims each document, and takes `---` for a separator even when text follows it at once. */
function withDocumentsTrimmed(output: Text): Text {
  const parts: (Text | string)[] = [];
  let position = 0;
  for (const { 0: gap, index } of output.value.matchAll(/(?<=^|^---|\n---)\s*(?=\S)/g)) {
    if (gap.endsWith("\n") || index + gap.length === 0) continue;
    parts.push(output.slice(position, index), "\n");
    position = index + gap.length;
  }
  return parts.length === 0 ? output : join([...parts, output.slice(position, Infinity)]);
}
