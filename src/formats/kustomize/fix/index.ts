// Fixes a Kustomize tree. An object and all that aims at it change together, or the fix is held back and says why.
import type { Result, Settings } from "../../../engine/types.ts";
import { type Build, buildTree } from "../build/index.ts";
import { withTreeFindings } from "../findings/index.ts";
import type { Tree } from "../model.ts";
import { Attempt, changedTexts, type Restrict } from "./attempt.ts";
import { Baseline } from "./baseline.ts";
import { type Fault, faultOf, type Pair, pairsOf } from "./compare.ts";
import { Counterparts } from "./counterparts.ts";
import { Holds } from "./holds.ts";
import { createPreviewer } from "./preview.ts";

export function fixTree(tree: Tree, settings: Settings): Result[] {
  // What moves where is decided without the variables, so that no value of theirs is copied into a patch.
  const plain = { ...settings, variables: undefined };
  const baseline = new Baseline(tree, createPreviewer(plain, tree.texts));
  const holds = new Holds(baseline);
  const counterparts = new Counterparts(baseline);
  const restrict: Restrict = (id, check) => holds.restriction(id, check, settings.unsafe === true);
  const follow = (attempt: Attempt) => [...attempt.adjustmentsForFixes(), ...counterparts.neededBy(attempt)];
  let inFull: Build[] | undefined;

  function compare({ results, outcomes }: Attempt): { builds: readonly Build[]; pairs: Pair[] } {
    const texts = changedTexts(results.values());
    if (texts.size === 0) return { builds: baseline.builds, pairs: [] };
    const hasAdded = [...outcomes.values()].some(({ added }) => added.length > 0);
    if (hasAdded) inFull ??= buildTree(baseline.kustomizations, true);
    const builds = buildTree(baseline.reread(texts), hasAdded);
    return { builds, pairs: pairsOf((hasAdded && inFull) || baseline.builds, builds, outcomes) };
  }

  // Each round tries the fixes, builds, and holds back more of those that cause a fault, until none is left.
  for (;;) {
    const attempt = new Attempt(baseline, restrict, plain, follow);
    const { builds, pairs } = compare(attempt);
    const additions = counterparts.revise(pairs, attempt);
    if (additions.hasChanged) continue;
    const faults = [...additions.faults, ...pairs.flatMap((pair) => faultOf(pair, baseline.preview) ?? [])];
    const counts = ({ level }: Fault) => holds.withholdsUnsafe || level === "refused" || level === "breaks";
    if (holds.revise(faults.filter(counts), attempt)) continue;
    // The safe fixes are settled. Now the unsafe ones come in, which may alter a build but not break it.
    if (settings.unsafe && holds.withholdsUnsafe && holds.hasUnsafe) {
      holds.withholdsUnsafe = false;
      continue;
    }
    const { results } = settings.variables
      ? new Attempt(baseline, restrict, settings, () => attempt.adjustments)
      : attempt;
    return withTreeFindings(results, { baseline, attempt, builds, pairs, settings });
  }
}
