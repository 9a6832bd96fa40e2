import { posix } from "node:path";
import { includedBy, type Kustomization, type Tree } from "../model.ts";
import { itemsAt, type Snippet } from "../read/snippets.ts";
import { retirementOf } from "./build-errors.ts";
import type { FixedTree, TreeNotice } from "./types.ts";

/** By file, why the removed version that it holds is refused. */
type Retired = ReadonlyMap<string, string>;

/** The bases and manifests that were not given, and the sources that cannot be read. */
export function* skippedSources({
  baseline: { tree, kustomizations },
  builds,
  settings,
}: FixedTree): Iterable<TreeNotice> {
  const { texts } = tree;
  const retired = new Map<string, string>();
  for (const { kustomization, isLeaf, objects } of builds) {
    for (const object of isLeaf && texts.has(kustomization.file) ? objects : []) {
      const problem = texts.has(object.origin.file) ? undefined : retirementOf(object, settings.cluster);
      if (problem) retired.set(object.origin.file, problem);
    }
  }
  for (const kustomization of kustomizations.filter(({ file }) => texts.has(file))) {
    if (retired.size > 0) yield* retiredManifests(kustomization, retired);
    for (const [base, at] of kustomization.entries) if (!texts.has(base.file)) yield skippedBase(base, at, retired);
    yield* unseenSources(kustomization, tree);
  }
}

function* retiredManifests({ file, root }: Kustomization, retired: Retired): Iterable<TreeNotice> {
  for (const at of itemsAt(root, "resources")) {
    const path = posix.join(posix.dirname(file), String(at.value));
    const problem = retired.get(path);
    if (!problem) continue;
    const message = `${at.value} was not checked, and it holds a removed API version. Add ${path} to the paths that you give manifix.`;
    yield { at, topic: "retired-version", severity: "error", message, notes: [`${problem}.`] };
  }
}

function skippedBase(base: Kustomization, at: Snippet, retired: Retired): TreeNotice {
  const unchecked = "a base outside the given paths";
  const cause = `The base ${at.value} was not checked, because it is outside the given paths`;
  const remedy = `Add ${posix.dirname(base.file)} to the paths that you give manifix.`;
  const culprit = retired.size > 0 ? filesUnder(base).find((each) => retired.has(each)) : undefined;
  if (!culprit) return { at, topic: "unchecked-base", severity: "note", message: `${cause}. ${remedy}`, unchecked };
  const message = `${cause}, and it builds a removed API version. ${remedy}`;
  const notes = [`${culprit}: ${retired.get(culprit)}.`];
  return { at, topic: "retired-version", severity: "error", message, notes, unchecked };
}

function* unseenSources({ file, unseen }: Kustomization, { read }: Tree): Iterable<TreeNotice> {
  for (const { entry: at, isRemote } of unseen) {
    const note = { at, topic: "unchecked-base", severity: "note" } as const;
    if (isRemote) yield { ...note, message: "", unchecked: "a remote or generated source" };
    // A file that exists has a finding of its own.
    else if (read(posix.join(posix.dirname(file), String(at.value))) === undefined) {
      const message = `${at.value} was not checked, because it is not a file or a kustomization that can be read. Kustomize needs it for the build.`;
      yield { ...note, message, unchecked: "a missing source" };
    }
  }
}

function filesUnder(base: Kustomization): string[] {
  const reached = new Set([base]);
  for (const each of reached) for (const included of includedBy(each)) reached.add(included);
  return [...reached].flatMap(({ files }) => files);
}
