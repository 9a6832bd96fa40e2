// Finds the Kustomize trees among the files to fix.

import { posix } from "node:path";
import type { FileGroup, Format, Workspace } from "../../engine/format.ts";
import { remembered } from "../../text/remembered.ts";
import { fixTree } from "./fix/index.ts";
import { includedBy, KUSTOMIZATION_NAMES, type Kustomization, type OtherOverlays } from "./model.ts";
import { readDeployers } from "./read/deployers.ts";
import { readKustomizations } from "./read/tree.ts";
import { unlistedFiles } from "./unlisted.ts";
import { unreadableKustomizations } from "./unreadable.ts";

const BASE_NAMES = ["base", "_base", "bases", "common"];

export const kustomize: Format = { groups: findTrees };

function findTrees(workspace: Workspace): FileGroup[] {
  const given = new Set(workspace.files);
  const otherOverlays = otherOverlaysIn(workspace, given);
  const folders = new Set(workspace.files.map((file) => posix.dirname(file)));
  for (const folder of folders) if (!/(?:^|\/)\.\.?$/.test(folder)) folders.add(posix.dirname(folder));

  // A base that is reached through a symbolic link is the one that was given, and not a copy of it.
  const isGiven = (folder: string) => KUSTOMIZATION_NAMES.some((name) => given.has(posix.join(folder, name)));
  const resolve = (folder: string) =>
    isGiven(folder) || !isGiven(workspace.realPath(folder)) ? folder : workspace.realPath(folder);
  const all = readKustomizations(folders, workspace.read, { resolve });
  const unreadable = unreadableKustomizations(workspace, new Set(all.map(({ file }) => file)));
  const unreadableOverlay = (file: string) =>
    unreadable.find(({ mentions }) => mentions.has(posix.dirname(file)))?.files[0];

  const deployed = readDeployers(
    workspace,
    all.map(({ file }) => posix.dirname(file)),
  );
  const deployers = (file: string) => deployed.get(posix.dirname(file)) ?? [];
  // A deployer's file joins the tree, so that a change to it is a change to the tree for the cache.
  const filesOf = (each: Kustomization) => [...each.files, ...deployers(each.file).map(({ file }) => file)];

  const trees = connected(all, filesOf).flatMap((kustomizations): FileGroup[] => {
    const files = [...new Set(kustomizations.flatMap(filesOf))].filter((file) => given.has(file));
    // Read again when its turn comes, so that only one tree is in memory at a time.
    const own = kustomizations.map(({ file }) => posix.dirname(file));
    const fix: FileGroup["fix"] = (settings) => {
      const known = new Map<string, string | undefined>();
      const read = (file: string) => (known.has(file) ? known : known.set(file, workspace.read(file))).get(file);
      const texts = new Map(files.flatMap((file) => (read(file) === undefined ? [] : [[file, read(file) as string]])));
      return fixTree({ folders: own, texts, read, resolve, otherOverlays, deployers, unreadableOverlay }, settings);
    };
    return files.length > 0 ? [{ files, fix }] : [];
  });
  const claimed = new Set(trees.flatMap(({ files }) => files));
  const isFree = (file: string) => !claimed.has(file);
  const unlisted = workspace.files.filter(
    (file) => isFree(file) && !KUSTOMIZATION_NAMES.includes(posix.basename(file)),
  );
  return [
    ...trees,
    ...unreadable.filter(({ files }) => files.every(isFree)),
    ...unlistedFiles(unlisted, all, workspace),
  ];
}

/** The sets of kustomizations that include one another or share a file. */
function connected(
  kustomizations: readonly Kustomization[],
  filesOf: (each: Kustomization) => string[],
): Kustomization[][] {
  const linksOf = (each: Kustomization) => [...filesOf(each), ...includedBy(each).map(({ file }) => file)];
  const users = new Map<string, Kustomization[]>();
  for (const each of kustomizations) {
    for (const file of linksOf(each)) remembered(users, file, () => []).push(each);
  }
  const left = new Set(kustomizations);
  const sets: Kustomization[][] = [];
  for (const first of left) {
    const set = new Set([first]);
    for (const member of set) {
      left.delete(member);
      for (const file of linksOf(member)) {
        for (const user of users.get(file) ?? []) set.add(user);
        users.delete(file);
      }
    }
    sets.push([...set]);
  }
  return sets;
}

/** Overlays mostly live beside their base. The run has seen them if it covers the folder around it, or a whole repository. */
function otherOverlaysIn(workspace: Workspace, given: ReadonlySet<string>): (file: string) => OtherOverlays {
  const isOther = (path: string) => KUSTOMIZATION_NAMES.includes(posix.basename(path)) && !given.has(path);
  return (file) => {
    const folder = posix.dirname(file);
    const isInside = (path: string) => (folder === "." ? !path.startsWith("../") : path.startsWith(`${folder}/`));
    // In a worktree or a submodule, `.git` is a file.
    const isRepository = [".git/HEAD", ".git"].some((name) => workspace.read(posix.join(folder, name)) !== undefined);
    if (!isRepository && workspace.files.every(isInside)) {
      const isNamed = (name: string) =>
        folder.split("/").slice(-2).includes(name) || (folder === "." && workspace.above(name).includes(".."));
      return BASE_NAMES.some(isNamed) ? "likely" : "possible";
    }
    const around = isRepository ? folder : posix.join(folder, "..");
    // Many bases have the same folder around them.
    return workspace.shared(`overlays in ${around}`, () => workspace.list(around).some(isOther)) ? "likely" : "none";
  };
}
