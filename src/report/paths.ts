import { relative, sep } from "node:path";

/** The path from the working directory, with forward slashes on every system. */
export function portablePath(path: string): string {
  return relative(".", path).replaceAll(sep, "/");
}
