// The files on disk, as the formats see them.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import type { Workspace } from "../engine/format.ts";
import type { Result, Settings } from "../engine/types.ts";
import { decode } from "../text/encoding.ts";
import { formatOf, groupsIn } from "./formats.ts";
import { gather } from "./gather.ts";
import { fixFile } from "./jobs.ts";
import { relativeTo, upFrom } from "./paths.ts";
import { readFile } from "./read.ts";

/** Its paths start at `root`. `unsaved` holds texts that take the place of those on disk, such as an editor's. */
export function workspaceAt(root: string, files: readonly string[], unsaved?: ReadonlyMap<string, string>): Workspace {
  const bytes = (path: string) => {
    try {
      return readFile(resolve(root, path));
    } catch {
      return undefined;
    }
  };
  const list = (folder: string): string[] => {
    try {
      return readdirSync(resolve(root, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = relativeTo(root, resolve(root, folder, entry.name));
        if (!entry.isDirectory()) return [path];
        return entry.name === ".git" || entry.name === "node_modules" ? [] : list(path);
      });
    } catch {
      return [];
    }
  };
  return {
    files,
    bytes,
    list,
    read(path) {
      const stored = unsaved?.has(path) ? undefined : bytes(path);
      return stored ? decode(stored)?.text : unsaved?.get(path);
    },
    realPath(path) {
      const absolute = resolve(root, path);
      return existsSync(absolute) ? relativeTo(realpathSync(root), realpathSync(absolute)) || "." : path;
    },
    above: (name) =>
      [...upFrom(resolve(root))].flatMap((folder) =>
        basename(folder) === name ? relativeTo(root, dirname(folder)) : [],
      ),
  };
}

/** Tells whether a file of some name is beside or above any of the files. */
export function markerTest(root: string, files: readonly string[]): (marker: string) => boolean {
  const names = new Set(files.map((file) => posix.basename(file)));
  const folders = new Set<string>();
  for (const start of new Set(files.map((file) => posix.dirname(file)))) {
    for (const folder of upFrom(resolve(root, start))) {
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  return (marker) => names.has(marker) || [...folders].some((folder) => existsSync(join(folder, marker)));
}

/** Fixes a few files as one run, and writes nothing. The results come in the order of the files. */
export async function fixFiles(
  root: string,
  files: readonly string[],
  chosen: Settings,
  unsaved?: ReadonlyMap<string, string>,
): Promise<Result[]> {
  const workspace = workspaceAt(root, files, unsaved);
  const settings = { ...chosen, objects: gather(files, workspace.read, [chosen]) };
  const groups = await groupsIn(workspace, markerTest(root, files));
  const grouped = new Map(groups.flatMap((group) => group.fix(settings)).map((result) => [result.file, result]));
  const results: Result[] = [];
  for (const file of files) {
    const text = workspace.read(file);
    if (text !== undefined)
      results.push(grouped.get(file) ?? fixFile({ file, text, format: await formatOf(file) }, settings));
  }
  return results;
}
