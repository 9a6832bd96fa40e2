import path from "node:path";

export const CONFIG_NAMES = [".manifix.yaml", ".manifix.yml"] as const;

type Platform = Pick<typeof path, "isAbsolute" | "relative" | "resolve" | "sep">;

export function withSlashes(file: string, { sep }: Platform = path): string {
  return sep === "/" ? file : file.replaceAll(sep, "/");
}

/** With forward slashes, and empty for the folder itself. */
export function relativeTo(folder: string, file: string, platform: Platform = path): string {
  return withSlashes(platform.relative(folder, file), platform);
}

/** The path from the folder, or undefined for a file outside it. */
export function within(folder: string, file: string, platform: Platform = path): string | undefined {
  const relative = relativeTo(folder, file, platform);
  // On Windows, no relative path leads to another drive.
  return relative === ".." || relative.startsWith("../") || platform.isAbsolute(relative) ? undefined : relative;
}

/** How reports name a path: from the working directory, unless it was given as an absolute path elsewhere. */
export function displayName(file: string, cwd = process.cwd(), platform: Platform = path): string {
  const absolute = platform.resolve(cwd, file);
  const elsewhere = platform.isAbsolute(file) && within(cwd, absolute, platform) === undefined;
  return elsewhere ? withSlashes(absolute, platform) : relativeTo(cwd, absolute, platform);
}

/** An absolute folder and those above it, nearest first. */
export function* upFrom(folder: string): Generator<string> {
  for (let current = folder; ; current = path.dirname(current)) {
    yield current;
    if (path.dirname(current) === current) return;
  }
}
