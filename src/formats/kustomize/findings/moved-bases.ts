import { idOf, type Snippet, snippetAt } from "../read/snippets.ts";

import type { FixedTree, TreeNotice } from "./types.ts";

/** The bases that now depend on their overlays, and those that may have overlays elsewhere. */
export function* movedBases({ baseline, attempt, faults }: FixedTree): Iterable<TreeNotice> {
  const warning = (manifest: Snippet, message: string, note: string): TreeNotice => {
    const check = attempt.checkOf(idOf(manifest)) ?? "";
    return { at: snippetAt(manifest, "apiVersion") ?? manifest, check, severity: "warning", message, notes: [note] };
  };
  const warned = new Set<Snippet>();
  for (const { pair, cause, suitsOverlays } of faults) {
    const { origin } = pair.before;
    if (!suitsOverlays || warned.has(origin)) continue;
    warned.add(origin);
    const message =
      "This object is fixed to suit its overlays, which supply some of its fields. Deploy it only through them.";
    yield warning(origin, message, `Without them, ${cause}.`);
  }
  for (const { file, resources } of baseline.kustomizations) {
    const moved = resources.find(
      (each): each is Snippet => !("root" in each) && !!attempt.applied.get(idOf(each))?.some(({ movesTo }) => movesTo),
    );
    const extended = resources.find(
      (each): each is Snippet => !("root" in each) && !!attempt.outcomes.get(idOf(each))?.added.length,
    );
    if (!(moved || extended) || baseline.tree.otherOverlays(file) === "none") continue;
    const risk = `If overlays elsewhere include ${file}, their patches`;
    const remedy = "Run manifix on a folder that holds the base and all its overlays.";
    if (moved) yield warning(moved, `${risk} may stop matching this object, with no error.`, remedy);
    if (extended) yield warning(extended, `${risk} for this object do not reach the objects added beside it.`, remedy);
  }
}
