import { resultOf, splicesIn } from "../../../engine/result.ts";
import type { Result } from "../../../engine/types.ts";
import { positionsIn } from "../../../text/lines.ts";
import { Rope } from "../../../text/rope.ts";
import { strandsOf } from "../../strands.ts";

/** One result for two in a row, of which the second was made from the text of the first. */
export function chained(first: Result, second: Result): Result {
  const { original } = first;
  const between = new Rope(strandsOf(original, splicesIn(first.changes)));
  const positionOf = positionsIn(original);
  const lineStarts = [
    between.text.startsWith("\uFEFF") ? 1 : 0,
    ...Array.from(between.text.matchAll(/\n/g), ({ index }) => index + 1),
  ];
  const later = second.findings
    .map((finding) => ({
      ...finding,
      ...positionOf(between.originOf((lineStarts[finding.line - 1] ?? 0) + finding.column - 1)),
    }))
    // Seen from outside its string, an inline patch is only text that mentions a removed version.
    .filter(
      ({ line, object, fix }) => object || fix || !first.findings.some((other) => other.object && other.line === line),
    );
  const findings = [...first.findings, ...later];
  const splices = between.edited(strandsOf(second.original, splicesIn(second.changes))).splices(original);
  const change = {
    splices,
    findings: findings.filter(({ applied, consequence }) => applied || consequence),
    substituted: second.changes.some(({ substituted }) => substituted),
  };
  return resultOf({ ...second, original, findings, changes: splices.length > 0 ? [change] : [] });
}
