// Fixes one file's text, a document at a time. It does no I/O.
import { chartFor, withoutHelpers } from "../formats/helm/chart.ts";
import { withDeadVersionsMoved } from "../formats/helm/dead-versions.ts";
import { hasMask, unmask } from "../template/masks.ts";
import { looksLikeHelm, maskPlaceholders } from "../template/placeholders.ts";
import { positionsIn } from "../text/lines.ts";
import { ReadError } from "../yaml/errors.ts";
import { ropeOf, splicesOf } from "../yaml/index.ts";
import { type Span, splitDocuments } from "../yaml/read/split.ts";
import { readViews } from "../yaml/read/views.ts";
import type { Notice, Region, Syntax } from "./host.ts";
import { isSilenced, MARK, type Silence, silencesIn } from "./ignore.ts";
import { type Located, Passes } from "./passes.ts";
import { resultOf } from "./result.ts";
import type { Change, Result, Settings, Source, TracedFinding } from "./types.ts";
import { unreadable, unreadBranches, unseenVersions } from "./unread.ts";

interface Part extends Span {
  readonly syntax: Syntax;
  readonly unsafe: string | undefined;
}

const NONCHARACTER =
  "this holds a Unicode noncharacter from U+FDD0 to U+FDEF, so it is left as it is: write that as an escape";

export function fixText(source: Source, settings: Settings): Result {
  const { text, file } = source;
  const { cluster, transforms, dormant = [] } = settings;
  const { regions, notices } = source.host?.(text, cluster) ?? {
    regions: [{ start: 0, end: text.length }],
    notices: [],
  };
  const parts = regions.flatMap((region) => partsOf(region, source));
  const maskedOf = ({ start, end, syntax }: Part) => maskPlaceholders(text.slice(start, end), syntax);
  const fileSilences = text.includes(`${MARK}-file`)
    ? parts.flatMap((part) => silencesIn(maskedOf(part))).filter(({ wholeFile }) => wholeFile)
    : [];
  const chart = source.chart ?? chartFor(file, text, withoutHelpers(cluster));

  const positionOf = positionsIn(text);
  const findings: TracedFinding[] = [];
  const changes: Change[] = [];
  const wouldApply = new Set<string>();
  /** A long stream repeats a few messages, and need hold each only once. */
  const messages = new Map<string, string>();
  let objects = 0;

  const add = (located: Located, start: number) => {
    const { offset, transform, severity, fix, applied, object, objectId, consequence } = located;
    const message = messages.get(located.message) ?? located.message;
    messages.set(message, message);
    const { line, column } = positionOf(start + offset);
    const finding = { file, line, column, transform, severity, message, fix, applied, object, objectId, consequence };
    findings.push(finding);
    return finding;
  };
  const addNotices = (all: readonly Notice[], start: number, silences: readonly Silence[]) => {
    for (const notice of all) {
      const { transform, offset } = notice;
      const isChosen = transform === "syntax" || transforms.some(({ name }) => name === transform);
      if (isChosen && !isSilenced(silences, transform, offset)) add({ ...notice, fix: null, applied: false }, start);
    }
  };

  function fixPart(part: Part, index: number): void {
    const { start, end, syntax } = part;
    const original = text.slice(start, end);
    if (!/kind|apiVersion/.test(original)) return;
    const masked = maskedOf(part);
    const silences = [...fileSilences, ...silencesIn(masked)];
    if (hasMask(original)) {
      const offset = [...original].findIndex(hasMask);
      addNotices([{ offset, transform: "syntax", severity: "error", message: NONCHARACTER }], start, silences);
      return;
    }
    const rope = ropeOf(masked);
    let passes: Passes;
    try {
      const { documents, skipped } = readViews(rope.text, syntax === "helm" ? chart.decide : undefined);
      const unsafe = part.unsafe ?? unreadBranches(skipped);
      passes = new Passes(rope, documents, { source, settings, index, syntax, chart, unsafe, silences });
      passes.run();
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      addNotices(unreadable(masked, error, settings), start, silences);
      return;
    }
    objects += passes.subjects[0]?.resources.length ?? 0;
    for (const pack of dormant) if (!wouldApply.has(pack.name) && passes.finds(pack)) wouldApply.add(pack.name);
    const own = passes.findings.sort((a, b) => a.offset - b.offset).map((finding) => add(finding, start));
    addNotices(unseenVersions(passes, original, settings), start, silences);
    if (passes.rope === rope) return;

    const [subject] = passes.subjects;
    const hasMoved = subject && own.some(({ applied, transform }) => applied && transform === "removed-api");
    const edited = hasMoved ? withDeadVersionsMoved(passes.rope, subject, cluster) : passes.rope;
    const splices = splicesOf(edited, masked).map((splice) => {
      return { start: splice.start + start, end: splice.end + start, text: unmask(splice.text) };
    });
    const substituted = passes.hasSubstituted;
    if (splices.length > 0)
      changes.push({ splices, substituted, findings: own.filter((each) => each.applied || each.consequence) });
  }

  parts.forEach(fixPart);
  addNotices(notices, 0, fileSilences);
  return resultOf({ file, original: text, findings, changes, objects, wouldApply });
}

function partsOf({ start, end, syntax, unsafe }: Region, { text, chart }: Source): Part[] {
  const body = text.slice(start, end);
  const indent = start === 0 ? 0 : (/^( *)\S/m.exec(body)?.[1]?.length ?? 0);
  const own = syntax ?? (chart || looksLikeHelm(body) ? "helm" : "plain");
  return [...splitDocuments(body, indent)].map((span) => ({
    start: start + span.start,
    end: start + span.end,
    syntax: own,
    unsafe,
  }));
}
