import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { causeOf, type Log } from "./errors.ts";
import type { Excluded, Found } from "./find.ts";
import { isIgnored, type Rules, rulesAbove, withRulesOf } from "./gitignore.ts";
import { isNamedAsTestData, isTestData } from "./test-data.ts";

const MANIFEST = /(?:\.(?:ya?ml|json)(?:\.(?:template|tpl|tmpl|j2|in))?|\.tf|(?:^|\/)Kustomization)$/i;
const HELM_HELPER = /(?:^|\/)templates\/.*\.tpl$/s;
/** Scripts, documents and templates of other languages. Program sources are left out: theirs are mostly tests' input. */
const MAY_QUOTE =
  /\.(?:(?:ba|z|k)?sh|ps1|mk|md|markdown|mdx|adoc|asciidoc|rst|txt|erb|ejs|j2|jinja2?|mustache|hbs|(?:tf|go)?tm?pl|template|tofu|hcl|(?:j|lib)sonnet|cue|ya?ml\.\w+)$|(?:^|\/)(?:README|Makefile|Jenkinsfile)$/i;
const HISTORY = /(?:^|\/)(?:change-?log|changes|history|release[-_]?notes)[^/]*$|\.(?:bak|orig|rej|old)$/i;
const JOURNAL = /^\.manifix-\d+-journal\.tmp$/;
export const NEVER_WALKED = [".git", "node_modules", ".terraform", ".manifix-cache"];

export function isWanted(name: string): boolean {
  return MANIFEST.test(name) || HELM_HELPER.test(name);
}

export interface Walk {
  readonly files: Found[];
  /** Files that are never rewritten, but may quote a manifest. */
  readonly quoting: Found[];
  readonly testData: Found[];
  /** Symbolic links to a folder or to a wanted file, with their targets as `real`. None was followed. */
  readonly links: (Found & { readonly isFolder: boolean })[];
  /** A run was killed here between two renames. */
  halfWritten: boolean;
}

export function emptyWalk(): Walk {
  return { files: [], quoting: [], testData: [], links: [], halfWritten: false };
}

/** Adds the files under a folder that may hold manifests, in the order of their names. */
export function walk(root: Found, found: Walk, excluded: Excluded, log: Log): void {
  // Whoever names test data wants all of it.
  const leavesTestData = !root.name.split("/").some(isNamedAsTestData);

  function visit(folder: Found, above: Rules, underTestData: boolean): void {
    let entries: Dirent[];
    let rules: Rules;
    const holds = (wanted: string) => entries.some(({ name }) => name === wanted);
    try {
      entries = readdirSync(folder.real, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      rules = holds(".gitignore") ? withRulesOf(folder.real, above) : above;
    } catch (error) {
      if (!underTestData) log.fail(`cannot read ${folder.name || "."}: ${causeOf(error)}.`);
      return;
    }
    const inTestData = underTestData || (leavesTestData && folder !== root && isTestData(folder.real, holds));
    for (const entry of entries) {
      const name = append(folder.name, "/", entry.name);
      const real = append(folder.real, sep, entry.name);
      const isFolder = entry.isDirectory();
      const matters = isFolder || entry.name.endsWith(".yaml") || entry.isSymbolicLink() || isWanted(name);
      if (!matters && JOURNAL.test(entry.name)) found.halfWritten = true;
      if (NEVER_WALKED.includes(entry.name) || !(matters || mayQuote(name))) continue;
      if (isIgnored(rules, real, isFolder) || excluded(name, isFolder)) continue;

      if (hasUnreadableName(real)) {
        if (matters && !inTestData) log.fail(`cannot read ${name}: ${NAME_IS_NOT_TEXT}`);
      } else if (isFolder) visit({ name, real }, rules, inTestData);
      else if (entry.isSymbolicLink()) found.links.push(...(inTestData ? [] : follow(name, real)));
      else if (!entry.isFile()) continue;
      else if (matters) (inTestData ? found.testData : found.files).push({ name, real });
      else if (!inTestData) found.quoting.push({ name, real });
    }
  }

  visit(root, rulesAbove(root.real), false);
}

function mayQuote(name: string): boolean {
  return MAY_QUOTE.test(name) && !HISTORY.test(name);
}

export const NAME_IS_NOT_TEXT = "its name is not valid UTF-8. Rename it.";

/** Node puts U+FFFD in place of such bytes, and the path then leads nowhere. */
export function hasUnreadableName(path: string): boolean {
  return path.includes("\uFFFD") && !existsSync(path);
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
