import { realpathSync, type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { causeOf, type Log, UsageError } from "./errors.ts";
import { displayName, upFrom, within } from "./paths.ts";
import { isTestData } from "./test-data.ts";
import { emptyWalk, follow, hasUnreadableName, isWanted, NAME_IS_NOT_TEXT, walk } from "./walk.ts";

export interface Found {
  /** The name in reports. It has forward slashes, and leads to the file from the working directory. */
  readonly name: string;
  /** Absolute, with links resolved. */
  readonly real: string;
  /** It was named outright, not found in a folder or by a glob. */
  readonly named?: boolean | undefined;
}

/** Whether the config's `ignore` covers a path. */
export type Excluded = (name: string, isFolder: boolean) => boolean;

export interface Search {
  /** The files to fix. One that is reached twice comes once, under its first name. */
  readonly files: readonly Found[];
  /** Files that are never rewritten, but may quote a manifest. */
  readonly quoting: readonly Found[];
  /** Files that were left alone as test data. */
  readonly testData: readonly Found[];
  /** A run was killed here between two renames. */
  readonly halfWritten: boolean;
}

export interface SearchOptions {
  readonly excluded: Excluded;
  /** Leave test data alone even when it is named, as by a hook that names every changed file. */
  readonly skipTestData?: boolean | undefined;
}

/** Turns files, folders and globs into files. */
export async function findFiles(paths: readonly string[], options: SearchOptions, log: Log): Promise<Search> {
  const { excluded, skipTestData } = options;
  const found = emptyWalk();
  const roots: string[] = [];

  const addFolder = (name: string, real: string, inTestData: boolean) => {
    const before = found.files.length;
    walk({ name, real }, inTestData ? { ...emptyWalk(), files: found.files } : found, excluded, log);
    if (inTestData) for (const file of found.files.splice(before)) found.testData.push(file);
    else roots.push(real);
  };

  for (const path of paths) {
    if (hasUnreadableName(path)) {
      log.fail(`cannot read ${path}: ${NAME_IS_NOT_TEXT}`);
      continue;
    }
    const stats = statOf(path);
    if (stats) {
      const name = displayName(path);
      // A pipe, such as the shell's <(command), has no real path.
      const real = stats.isFile() || stats.isDirectory() ? realpathSync.native(path) : resolve(path);
      const inTestData = Boolean(skipTestData) && liesInTestData(stats.isDirectory() ? real : dirname(real));
      if (excluded(name, stats.isDirectory())) log.note(`skipped ${name}, because the config ignores it.`);
      else if (stats.isDirectory()) addFolder(name, real, inTestData);
      else (inTestData ? found.testData : found.files).push({ name, real, named: true });
      continue;
    }
    // A glob that spells out an ending asks for those files, whatever it is.
    const takes = (name: string) => !path.endsWith("*") || isWanted(name) || /\.(md|markdown|mdx)$/i.test(name);
    for (const { path: match, dirent, inTestData } of (await import("./expand.ts")).expand(path)) {
      const name = displayName(match);
      if (excluded(name, dirent.isDirectory())) continue;
      if (hasUnreadableName(match)) log.fail(`cannot read ${name}: ${NAME_IS_NOT_TEXT}`);
      else if (dirent.isSymbolicLink()) found.links.push(...(inTestData ? [] : follow(name, match)));
      else if (dirent.isDirectory()) addFolder(name, realpathSync.native(match), inTestData);
      else if (dirent.isFile() && takes(name)) {
        (inTestData ? found.testData : found.files).push({ name, real: realpathSync.native(match) });
      }
    }
  }

  const files = byRealPath(found.files);
  const testData = byRealPath(found.testData);
  for (const { name, real, isFolder } of found.links) {
    if (files.has(real) || testData.has(real)) continue;
    if (!roots.some((root) => within(root, real) !== undefined)) {
      log.note(`skipped ${name}, a link that leads outside the given paths. Name it to have it fixed.`);
    } else if (!isFolder && !excluded(real, false)) files.set(real, { name, real });
  }
  const others = (all: Map<string, Found>) => [...all.values()].filter(({ real }) => !files.has(real));
  const { halfWritten } = found;
  return {
    files: [...files.values()],
    quoting: others(byRealPath(found.quoting)),
    testData: others(testData),
    halfWritten,
  };
}

function byRealPath(all: readonly Found[]): Map<string, Found> {
  const files = new Map<string, Found>();
  for (const file of all) {
    const first = files.get(file.real);
    if (!first) files.set(file.real, file);
    else if (file.named) files.set(file.real, { ...first, named: true });
  }
  return files;
}

function liesInTestData(folder: string): boolean {
  return [...upFrom(folder)].some((each) => within(process.cwd(), each) && isTestData(each));
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${causeOf(error)}.`);
  }
}
