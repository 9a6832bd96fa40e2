// Collects what is found in one file and what changes in it.
import { type Position, positionsIn } from "../text/lines.ts";
import { applySplices, type Splice } from "../text/splice.ts";
import { checkAbout, checkWithId, isOn, severityOf } from "./checks.ts";
import type { Notice } from "./format.ts";
import { isSilenced, type Silence, silencesIn } from "./ignore.ts";
import type { Change, Result, Settings, TracedFinding } from "./types.ts";

/** A finding at an offset of its file. */
export type Located = Omit<TracedFinding, "file" | "line" | "column"> & { readonly offset: number };

export class ResultBuilder {
  readonly findings: TracedFinding[] = [];
  readonly changes: Change[] = [];
  readonly unchecked = new Map<string, number>();
  readonly wouldApply = new Set<string>();
  objects = 0;
  checked = 0;
  private positions: ((offset: number) => Position) | undefined;

  constructor(
    readonly file: string,
    readonly original: string,
    readonly silences: readonly Silence[],
    private readonly settings: Settings,
  ) {}

  positionOf(offset: number): Position {
    this.positions ??= positionsIn(this.original);
    return this.positions(offset);
  }

  add(located: Located): TracedFinding {
    const finding = findingAt(this.file, this.positionOf(located.offset), located);
    this.findings.push(finding);
    return finding;
  }

  /** Adds those that the user has not turned off. A notice of an edit that was made is always added. */
  addNotices(notices: readonly Notice[], start = 0): void {
    const { file, settings } = this;
    for (const notice of notices) {
      const check = "topic" in notice ? checkAbout(notice.topic, settings) : checkWithId(notice.check, settings);
      if (!check) continue;
      const { message, notes, once, object, field, applied = false } = notice;
      const offset = start + notice.offset;
      const severity = severityOf(check, notice.severity, settings);
      const isWanted = () =>
        isOn(check, settings) &&
        // An ignore comment does not silence the note about itself.
        (check.declared?.topic === "unused-ignore" || !isSilenced(this.silences, check, offset));
      if (!applied && !isWanted()) continue;
      const names = { transform: check.transform.name, check: check.id };
      const known = !applied && settings.isKnown?.({ file, check: check.id, object, field });
      this.add({
        ...names,
        offset,
        severity,
        message,
        notes,
        once,
        object,
        field,
        known,
        applied,
        fix: applied ? "safe" : null,
      });
    }
  }

  countUnchecked(reason: string): void {
    this.unchecked.set(reason, (this.unchecked.get(reason) ?? 0) + 1);
  }
}

export function findingAt(file: string, { line, column }: Position, located: Located): TracedFinding {
  const { transform, check, severity, message, notes, fix, applied, object, objectId } = located;
  const { consequence, once, movesTo, onRequest, namespace, field, known } = located;
  // biome-ignore format: one shape for all findings, spelt out because copying an object is slow
  return {
    file, line, column, transform, check, severity, message: shared(message), notes: notes?.map(shared), fix,
    applied, object, objectId, consequence, once, movesTo, onRequest, namespace, field, known,
  };
}

const messages = new Map<string, string>();
const MAX_SHARED_MESSAGES = 1000;

/** A long stream repeats a few messages, and need hold each only once. */
function shared(message: string): string {
  const known = messages.get(message);
  if (known === undefined && messages.size < MAX_SHARED_MESSAGES) messages.set(message, message);
  return known ?? message;
}

export function resultOf(parts: Omit<Result, "text">): Result {
  const { file, original, changes, objects, checked, unchecked, wouldApply } = parts;
  const findings = isInOrder(parts.findings) ? parts.findings : parts.findings.toSorted(byPosition);
  // Joining strings copies nothing until the text is read.
  const text = changes.length === 0 ? original : applySplices(original, splicesIn(changes));
  return { file, original, text, findings, changes, objects, checked, unchecked, wouldApply };
}

/** The same result with other findings, and perhaps other changes that give the same text. */
export function withFindings(result: Result, findings: Result["findings"], changes = result.changes): Result {
  const { file, original, text, objects, checked, unchecked, wouldApply } = result;
  return { file, original, text, findings, changes, objects, checked, unchecked, wouldApply };
}

export function splicesIn(changes: readonly Change[]): Splice[] {
  const all: Splice[] = [];
  for (const { splices } of changes) for (const splice of splices) all.push(splice);
  return all;
}

const byPosition = (a: Position, b: Position) => a.line - b.line || a.column - b.column;

function isInOrder(findings: readonly TracedFinding[]): boolean {
  return findings.every((finding, index) => index === 0 || byPosition(findings[index - 1] as Position, finding) <= 0);
}

/** The result for a text that is not read. */
export function untouchedResult(file: string, text: string): Result {
  const counts = { objects: 0, checked: 0, unchecked: new Map() };
  return resultOf({ file, original: text, findings: [], changes: [], wouldApply: new Set(), ...counts });
}

/** Counts something that a format could not check, such as a base outside the given folder. */
export function withUnchecked(result: Result, reason: string, count = 1): Result {
  const unchecked = new Map(result.unchecked).set(reason, (result.unchecked.get(reason) ?? 0) + count);
  return resultOf({ ...result, unchecked });
}

/** Adds what another file's fix requires of this one. The splices must not overlap those that it has. */
export function extended(result: Result, splices: readonly Splice[], findings: readonly TracedFinding[]): Result {
  const { file, original, objects, checked, unchecked, wouldApply } = result;
  const own = [...result.changes, { splices, findings: findings.filter(({ applied }) => applied), substituted: false }];
  const whole: Change = {
    splices: splicesIn(own).sort((a, b) => a.start - b.start || a.end - b.end),
    findings: own.flatMap((change) => change.findings),
    substituted: own.some(({ substituted }) => substituted),
  };
  const changes = splices.length > 0 ? [whole] : result.changes;
  const all = [...result.findings, ...findings];
  return resultOf({ file, original, objects, checked, unchecked, wouldApply, changes, findings: all });
}

/** Adds a format's notices, and the edits that they tell of, under the same choices and comments as other findings. */
export function withNotices(
  result: Result,
  notices: readonly Notice[],
  settings: Settings,
  splices: readonly Splice[] = [],
): Result {
  if (notices.length + splices.length === 0) return result;
  const { file, original: text } = result;
  const silences = silencesIn({ file, text });
  const builder = new ResultBuilder(file, text, silences, settings);
  builder.addNotices(notices);
  const usedLines = silences.flatMap(({ used, comment }) => (used ? builder.positionOf(comment).line : []));
  const unused = checkAbout("unused-ignore", settings)?.id;
  const findings = result.findings.filter(({ check, line }) => check !== unused || !usedLines.includes(line));
  return extended({ ...result, findings }, splices, builder.findings);
}
