import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

/** The path from a folder, with forward slashes on every system. */
export function portablePath(path: string, from = "."): string {
  // Most paths are plainly inside the working directory, and `relative` is slow.
  const inside =
    from === "." && path.startsWith(process.cwd() + sep) ? path.slice(process.cwd().length + 1) : undefined;
  const own = inside === undefined || inside.includes(`.${sep}`) ? relative(from, path) : inside;
  return sep === "/" ? own : own.replaceAll(sep, "/");
}

/** Code hosts read a report's paths from here. Outside a repository it is the working directory. */
export function repositoryRoot(): string {
  const { GITHUB_WORKSPACE, CI_PROJECT_DIR } = process.env;
  const checkouts = [GITHUB_WORKSPACE, CI_PROJECT_DIR].flatMap((folder) => (folder ? resolve(folder) : []));
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (checkouts.includes(folder) || existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return process.cwd();
  }
}
