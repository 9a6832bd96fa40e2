// Renders a chart with its default values, as `helm install` would on the target.
import type { Cluster } from "../../plugin/index.ts";
import { countWhile, lineEnd, lineStart } from "../../text/lines.ts";
import { type Span, splitDocuments } from "../../yaml/read/split.ts";
import { capabilities } from "./capabilities.ts";
import { Exploration } from "./explore.ts";
import { execute } from "./go/execute.ts";
import type { Action, Block, Branch } from "./go/syntax.ts";
import { type GoValue, type Segment, Text, toText } from "./go/values.ts";
import { contextOf, isLibrary, isOptional, type Member, type Release } from "./release.ts";
import type { TemplateFile } from "./template-file.ts";

export class Rendering {
  /** A document that cannot be trusted is blank in it. */
  readonly text: string;
  private readonly segments: Segment[] = [];
  private readonly starts: number[] = [];

  /** `switchedOn` holds the branches that the default values do not take, and that hold an object. */
  constructor(
    readonly template: TemplateFile,
    output: Text,
    private readonly writers: ReadonlyMap<Segment, Action>,
    private readonly switchedOn: readonly Span[],
  ) {
    let text = "";
    const holes: number[] = [];
    for (const written of output.segments) {
      const segment = isLeftToTheUser(written, text)
        ? { ...written, ...Text.hole("an empty value").segments[0] }
        : written;
      if (segment.text === "") continue;
      if (segment.unknown !== undefined && (segment.lines || this.trimsBefore(segment))) holes.push(text.length);
      this.segments.push(segment);
      this.starts.push(text.length);
      text += segment.text;
    }
    // Unknown lines that are joined to the line before them may belong at any depth.
    const joined = holes.filter((at) => text.slice(lineStart(text, at), at).trim() !== "");
    for (const { start, end } of joined.length > 0 ? [...splitDocuments(text)] : []) {
      if (joined.some((at) => start <= at && at < end))
        text = text.slice(0, start) + text.slice(start, end).replace(/./g, " ") + text.slice(end);
    }
    this.text = text;
  }

  /** What is at an offset, how far into it the offset is, and the action of the template itself that wrote it. */
  at(offset: number): { segment: Segment; within: number; writer: Action | undefined } {
    const index = Math.max(0, countWhile(this.starts, (start) => start <= offset) - 1);
    const segment = this.segments[index] as Segment;
    return { segment, within: offset - (this.starts[index] as number), writer: this.writers.get(segment) };
  }

  /** Whether the value that starts at an offset, and fills its line, is all that one action of the template wrote. */
  isWholeOutput(offset: number): boolean {
    const value = this.text.slice(offset, lineEnd(this.text, offset)).replace(/\s#.*/, "").trimEnd();
    const { writer } = this.at(offset);
    const own = this.segments.filter((segment) => writer && this.writers.get(segment) === writer);
    return (
      own.length > 0 &&
      own.every(({ text }) => !text.includes("\n")) &&
      this.at(offset + value.length - 1).writer === writer &&
      this.at(offset - 1).writer !== writer
    );
  }

  /** The default values do not render the document that holds an offset. */
  isSwitchedOn(offset: number): boolean {
    const document = [...splitDocuments(this.text)].find(({ end }) => offset < end);
    const kind = document && this.text.slice(document.start, document.end).search(/^kind:/m);
    const { segment, within, writer } = this.at((document?.start ?? 0) + Math.max(kind ?? 0, 0));
    const source = writer?.start ?? (segment.offset ?? 0) + within;
    return this.switchedOn.some(({ start, end }) => start <= source && source < end);
  }

  private trimsBefore(segment: Segment): boolean {
    const action = this.writers.get(segment);
    return !!action && /\n\s*\{\{-$/.test(this.template.text.slice(Math.max(0, action.start - 40), action.start + 3));
  }
}

/** The templates that `isWanted`, in Helm's order, since one may change the values for the next. */
export function render(release: Release, cluster: Cluster, isWanted: (file: string) => boolean): Rendering[] {
  const values = release.freshValues();
  return release.members.toReversed().flatMap((member) =>
    member.chart.templates
      .filter(({ file, isManifest }) => isManifest && isWanted(file) && !isLibrary(member.chart))
      .sort((a, b) => b.file.split("/").length - a.file.split("/").length || (a.file < b.file ? 1 : -1))
      .flatMap((template) => renderTemplate(release, member, template, values.get(member) ?? null, cluster)),
  );
}

function renderTemplate(
  release: Release,
  member: Member,
  template: TemplateFile,
  values: GoValue,
  cluster: Cluster,
): Rendering[] {
  const { parsed, typeLines } = template;
  if (!parsed) return [];
  const writers = new Map<Segment, Action>();
  const switchedOn: Span[] = isOptional(member) ? [{ start: 0, end: Infinity }] : [];
  const kindIn = ({ start, end }: Branch) =>
    typeLines.find((line) => line.key === "kind" && start <= line.start && line.start < end);
  let exploration: Exploration | undefined;
  /** An object that the values can switch on is checked too. */
  const canSwitchOn = (branch: Branch, { branches }: Block) => {
    const line = branch.keyword === "if" && branches.length === 1 && kindIn(branch);
    if (line) exploration ??= new Exploration({ release, member, template }, cluster, "install");
    return !!line && exploration?.reaches(line.start);
  };
  const output = execute(parsed.nodes, contextOf(member, template, values, capabilities(cluster, "install", false)), {
    explores: false,
    namedTemplate: release.likeliestTemplate,
    onBranch(branch, truth, block) {
      if (truth || !canSwitchOn(branch, block)) return truth;
      switchedOn.push(branch);
      return true;
    },
    // The chart asks for other values, without which the rest need not make sense.
    onFail: () => switchedOn.push({ start: 0, end: Infinity }),
    onOutput(action, written) {
      for (const segment of toText(written).segments) writers.set(segment, action);
    },
  });
  return [new Rendering(template, toText(output), writers, switchedOn)];
}

/** A chart leaves a value empty for its user to supply. */
function isLeftToTheUser({ text, action }: Segment, before: string): boolean {
  return action !== undefined && /^(?:""|''|)$/.test(text) && /[:-] [^\n]*$/.test(before.slice(-200));
}
