// A patch that no kustomization lists, such as one that is commented out. Taken for a whole object, it would be told of
// every field that it lacks, and a migration would give it a selector and defaults.
import { posix } from "node:path";
import { fixText } from "../../engine/fix.ts";
import type { FileGroup, Workspace } from "../../engine/format.ts";
import type { Value } from "../../plugin/index.ts";
import { get, listAt } from "../../yaml/values.ts";
import { nameOf } from "./build/objects.ts";
import { KUSTOMIZATION_NAMES, type Kustomization, manifestsOf, YAML_OR_JSON } from "./model.ts";
import { documentsIn, objectsIn } from "./read/snippets.ts";

/** One group for each of `files` that holds only such patches. */
export function sparePatches(
  files: readonly string[],
  kustomizations: readonly Kustomization[],
  { read }: Workspace,
): FileGroup[] {
  const identityOf = (object: Value) => `${nameOf(object).kind}/${nameOf(object).name}`;
  const listed = new Set(kustomizations.flatMap(manifestsOf).map(({ value }) => identityOf(value)));
  const mentions = new Map<string, Set<string> | undefined>();
  const mentionsIn = (folder: string) => {
    if (!mentions.has(folder)) {
      const text = KUSTOMIZATION_NAMES.map((name) => read(posix.join(folder, name))).find(Boolean);
      mentions.set(folder, text === undefined ? undefined : pathsUnderPatches(text));
    }
    return mentions.get(folder);
  };

  function isPatch(file: string): boolean {
    const own = posix.dirname(file);
    const folder = [own, posix.join(own, "..")].find(mentionsIn);
    if (folder === undefined || !YAML_OR_JSON.test(file)) return false;
    const path = file
      .split("/")
      .slice(folder === own ? -1 : -2)
      .join("/");
    if (mentionsIn(folder)?.has(path) || path.startsWith("patches/")) return true;
    const isNamedSo = /patch/i.test(path);
    if (folder !== own && !isNamedSo) return false;
    const objects = documentsIn(read(file) ?? "", file)?.flatMap(objectsIn) ?? [];
    // Any one of these signs also fits some whole objects.
    const signsOf = (object: Value) => [isNamedSo, listed.has(identityOf(object)), isPartOfWorkload(object)];
    return objects.length > 0 && objects.every(({ value }) => signsOf(value).filter(Boolean).length >= 2);
  }

  return files.filter(isPatch).map((file) => ({
    files: [file],
    fix(settings) {
      const text = read(file);
      return text === undefined ? [] : [fixText({ file, text, facts: () => ({ partial: true }) }, settings)];
    },
  }));
}

/** The files that are listed under a key for patches, in comments too. */
function pathsUnderPatches(kustomization: string): Set<string> {
  const paths = new Set<string>();
  let key = "";
  for (const line of kustomization.split("\n")) {
    key = /^(?:# ?)?([a-z]\w+):\s*(?:\[\]\s*)?$/.exec(line)?.[1]?.replace(/^(?:target|options)$/, key) ?? key;
    const path = /^[\s#]*(?:- |(?:- +)?path:) *["']?([\w./-]+)["']?\s*(?:#.*)?$/.exec(line)?.[1];
    if (path && key.startsWith("patches")) paths.add(posix.normalize(path));
  }
  return paths;
}

function isPartOfWorkload(object: Value): boolean {
  if (!/^(?:Deployment|DaemonSet|StatefulSet)$/.test(nameOf(object).kind)) return false;
  const template = get(object, "spec", "template");
  const containers = listAt(template, "spec", "containers");
  const isWhole = get(template, "metadata", "labels") && containers.length > 0;
  return !isWhole || containers.some((container) => !get(container, "image"));
}
