import { manifestsOf } from "../model.ts";
import { idOf, type Snippet, snippetAt } from "../read/snippets.ts";
import type { FixedTree, TreeNotice } from "./types.ts";

/** The bases that have changed, and that may have overlays elsewhere. */
export function* movedBases({ baseline, attempt }: FixedTree): Iterable<TreeNotice> {
  const warning = (manifest: Snippet, message: string, note: string): TreeNotice => {
    const check = attempt.checkOf(idOf(manifest)) ?? "";
    return { at: snippetAt(manifest, "apiVersion") ?? manifest, check, severity: "warning", message, notes: [note] };
  };
  for (const kustomization of baseline.kustomizations) {
    const { file } = kustomization;
    const manifests = manifestsOf(kustomization);
    const moved = manifests.find((each) => attempt.applied.get(idOf(each))?.some(({ movesTo }) => movesTo));
    const extended = manifests.find((each) => attempt.outcomes.get(idOf(each))?.added.length);
    if (!(moved || extended) || baseline.tree.otherOverlays(file) === "none") continue;
    const risk = `If overlays elsewhere include ${file}, their patches`;
    const remedy = "Run manifix on a folder that holds the base and all its overlays.";
    if (moved) yield warning(moved, `${risk} may stop matching this object, with no error.`, remedy);
    if (extended) yield warning(extended, `${risk} for this object do not reach the objects added beside it.`, remedy);
  }
}
