// Fixes one file's text, a document at a time. It does no I/O.
import { hasMask, unmask } from "../template/masks.ts";
import type { Rope } from "../text/rope.ts";
import type { Splice } from "../text/splice.ts";
import { ReadError } from "../yaml/errors.ts";
import { ropeOf, splicesOf } from "../yaml/index.ts";
import { readVariants } from "../yaml/read/variants.ts";
import { withoutSeparator } from "./additions.ts";
import { NO_OBJECT } from "./envelope.ts";
import { objectsByKind } from "./gathered.ts";
import { silencesIn, unusedSilences } from "./ignore.ts";
import type { Reading, Surroundings } from "./reading.ts";
import { isManifest } from "./resource.ts";
import { ResultBuilder, resultOf } from "./result.ts";
import { Rounds } from "./rounds.ts";
import { maskedText, sectionsOf } from "./sections.ts";
import type { Result, Settings, Source, TracedFinding } from "./types.ts";
import { unreadable, unreadBranches, unseenVersions } from "./unread.ts";

const NONCHARACTER =
  "This is a Unicode noncharacter from U+FDD0 to U+FDEF, so the document is left as it is. Write it as an escape.";

/** Other tools' files of several documents have an `apiVersion` too, but with no group. */
const KUBERNETES_VERSION = /^apiVersion:\s*["']?(?:v1\b|[\w.-]+\/)/m;

/** An added object may itself call for one, but not without end. */
const MAX_GENERATIONS = 3;

export function fixText(source: Source, settings: Settings, generation = 0): Result {
  const { text, file, format } = source;
  const found = format?.findYaml?.(text, settings.cluster);
  const sections = sectionsOf(source, found?.regions);
  const result = new ResultBuilder(file, text, silencesIn(source, found?.regions), settings);
  // The objects in a Markdown page, say, are not part of the run for other files.
  const objects = settings.objects && !found ? settings.objects : objectsByKind([source], settings, settings.objects);
  let { template } = source;
  /** Where the documents start that have no sign of being an object. */
  const strays: number[] = [];

  for (const section of sections) {
    if (section.syntax === "helm") template ??= settings.templateOf?.(file, text);
    fixSection({ source, settings, section, objects, template: section.syntax === "helm" ? template : undefined });
  }
  if (found) result.addNotices(found.notices);
  if (strays.length > 0 && result.objects > 0 && KUBERNETES_VERSION.test(text)) {
    result.addNotices(
      strays.map((offset) => ({ offset, topic: "not-an-object", severity: "warning", message: NO_OBJECT })),
    );
  }
  result.addNotices(unusedSilences(result.silences, settings));
  return resultOf(result);

  function fixSection(around: Surroundings): void {
    const { section } = around;
    const { start } = section;
    const original = text.slice(start, section.end);
    if (!source.config && !/kind|apiVersion/i.test(original)) {
      const content = /[{$]/.test(original) ? -1 : original.search(/(?<=^[ \t]*)[^\s#%]/m);
      if (content >= 0 && section.syntax === "plain" && !found) strays.push(start + content);
      return;
    }
    if (around.template?.leavesOut?.(section)) return;
    if (hasMask(original)) {
      const offset = original.split("").findIndex(hasMask);
      result.addNotices([{ offset, topic: "invalid-yaml", severity: "error", message: NONCHARACTER }], start);
      result.countUnchecked("not valid YAML");
      return;
    }
    const masked = maskedText(text, section);
    const rope = ropeOf(masked);
    let rounds: Rounds;
    try {
      const { documents, skipped } = readVariants(rope.text, around.template?.decide);
      rounds = new Rounds(rope, documents, around, result.silences, section.region.unsafe ?? unreadBranches(skipped));
      rounds.run();
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      const { notices, reason } = unreadable(masked, error, settings, around.template);
      result.addNotices(notices, start);
      if (reason) result.countUnchecked(reason);
      return;
    }

    count(rounds);
    const findings = rounds.findings.sort((a, b) => a.offset - b.offset).map((finding) => result.add(finding));
    if (!rounds.additions.isRemoved) result.addNotices(unseenVersions(rounds, original, settings, start), start);
    const edited = finished(rounds, around, findings);
    if (edited === rope) return;

    const splices = splicesOf(edited, masked).map(
      (splice): Splice => ({ start: splice.start + start, end: splice.end + start, text: unmask(splice.text) }),
    );
    if (splices.length === 0) return;
    result.changes.push({
      splices: edited.text === "" ? [withoutSeparator(text, section, result.changes.at(-1))] : splices,
      substituted: rounds.hasSubstituted,
      findings: findings.filter((each) => each.applied || each.consequence),
    });
  }

  function count(rounds: Rounds): void {
    for (const resource of rounds.readings[0]?.resources ?? []) {
      const reason = rounds.unchecked.size > 0 ? rounds.unchecked.get(resource.id) : undefined;
      result.objects++;
      if (reason === undefined) result.checked++;
      else result.countUnchecked(reason);
    }
    const { root, resources } = rounds.readings[0] as Reading;
    const listed = resources.length === 0 ? root.items().filter((item) => isManifest(item.value)) : [];
    for (const _ of listed) result.countUnchecked("in a plain YAML list");
    for (const pack of settings.dormant ?? []) {
      if (!result.wouldApply.has(pack.name) && rounds.isWorkFor(pack)) result.wouldApply.add(pack.name);
    }
  }

  /** The document with what follows from its fixes: a template's other branches, and whole objects added or removed. */
  function finished({ rope, readings, additions }: Rounds, around: Surroundings, findings: TracedFinding[]): Rope {
    const reading = readings[0];
    const hasMoved =
      reading && around.template && findings.some(({ applied, movesTo }) => applied && movesTo !== undefined);
    const moved = (hasMoved && around.template?.afterMove(rope, reading, settings.cluster)) || rope;
    return additions.appliedTo(moved, (added, offset) => {
      if (generation >= MAX_GENERATIONS) return added;
      const own = { ...settings, objects, variables: undefined, dormant: [] };
      const fixed = fixText({ text: added, file: `${file} (new)`, template: around.template }, own, generation + 1);
      for (const finding of fixed.findings) findings.push(result.add({ ...finding, offset }));
      return fixed.text;
    });
  }
}
