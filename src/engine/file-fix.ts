// One file's share of the work: reading its documents, and making a result of what their rounds did.
import { hasMask, unmask } from "../template/masks.ts";
import type { Rope } from "../text/rope.ts";
import type { Splice } from "../text/splice.ts";
import { ReadError } from "../yaml/errors.ts";
import { ropeOf, splicesOf } from "../yaml/index.ts";
import { readVariants } from "../yaml/read/variants.ts";
import { withoutSeparator } from "./additions.ts";
import { NO_OBJECT } from "./envelope.ts";
import type { FoundYaml } from "./format.ts";
import { objectsByKind } from "./gathered.ts";
import { silencesIn, unusedSilences } from "./ignore.ts";
import type { Reading, Surroundings } from "./reading.ts";
import { isManifest } from "./resource.ts";
import { ResultBuilder, resultOf } from "./result.ts";
import { Rounds } from "./rounds.ts";
import { maskedText, type Section, sectionsOf } from "./sections.ts";
import type { Template } from "./template.ts";
import type { Result, Settings, Source, TracedFinding } from "./types.ts";
import { type Unread, unreadable, unreadBranches, unseenVersions } from "./unread.ts";

const NONCHARACTER =
  "This is a Unicode noncharacter from U+FDD0 to U+FDEF, so the document is left as it is. Write it as an escape.";

/** Other tools' files of several documents have an `apiVersion` too, but with no group. */
const KUBERNETES_VERSION = /^apiVersion:\s*["']?(?:v1\b|[\w.-]+\/)/m;

export class FileFix {
  readonly sections: readonly Section[];
  private readonly found: FoundYaml | undefined;
  private readonly result: ResultBuilder;
  private readonly objects: Surroundings["objects"];
  private template: Template | undefined;
  /** Where the documents start that have no sign of being an object. */
  private readonly strays: number[] = [];

  /** `fixAdded` fixes a document that a fix adds. Without it, such a document is written as it is. */
  constructor(
    readonly source: Source,
    private readonly settings: Settings,
    private readonly fixAdded: ((source: Source, settings: Settings) => Result) | undefined,
  ) {
    const found = source.format?.findYaml?.(source.text, settings.cluster);
    this.found = found;
    this.sections = sectionsOf(source, found?.regions);
    this.result = new ResultBuilder(source.file, source.text, silencesIn(source, found?.regions), settings);
    // The objects in a Markdown page, say, are not part of the run for other files.
    this.objects = settings.objects && !found ? settings.objects : objectsByKind([source], settings, settings.objects);
    this.template = source.template;
  }

  /** Undefined for a section that is no manifest. */
  read(section: Section): Rounds | Unread | undefined {
    const { source, settings, result, objects } = this;
    const { start, syntax } = section;
    if (syntax === "helm") this.template ??= settings.templateOf?.(source.file, source.text);
    const template = syntax === "helm" ? this.template : undefined;
    const original = source.text.slice(start, section.end);
    if (!source.config && !/kind|apiVersion/i.test(original)) {
      const content = /[{$]/.test(original) ? -1 : original.search(/(?<=^[ \t]*)[^\s#%]/m);
      if (content >= 0 && syntax === "plain" && !this.found) this.strays.push(start + content);
      return undefined;
    }
    if (template?.leavesOut?.(section)) return undefined;
    if (hasMask(original)) {
      const offset = original.split("").findIndex(hasMask);
      const notices = [{ offset, topic: "invalid-yaml", severity: "error", message: NONCHARACTER } as const];
      return { notices, reason: "not valid YAML" };
    }
    const masked = maskedText(source.text, section);
    const rope = ropeOf(masked);
    try {
      const { documents, skipped } = readVariants(rope.text, template?.decide);
      const unsafe = section.region.unsafe ?? unreadBranches(skipped);
      const around = { source, settings, section, objects, template };
      return new Rounds(masked, rope, documents, around, result.silences, unsafe);
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      return unreadable(masked, error, settings, template);
    }
  }

  /** Takes what `read` gave, once its rounds have ended. Sections come in their order. */
  conclude(read: Rounds | Unread, { start }: Section): void {
    if (read instanceof Rounds && !read.readError) this.takeFixes(read);
    else {
      const { notices, reason } = read instanceof Rounds ? this.unreadAfterAll(read) : read;
      this.result.addNotices(notices, start);
      if (reason) this.result.countUnchecked(reason);
    }
  }

  end(): Result {
    const { found, strays, result } = this;
    if (found) result.addNotices(found.notices);
    if (strays.length > 0 && result.objects > 0 && KUBERNETES_VERSION.test(this.source.text)) {
      result.addNotices(
        strays.map((offset) => ({ offset, topic: "not-an-object", severity: "warning", message: NO_OBJECT })),
      );
    }
    if (result.silences.length > 0) result.addNotices(unusedSilences(result.silences, this.settings));
    return resultOf(result);
  }

  private unreadAfterAll({ masked, readError, around }: Rounds): Unread {
    return unreadable(masked, readError as ReadError, this.settings, around.template);
  }

  private takeFixes(rounds: Rounds): void {
    const { source, result } = this;
    const { section } = rounds.around;
    const { start } = section;
    this.count(rounds);
    const findings: TracedFinding[] = [];
    if (rounds.findings.length > 1) rounds.findings.sort((a, b) => a.offset - b.offset);
    for (const finding of rounds.findings) findings.push(result.add(finding));
    if (!rounds.additions.isRemoved) result.addNotices(unseenVersions(rounds), start);
    if (!rounds.isEdited) return;

    const edited = this.finished(rounds, findings);
    const splices: Splice[] = [];
    for (const splice of splicesOf(edited, rounds.masked)) {
      splices.push({ start: splice.start + start, end: splice.end + start, text: unmask(splice.text) });
    }
    if (splices.length === 0) return;
    result.changes.push({
      splices: edited.text === "" ? [withoutSeparator(source.text, section, result.changes.at(-1))] : splices,
      findings: findings.filter((each) => each.applied || each.consequence),
      substituted: rounds.hasSubstituted,
    });
  }

  private count(rounds: Rounds): void {
    const { result } = this;
    const { root, resources } = rounds.readings[0] as Reading;
    for (const resource of resources) {
      const reason = rounds.unchecked.size > 0 ? rounds.unchecked.get(resource.id) : undefined;
      result.objects++;
      if (reason === undefined) result.checked++;
      else result.countUnchecked(reason);
    }
    if (resources.length === 0) {
      for (const item of root.items()) if (isManifest(item.value)) result.countUnchecked("in a plain YAML list");
    }
    rounds.addPacksWithWork(result.wouldApply);
  }

  /** The document with what follows from its fixes: a template's other branches, and whole objects added or removed. */
  private finished({ rope, readings, additions, around }: Rounds, findings: TracedFinding[]): Rope {
    const { source, settings, objects, result, fixAdded } = this;
    const { template } = around;
    const hasMoved = template && findings.some(({ applied, movesTo }) => applied && movesTo !== undefined);
    const moved = hasMoved ? template.afterMove(rope, readings[0] as Reading, settings.cluster) : rope;
    return additions.appliedTo(moved, (text, offset) => {
      if (!fixAdded) return text;
      const own = { ...settings, objects, variables: undefined, dormant: [] };
      const fixed = fixAdded({ text, file: `${source.file} (new)`, template }, own);
      for (const finding of fixed.findings) findings.push(result.add({ ...finding, offset }));
      return fixed.text;
    });
  }
}
