import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { causeOf, type Log } from "./errors.ts";
import type { Found } from "./find.ts";
import { isIgnored, type Rules, rulesAbove, withRulesOf } from "./gitignore.ts";

const MANIFEST = /(?:\.(?:ya?ml|json)(?:\.(?:template|tpl|tmpl|j2|in))?|\.tf|(?:^|\/)Kustomization)$/i;
const HELM_HELPER = /(?:^|\/)templates\/.*\.tpl$/s;
export const NEVER_WALKED = [".git", "node_modules", ".terraform"];

export function isWanted(name: string): boolean {
  return MANIFEST.test(name) || HELM_HELPER.test(name);
}

export interface Walk {
  readonly files: Found[];
  /** Symbolic links to a folder or to a wanted file, with their targets as `real`. None was followed. */
  readonly links: (Found & { readonly isFolder: boolean })[];
}

/** The files under a folder that may hold manifests, in the order of their names. */
export function walk(root: Found, excluded: (name: string, isFolder: boolean) => boolean, log: Log): Walk {
  const found: Walk = { files: [], links: [] };

  function visit(folder: Found, above: Rules): void {
    let entries: Dirent[];
    let rules: Rules;
    try {
      entries = readdirSync(folder.real, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      rules = entries.some(({ name }) => name === ".gitignore") ? withRulesOf(folder.real, above) : above;
    } catch (error) {
      log.fail(`cannot read ${folder.name || "."}: ${causeOf(error)}`);
      return;
    }
    for (const entry of entries) {
      const name = append(folder.name, "/", entry.name);
      const real = append(folder.real, sep, entry.name);
      const isFolder = entry.isDirectory();
      if (NEVER_WALKED.includes(entry.name) || !(isFolder || entry.isSymbolicLink() || isWanted(name))) continue;
      if (isIgnored(rules, real, isFolder) || excluded(name, isFolder)) continue;
      if (isFolder) visit({ name, real }, rules);
      else if (entry.isFile()) found.files.push({ name, real });
      else if (entry.isSymbolicLink()) found.links.push(...follow(name, real));
    }
  }

  visit(root, rulesAbove(root.real));
  return found;
}

function append(folder: string, separator: string, name: string): string {
  return folder === "" || folder.endsWith(separator) ? folder + name : folder + separator + name;
}

export function follow(name: string, link: string): Walk["links"] {
  try {
    const real = realpathSync.native(link);
    const target = statSync(real);
    return target.isDirectory() || (target.isFile() && isWanted(name))
      ? [{ name, real, isFolder: target.isDirectory() }]
      : [];
  } catch {
    // A broken link holds no manifest.
    return [];
  }
}
