// Finds the Kustomize trees among the files to fix.
import { posix } from "node:path";
import type { FileGroup, Format, Workspace } from "../../engine/format.ts";
import { migrateTree } from "./migrate.ts";
import { KUSTOMIZATION_NAMES, type Kustomization } from "./model.ts";
import { readKustomizations } from "./read.ts";

export const kustomize: Format = { groups: findTrees };

function findTrees(workspace: Workspace): FileGroup[] {
  const given = new Set(workspace.files);
  const mayHaveOthers = partialTreeTest(given, workspace);
  const folders = new Set(workspace.files.map((file) => posix.dirname(file)));
  for (const folder of folders) if (!/(?:^|\/)\.\.?$/.test(folder)) folders.add(posix.dirname(folder));

  return connected(readKustomizations(folders, workspace.read)).flatMap((kustomizations): FileGroup[] => {
    const files = [...new Set(kustomizations.flatMap((each) => each.files))].filter((file) => given.has(file));
    // Read again when its turn comes, so that only one tree is in memory at a time.
    const own = kustomizations.map(({ file }) => posix.dirname(file));
    const fix: FileGroup["fix"] = (settings) => {
      const texts = new Map<string, string>();
      for (const file of files) {
        const text = workspace.read(file);
        if (text !== undefined) texts.set(file, text);
      }
      const read = (file: string) => texts.get(file) ?? workspace.read(file);
      return migrateTree({ kustomizations: readKustomizations(own, read), texts, mayHaveOthers }, settings);
    };
    return files.length > 0 ? [{ files, fix }] : [];
  });
}

/** The sets of kustomizations that include one another or share a file. */
function connected(kustomizations: readonly Kustomization[]): Kustomization[][] {
  const links = (each: Kustomization) => [...each.files, ...each.inputs.map(({ file }) => file)];
  const users = new Map<string, Kustomization[]>();
  for (const each of kustomizations)
    for (const file of new Set(links(each))) users.set(file, [...(users.get(file) ?? []), each]);
  const left = new Set(kustomizations);
  const sets: Kustomization[][] = [];
  for (const first of left) {
    const set = new Set([first]);
    for (const member of set) {
      left.delete(member);
      for (const file of links(member)) for (const user of users.get(file) ?? []) set.add(user);
    }
    sets.push([...set]);
  }
  return sets;
}

/** Overlays mostly live beside their base. The run has seen them if it covers the folder around it, or a whole repository. */
function partialTreeTest(given: ReadonlySet<string>, workspace: Workspace): (kustomization: Kustomization) => boolean {
  // Many bases have the same folder around them.
  const holdsOthers = new Map<string, boolean>();
  const isOther = (path: string) => KUSTOMIZATION_NAMES.includes(posix.basename(path)) && !given.has(path);
  return ({ file }) => {
    const folder = posix.dirname(file);
    const isInside = (path: string) => (folder === "." ? !path.startsWith("../") : path.startsWith(`${folder}/`));
    const isRepository = workspace.read(posix.join(folder, ".git/HEAD")) !== undefined;
    if (!isRepository && workspace.files.every(isInside)) return true;
    const around = isRepository ? folder : posix.join(folder, "..");
    const answer = holdsOthers.get(around) ?? workspace.list(around).some(isOther);
    holdsOthers.set(around, answer);
    return answer;
  };
}
