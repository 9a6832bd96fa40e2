// A patch or a manifest that no kustomization lists, such as one that is commented out. Taken for a finished object, it
// would be told of every field that a build would supply, and a migration would give a patch a selector and defaults.
import { posix } from "node:path";
import { fixText } from "../../engine/fix.ts";
import type { FileGroup, Workspace } from "../../engine/format.ts";
import type { ObjectFacts } from "../../engine/types.ts";
import type { Value } from "../../plugin/index.ts";
import { get, listAt } from "../../yaml/values.ts";
import { nameOf } from "./build/objects.ts";
import { KUSTOMIZATION_NAMES, type Kustomization, manifestsOf, YAML_OR_JSON } from "./model.ts";
import { documentsIn, objectsIn } from "./read/snippets.ts";

/** One group for each of `files` that is such a patch or manifest. */
export function unlistedFiles(
  files: readonly string[],
  kustomizations: readonly Kustomization[],
  { read }: Workspace,
): FileGroup[] {
  const identityOf = (object: Value) => `${nameOf(object).kind}/${nameOf(object).name}`;
  const listed = new Set(kustomizations.flatMap(manifestsOf).map(({ value }) => identityOf(value)));
  const mentions = new Map<string, Map<string, string> | undefined>();
  /** Undefined if the folder has no kustomization. */
  const mentionsIn = (folder: string) => {
    if (!mentions.has(folder)) {
      const text = KUSTOMIZATION_NAMES.map((name) => read(posix.join(folder, name))).find(Boolean);
      mentions.set(folder, text === undefined ? undefined : keysByPath(text));
    }
    return mentions.get(folder);
  };

  /** Any one of these signs also fits some whole objects. */
  function hasSignsOfPatch(file: string, isNamedSo: boolean): boolean {
    const objects = documentsIn(read(file) ?? "", file)?.flatMap(objectsIn) ?? [];
    const signsOf = (object: Value) => [isNamedSo, listed.has(identityOf(object)), isPartOfWorkload(object)];
    return objects.length > 0 && objects.every(({ value }) => signsOf(value).filter(Boolean).length >= 2);
  }

  function factsOf(file: string): ObjectFacts | undefined {
    const own = posix.dirname(file);
    const folder = [own, posix.join(own, "..")].find(mentionsIn);
    if (folder === undefined || !YAML_OR_JSON.test(file)) return undefined;
    const path = posix.join(folder === own ? "" : posix.basename(own), posix.basename(file));
    const key = mentionsIn(folder)?.get(path);
    if (key === "resources") return { incomplete: true };
    const isNamedSo = /patch/i.test(path);
    const isPatch =
      key?.startsWith("patches") ||
      path.startsWith("patches/") ||
      ((folder === own || isNamedSo) && hasSignsOfPatch(file, isNamedSo));
    return isPatch ? { partial: true } : undefined;
  }

  return files.flatMap((file) => {
    const facts = factsOf(file);
    const fix: FileGroup["fix"] = (settings) => {
      const text = read(file);
      return text === undefined ? [] : [fixText({ file, text, facts: () => facts }, settings)];
    };
    return facts ? [{ files: [file], fix }] : [];
  });
}

/** The key that each path is listed under, in comments too. */
function keysByPath(kustomization: string): Map<string, string> {
  const keys = new Map<string, string>();
  let key = "";
  for (const line of kustomization.split("\n")) {
    const opened = /^(?:# ?)?([a-z]\w+):\s*(?:\[\]\s*)?$/.exec(line)?.[1];
    if (opened && opened !== "target" && opened !== "options") key = opened;
    const path = /^[\s#]*(?:- |(?:- +)?path:) *["']?([\w./-]+)["']?\s*(?:#.*)?$/.exec(line)?.[1];
    if (path) keys.set(posix.normalize(path), key);
  }
  return keys;
}

function isPartOfWorkload(object: Value): boolean {
  if (!/^(?:Deployment|DaemonSet|StatefulSet)$/.test(nameOf(object).kind)) return false;
  const template = get(object, "spec", "template");
  const containers = listAt(template, "spec", "containers");
  const isWhole = get(template, "metadata", "labels") && containers.length > 0;
  return !isWhole || containers.some((container) => !get(container, "image"));
}
