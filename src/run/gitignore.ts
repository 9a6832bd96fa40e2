import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { upFrom, within, withSlashes } from "./paths.ts";
import { readFile } from "./read.ts";

/** The `.gitignore` files that apply to a folder, nearest first. Each `prefix` is its folder, with a final separator. */
export type Rules = readonly { readonly prefix: string; readonly patterns: Ignore }[];

export function patternsOf(lines: string | readonly string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
}

export function withRulesOf(folder: string, above: Rules): Rules {
  const file = join(folder, ".gitignore");
  if (!existsSync(file)) return above;
  return [{ prefix: join(folder, sep), patterns: patternsOf(readFile(file).toString()) }, ...above];
}

/** The rules from above a folder: up to the root of its repository or, with none, to the working directory. */
export function rulesAbove(folder: string): Rules {
  const folders = [...upFrom(folder)];
  const repository = folders.findIndex((each) => existsSync(join(each, ".git")));
  const top = repository >= 0 ? repository : folders.indexOf(process.cwd());
  const rules = folders.slice(1, top + 1).reduceRight((above: Rules, each) => withRulesOf(each, above), []);
  // Whoever names an ignored folder wants its files.
  return rules.filter(({ prefix, patterns }) => !patterns.ignores(`${within(prefix, folder)}/`));
}

export function isIgnored(rules: Rules, path: string, isFolder: boolean): boolean {
  for (const { prefix, patterns } of rules) {
    const { ignored, unignored } = patterns.test(withSlashes(path.slice(prefix.length)) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}
