// Findings that the chart raises itself about a file that the engine has already fixed, and their edits.

import type { Notice } from "../../engine/format.ts";
import { resultOf, splicesIn, untouchedResult, withNotices } from "../../engine/result.ts";
import type { Result, Settings, TracedFinding } from "../../engine/types.ts";
import { Rope } from "../../text/rope.ts";
import type { Splice } from "../../text/splice.ts";
import { strandsOf } from "../strands.ts";

/** Its offsets are in the fixed text, unless it `isInOriginal`. */
export type Amendment = Notice & {
  readonly file: string;
  readonly isInOriginal?: boolean;
  /** It is never reported, and only shows that an ignore comment is of use. */
  readonly isSilenced?: boolean;
  readonly fix?: { readonly safety: "safe" | "unsafe"; readonly splices: readonly Splice[] } | undefined;
};

export function amended(result: Result, amendments: readonly Amendment[], settings: Settings): Result {
  if (amendments.length === 0) return result;
  const { file, original } = result;
  const rope = new Rope(strandsOf(original, splicesIn(result.changes)));
  const splices = new Map<number, Splice>();
  const added: TracedFinding[] = [];
  let { findings } = result;
  for (const amendment of amendments) {
    const { fix, isInOriginal, offset } = amendment;
    const notice = { ...amendment, offset: isInOriginal ? offset : rope.originOf(offset) };
    const [raised] = withNotices(untouchedResult(file, original), [notice], settings).findings;
    // An ignore comment that silences it has been of use.
    if (!raised) findings = withNotices({ ...result, findings }, [notice], settings).findings;
    if (!raised || amendment.isSilenced) continue;
    if (added.some((other) => isTwin(other, raised) && other.message === raised.message)) continue;
    // What the engine has said about the line stands, unless it is a lesser finding with no fix.
    const twins = findings.filter((other) => isTwin(other, raised) && !other.consequence && !other.applied);
    if (twins.some((other) => other.fix || other.severity === "error" || other.severity === raised.severity)) continue;
    findings = findings.filter((other) => raised.severity !== "error" || !twins.includes(other));

    const { transform, check, known } = raised;
    const objectId = `${file}@${notice.offset}`;
    const isAllowed = fix && !known && (fix.safety === "safe" || settings.unsafe);
    const applied =
      !!isAllowed && (settings.accept?.({ transform, check, fix: fix.safety, objectId, edits: [] }) ?? true);
    for (const splice of (applied && fix?.splices) || []) splices.set(splice.start, splice);
    added.push({ ...raised, objectId, fix: fix?.safety ?? null, applied });
  }
  const all = [...findings, ...added];
  if (splices.size === 0) return resultOf({ ...result, findings: all });
  const inOrder = [...splices.values()].sort((a, b) => a.start - b.start);
  const change = {
    splices: rope.edited(strandsOf(rope.text, inOrder)).splices(original),
    findings: [...result.changes.flatMap((each) => each.findings), ...added.filter(({ applied }) => applied)],
    substituted: result.changes.some(({ substituted }) => substituted),
  };
  return resultOf({ ...result, findings: all, changes: [change] });
}

function isTwin(first: TracedFinding, second: TracedFinding): boolean {
  return first.line === second.line && first.transform === second.transform;
}
