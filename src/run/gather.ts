// Facts that cross files are gathered before any fix, so that no result depends on which files were written first.

import { kindsIn } from "../engine/gathered.ts";
import type { Settings, Source } from "../engine/types.ts";
import { KUSTOMIZATION_NAMES } from "../formats/kustomize/model.ts";
import type { Transform } from "../plugin/index.ts";
import { isWholeYaml } from "./formats.ts";

/**
 * The texts that may hold objects of the kinds that the run's transforms ask for. `all` holds every choice of settings
 * that the run uses.
 */
export function gather(
  files: readonly string[],
  read: (file: string) => string | undefined,
  all: readonly Settings[],
): Source[] {
  const filesByKind = new Map<string, string[]>();
  for (const file of files) {
    // Every file is read, since the caller may measure it.
    const text = read(file);
    if (text === undefined || !isWholeYaml(file)) continue;
    const kinds = kindsIn(withType(file, text));
    for (const kind of kinds) {
      const others = filesByKind.get(kind);
      if (others) others.push(file);
      // A slice of a text would keep all of it in memory.
      else filesByKind.set(structuredClone(kind), [file]);
    }
  }
  const kinds = all
    .flatMap(({ transforms }) => transforms)
    .flatMap((transform) => kindsGatheredBy(transform, (kind) => filesByKind.has(kind)));
  const wanted = new Set([...new Set(kinds)].flatMap((kind) => filesByKind.get(kind) ?? []));
  return files.filter((file) => wanted.has(file)).map((file) => ({ file, text: withType(file, read(file) ?? "") }));
}

/** `has` tells whether the run holds objects of a kind. */
export function kindsGatheredBy({ gathers = [] }: Transform, has: (kind: string) => boolean): readonly string[] {
  return typeof gathers === "function" ? gathers(has) : gathers;
}

/** A kustomization need not state its type, and is then no object. */
function withType(file: string, text: string): string {
  if (!KUSTOMIZATION_NAMES.includes(file.slice(file.lastIndexOf("/") + 1))) return text;
  const lines = ["apiVersion: kustomize.config.k8s.io/v1beta1", "kind: Kustomization"];
  const missing = lines.filter((line) => !new RegExp(`^\uFEFF?${line.split(" ")[0]}`, "m").test(text));
  return [text, ...missing].join("\n");
}
