import { applySplices, type Splice } from "../text/splice.ts";
import type { Change, Result, TracedFinding } from "./types.ts";

export function resultOf(parts: Omit<Result, "text">): Result {
  const { file, original, changes, objects, wouldApply } = parts;
  const findings = parts.findings.toSorted((a, b) => a.line - b.line || a.column - b.column);
  let text: string | undefined;
  return {
    file,
    original,
    changes,
    objects,
    wouldApply,
    findings,
    get text() {
      text ??= applySplices(
        original,
        changes.flatMap(({ splices }) => splices),
      );
      return text;
    },
  };
}

/** Adds what another file's fix requires of this one. The splices must not overlap those that it has. */
export function extended(result: Result, splices: readonly Splice[], findings: readonly TracedFinding[]): Result {
  const { file, original, objects, wouldApply } = result;
  const own = [...result.changes, { splices, findings: findings.filter(({ applied }) => applied), substituted: false }];
  const whole: Change = {
    splices: own.flatMap((change) => change.splices).sort((a, b) => a.start - b.start || a.end - b.end),
    findings: own.flatMap((change) => change.findings),
    substituted: own.some(({ substituted }) => substituted),
  };
  const changes = splices.length > 0 ? [whole] : result.changes;
  return resultOf({ file, original, objects, wouldApply, changes, findings: [...result.findings, ...findings] });
}
