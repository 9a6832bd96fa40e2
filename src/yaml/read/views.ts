// Reads a template once for each way through its branches.
import { bodyOf, conditionIn } from "../../template/actions.ts";
import { type Scope, Structure, type View } from "../../template/structure.ts";
import { Document } from "../document.ts";
import { ReadError } from "../errors.ts";
import { MAX_VIEWS } from "./limits.ts";

const MAX_SKIPPED = 4;

export interface Views {
  readonly documents: readonly Document[];
  /** The conditions whose branches are not YAML beside the rest, and were left out. Charts ship such branches unnoticed. */
  readonly skipped: readonly string[];
}

/** As many readings of a masked document as it takes to show each of its branches. Throws a ReadError. */
export function readViews(text: string, decide?: View["decide"]): Views {
  let skipped: string[] = [];
  let outcome = attempt(text, decide, skipped);
  const first = outcome;
  while ("error" in outcome && skipped.length < MAX_SKIPPED) {
    const { error, view } = outcome;
    const trials = suspects(text, view, error.offset).map((condition) => {
      return { condition, outcome: attempt(text, decide, [...skipped, condition]) };
    });
    const best =
      trials.find(({ outcome }) => "documents" in outcome) ??
      trials.find(({ outcome }) => "error" in outcome && outcome.error.offset !== error.offset);
    if (!best) break;
    skipped = [...skipped, best.condition];
    outcome = best.outcome;
  }
  if ("documents" in outcome) return { documents: outcome.documents, skipped };
  throw ("error" in first ? first : outcome).error;
}

type Outcome = { readonly documents: Document[] } | { readonly error: ReadError; readonly view: View };

function attempt(text: string, known: View["decide"], skipped: readonly string[]): Outcome {
  const decide =
    skipped.length === 0 ? known : (condition: string) => !skipped.includes(condition) && known?.(condition);
  const documents: Document[] = [];
  for (let count = 1; documents.length < count; ) {
    const view = { branch: documents.length, decide };
    try {
      documents.push(new Document(text, view));
    } catch (error) {
      if (error instanceof ReadError) return { error, view };
      throw error;
    }
    count = Math.max(count, (documents.at(-1) as Document).structure.views);
    if (count > MAX_VIEWS) throw new ReadError(0, `its branches nest past the limit of ${MAX_VIEWS} cases: split it`);
  }
  return { documents };
}

/** The conditions around a fault and next to it, smallest branch first. None of them holds the whole object. */
function suspects(text: string, view: View, offset: number): string[] {
  const structure = new Structure(text, view);
  const around = (scope: Scope | undefined): Scope[] => (scope ? [scope, ...around(scope.parent)] : []);
  const nearest = [...structure.between(0, offset).slice(-4), ...structure.between(offset, text.length).slice(0, 1)];
  const chains = new Set(nearest.flatMap(({ scope }) => around(scope)).flatMap(({ chain }) => chain ?? []));
  const branches = [...chains].flatMap(({ branches: [opener], end }) => {
    const condition = opener && conditionIn(bodyOf(opener.action));
    const body = text.slice(opener?.start, end?.start);
    return condition === undefined || /^(?:kind|spec):/m.test(body) ? [] : { condition, size: body.length };
  });
  return [...new Set(branches.sort((a, b) => a.size - b.size).map(({ condition }) => condition))];
}
