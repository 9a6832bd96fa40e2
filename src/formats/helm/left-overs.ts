// Finds the built-in objects of Helm 2 that Helm 3 has dropped.
import { bodyOf } from "../../template/actions.ts";
import { findPlaceholders } from "../../template/find.ts";
import type { Amendment } from "./amend.ts";
import type { TemplateFile } from "./template-file.ts";

const DROPPED = /"(?:\\.|[^"\\])*"|(\$\w*|(?:\.\w+)*?)(\.Capabilities\.TillerVersion|\.Release\.Time)\b((?:\.\w+)*)/g;

const SUCCESSORS: Readonly<Record<string, (root: string) => string>> = {
  ".Release.Time": () => "now",
  ".Release.Time.Seconds": () => "(now | unixEpoch)",
  ".Capabilities.TillerVersion": (root) => `${root}.Capabilities.HelmVersion.Version`,
  ".Capabilities.TillerVersion.SemVer": (root) => `${root}.Capabilities.HelmVersion.Version`,
  ".Capabilities.TillerVersion.GitCommit": (root) => `${root}.Capabilities.HelmVersion.GitCommit`,
};

/** `isIncluded` tells whether any template uses a helper. */
export function leftOvers(
  { file, text, definitions }: TemplateFile,
  isIncluded: (name: string) => boolean,
): Amendment[] {
  if (!/TillerVersion|Release\.Time\b/.test(text)) return [];
  const unused = definitions.filter(({ name }) => !isIncluded(name));
  return findPlaceholders(text, "helm").flatMap(({ start, end }) => {
    const action = text.slice(start, end);
    if (bodyOf(action).startsWith("/*") || unused.some((each) => each.start <= start && start < each.end)) return [];
    return [...action.matchAll(DROPPED)].flatMap(({ 0: whole, 1: root = "", 2: name, 3: rest, index }): Amendment[] => {
      if (name === undefined || root.includes(".Values")) return [];
      const successor = SUCCESSORS[name + rest]?.(root);
      // `.Release` is a map, so a missing entry is empty, and only looking into it fails.
      const isEmpty = name + rest === ".Release.Time";
      const effect = isEmpty ? "it is always empty" : "the template fails to render";
      const remedy = successor ? `Use ${successor} instead.` : "Remove it.";
      const splice = successor && { start: start + index, end: start + index + whole.length, text: successor };
      return [
        {
          file,
          topic: "helm-2-object",
          offset: start + index,
          severity: isEmpty ? "warning" : "error",
          message: `Helm 3 has no ${name}, so ${effect}. ${remedy}`,
          fix: splice ? { safety: "unsafe", splices: [splice] } : undefined,
        },
      ];
    });
  });
}
