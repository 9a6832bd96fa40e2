// The files on disk, as the formats see them.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import type { Workspace } from "../engine/format.ts";
import { decode } from "../text/encoding.ts";
import type { Input } from "./input.ts";
import { relativeTo, upFrom } from "./paths.ts";
import { tryRead } from "./read.ts";
import { digestOf, Trace } from "./trace.ts";

const NEVER_LISTED = [".git", "node_modules", ".manifix-cache"];

interface WorkspaceOptions {
  /** Texts that take the place of those on disk, such as an editor's. */
  readonly unsaved?: ReadonlyMap<string, string> | undefined;
  /** Files that have been read already. */
  readonly held?: ReadonlyMap<string, Input>;
  readonly trace?: Trace;
}

/** Its paths start at `root`. */
export function workspaceAt(root: string, files: readonly string[], options: WorkspaceOptions = {}): Workspace {
  const { unsaved, held, trace = new Trace() } = options;
  const bytes = (path: string) => {
    const found = held?.get(path)?.bytes ?? tryRead(resolve(root, path));
    trace.note(`bytes ${path}`, () => (found ? digestOf(found) : "missing"));
    return found;
  };
  const under = (folder: string): string[] => {
    try {
      return readdirSync(resolve(root, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = relativeTo(root, resolve(root, folder, entry.name));
        if (!entry.isDirectory()) return [path];
        return NEVER_LISTED.includes(entry.name) ? [] : under(path);
      });
    } catch {
      return [];
    }
  };
  return {
    files,
    bytes,
    list(folder: string) {
      const found = under(folder);
      trace.note(`list ${folder}`, () => digestOf(found.join("\0")));
      return found;
    },
    read(path: string) {
      const stored = unsaved?.has(path) ? undefined : bytes(path);
      return stored ? decode(stored)?.text : unsaved?.get(path);
    },
    realPath(path: string) {
      const absolute = resolve(root, path);
      const real = existsSync(absolute) ? relativeTo(realpathSync(root), realpathSync(absolute)) || "." : path;
      trace.note(`realPath ${path}`, () => real);
      return real;
    },
    above: (name: string) =>
      [...upFrom(resolve(root))].flatMap((folder) =>
        basename(folder) === name ? relativeTo(root, dirname(folder)) : [],
      ),
    shared: <T>(key: string, make: () => T) => trace.share(key, make),
  };
}

/** Tells whether a file of some name is beside or above any of the files. */
export function markerTest(root: string, files: readonly string[]): (marker: string) => boolean {
  const starts = new Set<string>();
  for (const file of files) starts.add(file.slice(0, file.lastIndexOf("/") + 1));
  const folders = new Set<string>();
  for (const start of starts) {
    for (const folder of upFrom(resolve(root, start))) {
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  const isGiven = (marker: string, ending = `/${marker}`) =>
    files.some((file) => file === marker || file.endsWith(ending));
  return (marker) => isGiven(marker) || [...folders].some((folder) => existsSync(folder + sep + marker));
}
