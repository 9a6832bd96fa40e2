// Reads a template once for each way through its branches.
import { bodyOf, conditionIn } from "../../template/actions.ts";
import { type Scope, Structure, type Variant } from "../../template/structure.ts";
import { Document } from "../document.ts";
import { ReadError } from "../errors.ts";
import { MAX_VARIANTS } from "./limits.ts";

const MAX_SKIPPED = 4;

export interface Variants {
  readonly documents: readonly Document[];
  /** The conditions whose branches are not YAML beside the rest, and were left out. Charts ship such branches unnoticed. */
  readonly skipped: readonly string[];
}

/** As many readings of a masked document as it takes to show each of its branches. Throws a ReadError. */
export function readVariants(text: string, decide?: Variant["decide"]): Variants {
  let skipped: string[] = [];
  let outcome = attempt(text, decide, skipped);
  const first = outcome;
  while ("error" in outcome && skipped.length < MAX_SKIPPED) {
    const { error, variant } = outcome;
    const trials = suspects(text, variant, error.offset).map((condition) => {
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

type Outcome = { readonly documents: Document[] } | { readonly error: ReadError; readonly variant: Variant };

function attempt(text: string, known: Variant["decide"], skipped: readonly string[]): Outcome {
  const decide =
    skipped.length === 0 ? known : (condition: string) => !skipped.includes(condition) && known?.(condition);
  const documents: Document[] = [];
  for (let count = 1; documents.length < count; ) {
    const variant = { branch: documents.length, decide };
    try {
      documents.push(new Document(text, variant));
    } catch (error) {
      if (error instanceof ReadError) return { error, variant };
      throw error;
    }
    count = Math.max(count, (documents.at(-1) as Document).structure.variants);
    if (count > MAX_VARIANTS)
      throw new ReadError(0, `The branches of this template nest past the limit of ${MAX_VARIANTS} cases. Split it.`);
  }
  return { documents };
}

/** The conditions around a fault and next to it, smallest branch first. None of them holds the whole object. */
function suspects(text: string, variant: Variant, offset: number): string[] {
  const structure = new Structure(text, variant);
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
