import { realpathSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import { causeOf, type Log, UsageError } from "./errors.ts";
import { displayName, within, withSlashes } from "./paths.ts";
import { follow, isWanted, NEVER_WALKED, type Walk, walk } from "./walk.ts";

export interface Found {
  /** The name in reports. It has forward slashes, and leads to the file from the working directory. */
  readonly name: string;
  /** Absolute, with links resolved. */
  readonly real: string;
  /** It was named outright, not found in a folder or by a glob. */
  readonly named?: boolean;
}

/** Whether the config's `ignore` covers a path. */
export type Excluded = (name: string, isFolder: boolean) => boolean;

/** Turns files, folders and globs into files. One that is reached twice comes once, under its first name. */
export async function findFiles(paths: readonly string[], excluded: Excluded, log: Log): Promise<Found[]> {
  const files = new Map<string, Found>();
  const links: Walk["links"] = [];
  const roots: string[] = [];

  const add = (file: Found) => {
    const first = files.get(file.real);
    if (!first || file.named) files.set(file.real, { ...file, name: (first ?? file).name });
  };
  const addFolder = (name: string, real: string) => {
    const found = walk({ name, real }, excluded, log);
    roots.push(real);
    found.files.forEach(add);
    for (const link of found.links) links.push(link);
  };

  for (const path of paths) {
    const stats = statOf(path);
    if (stats) {
      const name = displayName(path);
      // A pipe, such as the shell's <(command), has no real path.
      const real = stats.isFile() || stats.isDirectory() ? realpathSync.native(path) : resolve(path);
      if (excluded(name, stats.isDirectory())) log.note(`passed over ${name}: the config ignores it`);
      else if (stats.isDirectory()) addFolder(name, real);
      else add({ name, real, named: true });
      continue;
    }
    // A glob that spells out an ending asks for those files, whatever it is.
    const takes = (name: string) => !path.endsWith("*") || isWanted(name) || /\.(md|markdown|mdx)$/i.test(name);
    for (const { path: match, dirent } of await expand(path)) {
      const name = displayName(match);
      if (excluded(name, dirent.isDirectory())) continue;
      if (dirent.isSymbolicLink()) links.push(...follow(name, match));
      else if (dirent.isDirectory()) addFolder(name, realpathSync.native(match));
      else if (dirent.isFile() && takes(name)) add({ name, real: realpathSync.native(match) });
    }
  }

  for (const { name, real, isFolder } of links) {
    if (files.has(real)) continue;
    if (!roots.some((root) => within(root, real) !== undefined)) {
      log.note(`passed over ${name}, a link that leads outside the paths given: name it to have it fixed`);
    } else if (!isFolder && !excluded(real, false)) add({ name, real });
  }
  return [...files.values()];
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${causeOf(error)}`);
  }
}

async function expand(path: string) {
  const { globbySync, isDynamicPattern } = await import("globby");
  const pattern = withSlashes(path);
  if (!path || !isDynamicPattern(pattern)) throw new UsageError(`no such file or folder: ${path || '""'}`);
  const matches = globbySync(pattern, {
    dot: true,
    expandDirectories: false,
    expandNegationOnlyPatterns: false,
    followSymbolicLinks: false,
    gitignore: true,
    ignore: NEVER_WALKED.map((name) => `**/${name}/**`),
    objectMode: true,
    onlyFiles: false,
  });
  if (matches.length === 0) throw new UsageError(`no file matches ${path}`);
  return matches.sort((a, b) => (a.path < b.path ? -1 : 1));
}
