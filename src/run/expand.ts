import type { Dirent } from "node:fs";
import { dirname, resolve } from "node:path";
import { globbySync, isDynamicPattern } from "globby";
import { UsageError } from "./errors.ts";
import { isIgnored, type Rules, rulesAbove, withRulesOf } from "./gitignore.ts";
import { withSlashes } from "./paths.ts";
import { isNamedAsTestData, isTestData } from "./test-data.ts";
import { NEVER_WALKED } from "./walk.ts";

/** What applies to the entries of a folder. Undefined when git ignores the folder. */
type Scope = { readonly rules: Rules; readonly inTestData: boolean } | undefined;

interface Match {
  readonly path: string;
  readonly dirent: Pick<Dirent, "isDirectory" | "isFile" | "isSymbolicLink">;
  readonly inTestData: boolean;
}

/** A glob's matches, in order. Like a walk from the glob's fixed start, it honours `.gitignore` and knows test data. */
export function expand(glob: string): Match[] {
  const pattern = withSlashes(glob);
  if (!glob || !isDynamicPattern(pattern)) throw new UsageError(`no such file or folder: ${glob || '""'}`);
  const segments = pattern.split("/");
  const fixed = segments.findIndex((segment) => /[*?[{(!]/.test(segment));
  const start = resolve([...segments.slice(0, fixed), "."].join("/"));
  const leavesTestData = !segments.some(isNamedAsTestData);

  const scopes = new Map<string, Scope>([[start, { rules: withRulesOf(start, rulesAbove(start)), inTestData: false }]]);
  function scopeOf(folder: string): Scope {
    if (scopes.has(folder)) return scopes.get(folder);
    if (folder === dirname(folder)) return { rules: [], inTestData: false };
    const above = scopeOf(dirname(folder));
    const scope =
      above && !isIgnored(above.rules, folder, true)
        ? { rules: withRulesOf(folder, above.rules), inTestData: above.inTestData || isTestData(folder) }
        : undefined;
    scopes.set(folder, scope);
    return scope;
  }

  const matches = globbySync(pattern, {
    dot: true,
    expandDirectories: false,
    expandNegationOnlyPatterns: false,
    followSymbolicLinks: false,
    ignore: NEVER_WALKED.map((name) => `**/${name}/**`),
    objectMode: true,
    onlyFiles: false,
  }).flatMap(({ path, dirent }) => {
    const absolute = resolve(path);
    const scope = scopeOf(dirent.isDirectory() ? absolute : dirname(absolute));
    if (!scope || (!dirent.isDirectory() && isIgnored(scope.rules, absolute, false))) return [];
    return { path, dirent, inTestData: leavesTestData && scope.inTestData };
  });
  if (matches.length === 0) throw new UsageError(`no file matches ${glob}`);
  return matches.sort((a, b) => (a.path < b.path ? -1 : 1));
}
