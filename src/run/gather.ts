// Facts that cross files are gathered before any fix, so that no result depends on which files were written first.
import { posix } from "node:path";
import { kindsIn, objectsByKind } from "../engine/gathered.ts";
import type { Settings } from "../engine/types.ts";
import { KUSTOMIZATION_NAMES } from "../formats/kustomize/model.ts";
import { isWholeYaml } from "./formats.ts";

/**
 * The run's objects of the kinds that its transforms ask for. `all` holds every choice of settings that the run uses.
 * Only the texts that name such a kind are kept, and each is parsed when a transform first asks.
 */
export function gather(
  files: readonly string[],
  read: (file: string) => string | undefined,
  all: readonly [Settings, ...Settings[]],
): NonNullable<Settings["objects"]> {
  const wishes = all.flatMap(({ transforms }) => transforms.flatMap(({ gathers }) => (gathers ? [gathers] : [])));
  const filesByKind = new Map<string, string[]>();
  for (const file of wishes.length > 0 ? files.filter(isWholeYaml) : []) {
    const kinds = kindsIn(read(file) ?? "");
    // An old kustomization does not state its kind.
    if (KUSTOMIZATION_NAMES.includes(posix.basename(file))) kinds.add("Kustomization");
    for (const kind of kinds) {
      if (!filesByKind.has(kind)) filesByKind.set(kind, []);
      filesByKind.get(kind)?.push(file);
    }
  }
  const kinds = wishes.flatMap((wish) => (typeof wish === "function" ? wish((kind) => filesByKind.has(kind)) : wish));
  const wanted = new Set(kinds.flatMap((kind) => filesByKind.get(kind) ?? []));
  const sources = files.filter((file) => wanted.has(file)).map((file) => ({ file, text: read(file) ?? "" }));
  return objectsByKind(sources, all[0]);
}
