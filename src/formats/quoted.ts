// Scripts, documents and templates of other languages, which are never rewritten but may quote a manifest.
import type { Format, Notice } from "../engine/format.ts";
import { retirement } from "../kube/retirement.ts";
import type { Cluster } from "../plugin/index.ts";
import { lineStart } from "../text/lines.ts";
import type { Span } from "../yaml/read/split.ts";

/** As YAML, JSON, HCL and most programming languages spell them. A line of a diff that removes one is no use of it. */
const KEY = /^---|^-(?! ).*|(?<![\w.])(apiVersion|kind)\\?["']?[ \t]*[:=][ \t]*\\?["']?([\w./-]*)/gm;

/** `advice` is a sentence that says how to get such a file migrated. */
export function quoted(advice: string): Format {
  return {
    findYaml(text, cluster) {
      const notices = text.includes("manifix-ignore-file") ? [] : quotedVersions(text, 0, cluster, advice);
      return { regions: [], notices };
    },
  };
}

/** A finding at each removed version in a text that is not parsed. */
export function quotedVersions(
  text: string,
  start: number,
  cluster: Cluster,
  advice: string,
  severity: "note" | "warning" = "note",
): Notice[] {
  const keys = text.includes("apiVersion") ? [...text.matchAll(KEY)] : [];
  return keys.flatMap(({ 0: whole, 1: key, 2: apiVersion = "", index: at }, index): Notice[] => {
    if (key !== "apiVersion") return [];
    // Only a kind that the version ever had can be this object's.
    const kind = [keys[index + 1], keys[index - 1]]
      .map((other) => (other?.[1] === "kind" ? other[2] : undefined))
      .find((name) => name && cluster.apis(name).some((api) => api.apiVersion === apiVersion));
    const problem = retirement(cluster, apiVersion, kind);
    if (!problem) return [];
    const [line = ""] = text.slice(lineStart(text, at), at + 200).split("\n");
    if (line.includes("manifix-ignore")) return [];
    const offset = start + at + whole.length - apiVersion.length;
    const message = `${problem}. ${advice}`;
    return [{ offset, topic: "retired-version", severity, message, field: `${apiVersion} ${kind ?? ""}`.trim() }];
  });
}

/** The notes for all of a text but some spans, which come in order. */
export function quotedOutside(text: string, spans: readonly Span[], cluster: Cluster, advice: string): Notice[] {
  return [...spans, { start: text.length }].flatMap(({ start: end }, index) => {
    const start = spans[index - 1]?.end ?? 0;
    return quotedVersions(text.slice(start, end), start, cluster, advice);
  });
}
