import { posix } from "node:path";
import { includedBy, type Kustomization } from "../model.ts";
import { itemsAt } from "../read/snippets.ts";
import { retirementOf } from "./build-errors.ts";
import type { FixedTree, TreeNotice } from "./types.ts";

/** The bases and manifests that were not given, and the sources that cannot be read. */
export function* skippedSources({ baseline, builds, settings }: FixedTree): Iterable<TreeNotice> {
  const { texts, read } = baseline.tree;
  const retired = new Map<string, string>();
  for (const { kustomization, isLeaf, objects } of builds) {
    for (const object of isLeaf && texts.has(kustomization.file) ? objects : []) {
      const problem = texts.has(object.origin.file) ? undefined : retirementOf(object, settings.cluster);
      if (problem) retired.set(object.origin.file, problem);
    }
  }
  for (const { file, root, entries, unseen } of baseline.kustomizations.filter((each) => texts.has(each.file))) {
    for (const at of retired.size > 0 ? itemsAt(root, "resources") : []) {
      const path = posix.join(posix.dirname(file), String(at.value));
      const problem = retired.get(path);
      if (!problem) continue;
      const message = `${at.value} was not checked, and it holds a removed API version. Add ${path} to the paths that you give manifix.`;
      yield { at, topic: "retired-version", severity: "error", message, notes: [`${problem}.`] };
    }
    for (const [base, at] of entries) {
      if (texts.has(base.file)) continue;
      const remedy = `Add ${posix.dirname(base.file)} to the paths that you give manifix.`;
      const [unchecked, subject] = [
        "a base outside the given paths",
        `${at.value} was not checked, because it is outside the given paths`,
      ];
      const culprit = retired.size > 0 ? filesUnder(base).find((each) => retired.has(each)) : undefined;
      if (!culprit)
        yield { at, topic: "unchecked-base", severity: "note", message: `The base ${subject}. ${remedy}`, unchecked };
      else {
        const message = `The base ${subject}, and it builds a removed API version. ${remedy}`;
        yield {
          at,
          topic: "retired-version",
          severity: "error",
          message,
          notes: [`${culprit}: ${retired.get(culprit)}.`],
          unchecked,
        };
      }
    }
    for (const { entry: at, isRemote } of unseen) {
      // A file that was given has a finding of its own.
      if (!isRemote && read(posix.join(posix.dirname(file), String(at.value))) !== undefined) continue;
      const message = isRemote
        ? ""
        : `${at.value} was not checked, because it is not a file or a kustomization that can be read. Kustomize needs it for the build.`;
      yield {
        at,
        topic: "unchecked-base",
        severity: "note",
        message,
        unchecked: isRemote ? "a remote or generated source" : "a missing source",
      };
    }
  }
}

function filesUnder(base: Kustomization): string[] {
  const reached = new Set([base]);
  for (const each of reached) for (const included of includedBy(each)) reached.add(included);
  return [...reached].flatMap(({ files }) => files);
}
