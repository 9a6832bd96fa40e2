import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** With links resolved, also for a file that has not been saved yet. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

/** Changes when the file is written, replaced, created or removed. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "missing";
  } catch {
    return "unreadable";
  }
}
