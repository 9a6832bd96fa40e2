// Which labels change from one release of an application to the next, and so do not belong in a selector.
import type { Context, Field } from "../../../src/plugin/index.ts";

const VERSION_KEY = /(^|[/._-])(chart|version|revision|commit|sha)$|[a-z]Version$/;
const VERSION_VALUE = /(^|[-_])v?\d+\.\d+|\$\{?\w*(VERSION|TAG|COMMIT|SHA)(\b|_)/;
const RELEASE_ACTION =
  /\.Chart\.(App)?Version|\.Release\.(Revision|Time)|\.Values\.[\w.]*([tT]ag|[vV]ersion)\b|\{\{[^}]*\b(now|rand[A-Z]\w+|uuidv4|sha256sum)\b/;

export function carriesVersion(label: Field): boolean {
  return VERSION_KEY.test(String(label.key)) || VERSION_VALUE.test(label.text ?? "");
}

/** A chart computes this label anew for each release, so its next upgrade would have to change the selector. */
export function changesWithRelease(label: Field, { syntax }: Context): boolean {
  return syntax === "helm" && isComputedPerRelease(String(label.key), label.expanded ?? label.text ?? "");
}

/** The keys of such labels among those that an `include` writes. */
export function releaseLabelsIn(fragment: Field): string[] {
  const keys = new Set<string>();
  for (const [, key = "", value = ""] of (fragment.expanded ?? "").matchAll(
    /(?:^|\}\})[ \t]*["']?([\w./-]+)["']?:[ \t]+(.*)/gm,
  )) {
    if (isComputedPerRelease(key, value)) keys.add(key);
  }
  return [...keys];
}

/** Whoever installs the chart decides which labels this action writes, or its helper is not in sight. */
export function isOpenEnded(fragment: Field): boolean {
  if (!/^(include|template)\s/.test(fragment.expression ?? "")) return true;
  return /^\s*\{\{-?\s*(include|template)\s|\{\{[^}]*\b(toYaml|range)\b/.test(fragment.expanded ?? "");
}

/** An action that writes what this `include` writes, less some keys. Undefined for any other action. */
export function includeWithout(fragment: Field, keys: readonly string[]): string | undefined {
  const call = /^(?:include|template)\s+([^|]+?)\s*(?:\||$)/.exec(fragment.expression ?? "")?.[1];
  if (call === undefined) return undefined;
  return `{{- omit (include ${call} | fromYaml) ${keys.map((key) => `"${key}"`).join(" ")} | toYaml | nindent 6 }}`;
}

function isComputedPerRelease(key: string, value: string): boolean {
  return (
    RELEASE_ACTION.test(value) || (VERSION_KEY.test(key) && value.includes("{{") && !value.includes(".Chart.Name"))
  );
}
