// The limits that hold whatever the fix, because comparing builds cannot prove it safe.
import type { Restriction } from "../../../engine/types.ts";
import type { Value } from "../../../plugin/index.ts";
import { equal, get, put } from "../../../yaml/values.ts";
import { buildTree } from "../build/index.ts";
import { type BuiltObject, isLive, isNamedBy, type LiveObject, stepsOf } from "../build/objects.ts";
import { selects } from "../build/selectors.ts";
import { includedBy, type Kustomization, manifestsOf } from "../model.ts";
import { idOf, type Snippet } from "../read/snippets.ts";
import type { Baseline } from "./baseline.ts";

type Restricted = [Snippet, Restriction];

/** By the id of a manifest or a patch. The first that names one counts. */
export function restrictionsIn(baseline: Baseline): Map<string, Restriction> {
  const restrictions = new Map<string, Restriction>();
  for (const find of [strayPatches, unmodelled, underUnreadable, patchedByDeployers])
    for (const [snippet, restriction] of find(baseline))
      if (!restrictions.has(idOf(snippet))) restrictions.set(idOf(snippet), restriction);
  return restrictions;
}

/** A patch whose object is not here cannot be changed together with it. */
function* strayPatches({ steps, builds, kustomizations }: Baseline): Iterable<Restricted> {
  const reached = new Set(
    [...steps.keys()].flatMap(({ action }) => (action?.type === "merge" ? [idOf(action.patch)] : [])),
  );
  const unseenBy = new Map(builds.map(({ kustomization, unseen }) => [kustomization, unseen]));
  for (const kustomization of kustomizations) {
    for (const action of kustomization.actions) {
      if (action.type !== "merge" || reached.has(idOf(action.patch))) continue;
      const unseen = unseenBy.get(kustomization);
      const where = unseen ? `may come from ${unseen.description}` : "is in none of these files";
      const reason = `the object of this patch ${where}. Change the patch when that object changes`;
      yield [action.patch, { to: "none", reason }];
    }
  }
}

function* unmodelled({ builds }: Baseline): Iterable<Restricted> {
  for (const { isLeaf, objects } of builds) {
    for (const object of isLeaf ? objects : []) {
      if (!object.unmodelled) continue;
      const reason = `the build depends on ${object.unmodelled}, which manifix cannot follow. Compare the output of kustomize build before and after`;
      yield* withPatches(object, reason);
    }
  }
}

export function* underUnreadable({ kustomizations, tree }: Baseline): Iterable<Restricted> {
  const overlays = new Map<Kustomization, string>();
  for (const kustomization of kustomizations) {
    const overlay = tree.unreadableOverlay(kustomization.file);
    if (overlay) overlays.set(kustomization, overlay);
  }
  for (const [kustomization, overlay] of overlays) {
    for (const base of includedBy(kustomization)) overlays.set(base, overlay);
    const reason = `${overlay} may patch this object, and cannot be read. Repair that file first`;
    for (const manifest of manifestsOf(kustomization)) yield [manifest, { to: "unsafe", reason }];
  }
}

/** A patch in Flux or Argo CD is not changed, so it is sure to fit only an object that keeps its fields. */
function* patchedByDeployers({ kustomizations, tree, preview }: Baseline): Iterable<Restricted> {
  if (!kustomizations.some(({ file }) => tree.deployers(file).length > 0)) return;
  const isUpset = (object: LiveObject, target: Value) => {
    // The deployer may set a namespace of its own.
    if (!isNamedBy(put(target, ["namespace"], undefined), object)) return false;
    const [before, after] = [object.value, preview(object.value).value ?? null];
    const keepsFields = equal(put(after, ["apiVersion"], get(before, "apiVersion")), before);
    return selects(target, before) ? !(selects(target, after) && keepsFields) : selects(target, after);
  };
  for (const { kustomization, objects } of buildTree(kustomizations, true)) {
    for (const { file, targets } of tree.deployers(kustomization.file)) {
      const reason = `${file} patches this object as it is deployed, which manifix cannot follow. Change that patch to match`;
      for (const object of objects.filter(isLive))
        if (targets.some((target) => isUpset(object, target))) yield* withPatches(object, reason);
    }
  }
}

function withPatches(object: BuiltObject, reason: string): Restricted[] {
  const patches = stepsOf(object).flatMap(({ action }) => (action?.type === "merge" ? [action.patch] : []));
  return [object.origin, ...patches].map((snippet) => [snippet, { to: "unsafe", reason }]);
}
