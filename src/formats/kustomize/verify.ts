// Builds an object again from changed pieces, and compares that with the migration of what it was built to before.
import { difference, equal, spellPath, stringAt } from "../../yaml/values.ts";
import { replay, type Trace } from "./build.ts";
import { type Content, type Piece, piecesOf } from "./model.ts";
import type { Preview } from "./preview.ts";

export interface Fault {
  /** `differs` still builds to something that the target takes. */
  readonly level: "differs" | "refused" | "breaks";
  readonly cause: string;
}

export function piecesIn({ origin, steps }: Trace): Piece[] {
  return [origin, ...steps.flatMap(({ action }) => piecesOf(action))];
}

export function faultOf(trace: Trace, content: Content, preview: Preview): Fault | undefined {
  if (piecesIn(trace).every((piece) => equal(content(piece), piece.value))) return undefined;
  const run = replay(trace, content);
  const build = `the build of ${trace.root.file}`;
  let woken: Piece | undefined;
  for (const [index, { action, result }] of trace.steps.entries()) {
    const [piece] = piecesOf(action);
    const now = run.steps[index]?.result;
    if (!piece || now === result) continue;
    if (now !== "applied") return { level: "breaks", cause: `${piece.file} would stop applying to it in ${build}` };
    if (action.type !== "reference") woken ??= piece;
  }
  if (woken) return { level: "differs", cause: `${woken.file} would start to apply to it in ${build}` };
  if (run.value === undefined || trace.value === undefined) return undefined;

  const [expected, actual] = [preview(trace.value), preview(run.value)];
  const hasMoved = stringAt(run.value, "apiVersion") !== stringAt(trace.value, "apiVersion");
  if (hasMoved && actual.wasRefused) {
    const lacking = difference(run.value, actual.value);
    return { level: "refused", cause: `${build} would be refused${lacking ? ` over ${spellPath(lacking)}` : ""}` };
  }
  const path = difference(expected.value, actual.value);
  return path && { level: "differs", cause: `${spellPath(path)} would differ in ${build}` };
}
