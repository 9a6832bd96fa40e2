// Flux and Argo CD can patch the build of a kustomization from an object of their own, which is an overlay in all but name.

import { posix } from "node:path";
import type { Workspace } from "../../../engine/format.ts";
import type { Value } from "../../../plugin/index.ts";
import { remembered } from "../../../text/remembered.ts";
import { get, listAt, stringAt } from "../../../yaml/values.ts";
import { typeOf } from "../build/selectors.ts";
import type { Deployer } from "../model.ts";
import { documentsIn, objectsIn } from "./snippets.ts";

/** By the folder that they deploy, which is one of `folders`. */
export function readDeployers({ files, read }: Workspace, folders: readonly string[]): Map<string, Deployer[]> {
  const deployers = new Map<string, Deployer[]>();
  for (const file of files) {
    const text = read(file) ?? "";
    if (!text.includes("patches") || !/kustomize\.toolkit\.fluxcd\.io|argoproj\.io/.test(text)) continue;
    const sources = documentsIn(text, file)
      ?.flatMap(objectsIn)
      .flatMap(({ value }) => sourcesOf(value));
    for (const { path, settings } of sources ?? []) {
      const targets = targetsOf(settings);
      for (const folder of targets.length > 0 ? folders.filter((each) => mayBeOneFolder(each, path)) : [])
        remembered(deployers, folder, () => []).push({ file, targets });
    }
  }
  return deployers;
}

function sourcesOf(object: Value): { path: string; settings: Value | undefined }[] {
  const { group, kind } = typeOf(object);
  const spec = kind === "ApplicationSet" ? get(object, "spec", "template", "spec") : get(object, "spec");
  const pathOf = (source: Value | undefined) => posix.join(".", stringAt(source, "path") ?? "", ".");
  if (group === "kustomize.toolkit.fluxcd.io") return [{ path: pathOf(spec), settings: spec }];
  const sources = group === "argoproj.io" ? [get(spec, "source"), ...listAt(spec, "sources")] : [];
  return sources.map((source) => ({ path: pathOf(source), settings: get(source, "kustomize") }));
}

/** A patch with no target names its own object. */
function targetsOf(settings: Value | undefined): Value[] {
  const targetFor = (patch: Value | undefined): Value => ({
    apiVersion: stringAt(patch, "apiVersion") ?? "",
    kind: stringAt(patch, "kind") ?? "",
    name: stringAt(patch, "metadata", "name") ?? "",
  });
  const entries = [...listAt(settings, "patches"), ...listAt(settings, "patchesJson6902")];
  const inline = (entry: Value) => documentsIn(stringAt(entry, "patch") ?? "", "") ?? [];
  return [
    ...entries.flatMap((entry) => get(entry, "target") ?? inline(entry).map(({ value }) => targetFor(value))),
    ...listAt(settings, "patchesStrategicMerge").map(targetFor),
  ];
}

/** The path starts at the root of a repository, and the run may start above or below that. */
function mayBeOneFolder(folder: string, path: string): boolean {
  return folder === path || folder.endsWith(`/${path}`) || path.endsWith(`/${folder}`);
}
