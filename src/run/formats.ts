// The formats, each loaded only for a run that has use for it.
import type { FileGroup, Format, Workspace } from "../engine/format.ts";
import { KUSTOMIZATION_NAMES } from "../formats/kustomize/model.ts";

interface Row {
  /** The names of the files that it finds YAML in. */
  readonly names?: RegExp;
  /** It groups files when a file of one of these names is beside or above one of them. */
  readonly markers?: readonly string[];
  load(): Promise<Format>;
}

/** An earlier format has the first claim on a file. */
const FORMATS: readonly Row[] = [
  { markers: ["Chart.yaml"], load: async () => (await import("../formats/helm/index.ts")).helm },
  { markers: KUSTOMIZATION_NAMES, load: async () => (await import("../formats/kustomize/index.ts")).kustomize },
  { names: /\.(md|markdown|mdx)$/i, load: async () => (await import("../formats/markdown/index.ts")).markdown },
  { names: /\.(ba|k|z)?sh$/i, load: async () => (await import("../formats/shell/index.ts")).shell },
  { names: /\.(tf|tofu)$/i, load: async () => (await import("../formats/terraform/index.ts")).loadTerraform() },
];

export function isWholeYaml(file: string): boolean {
  return file.endsWith(".yaml") || !FORMATS.some(({ names }) => names?.test(file));
}

/** The format that finds the YAML inside a file of this name. Undefined when the whole file is YAML or JSON. */
export async function formatOf(file: string): Promise<Format | undefined> {
  return FORMATS.find(({ names }) => names?.test(file))?.load();
}

/** The files that have to be fixed together. `hasMarker` tells whether a file of some name is beside or above any. */
export async function groupsIn(workspace: Workspace, hasMarker: (name: string) => boolean): Promise<FileGroup[]> {
  const groups: FileGroup[] = [];
  let unclaimed = workspace.files;
  for (const { markers, load } of FORMATS) {
    if (!markers?.some(hasMarker)) continue;
    for (const group of (await (await load()).groups?.({ ...workspace, files: unclaimed })) ?? []) groups.push(group);
    const claimed = new Set(groups.flatMap(({ files }) => files));
    unclaimed = unclaimed.filter((file) => !claimed.has(file));
  }
  return groups;
}
