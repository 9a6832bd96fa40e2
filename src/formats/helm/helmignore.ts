// The rules of `.helmignore`, which are Go's path patterns and not Git's.
import { posix } from "node:path";

/** Tells whether Helm leaves out a file, by its path inside the chart. */
export function ignoredBy(text = ""): (path: string) => boolean {
  const rules = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map(ruleOf);
  const matches = (path: string, isFolder: boolean) => rules.some((rule) => rule(path, isFolder));
  // Helm could not load such a chart, so the file cannot be in use.
  if (matches("Chart.yaml", false)) return () => false;
  const isIgnored = (path: string, isFolder: boolean): boolean =>
    path !== "." && (matches(path, isFolder) || isIgnored(posix.dirname(path), true));
  return (path) => isIgnored(path, false);
}

/** In Helm, a rule that starts with `!` leaves out all that it does not match. */
function ruleOf(line: string): (path: string, isFolder: boolean) => boolean {
  const [, negation, pattern = "", slash] = /^(!?)(.*?)(\/?)$/s.exec(line) ?? [];
  const matcher = matcherOf(pattern.replace(/^\//, ""));
  return (path, isFolder) => {
    const fits = (isFolder || !slash) && !!matcher?.test(pattern.includes("/") ? path : posix.basename(path));
    return fits !== Boolean(negation);
  };
}

/** Undefined for a pattern that Helm refuses, or that has so many stars that matching could take for ever. */
function matcherOf(pattern: string): RegExp | undefined {
  if (pattern.includes("**") || pattern.split("*").length > 6) return undefined;
  const source = pattern.replace(/\[[^\]]+\]|\\?./gs, (part) => {
    if (part === "*" || part === "?") return part === "*" ? "[^/]*" : "[^/]";
    return part.length > 2 ? part : part.slice(-1).replace(/\W/, "\\$&");
  });
  try {
    return new RegExp(`^${source}$`);
  } catch {
    return undefined;
  }
}
