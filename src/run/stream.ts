import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { splitJson } from "../yaml/read/split.ts";
import { isWholeYaml } from "./formats.ts";
import type { Input } from "./input.ts";
import { upFrom } from "./paths.ts";

/** Why a file cannot be sent to a cluster as it stands, or undefined if it can. */
export function whyNotApplicable({ name, real }: Input): string | undefined {
  if (!isWholeYaml(name)) return "it is not YAML or JSON";
  if (/(?:^|\/)(?:kustomization\.ya?ml|Kustomization)$/.test(name)) return "it is read by Kustomize";
  const inChart = (folder: string) => /[\\/]templates$/.test(folder) && existsSync(join(folder, "../Chart.yaml"));
  return [...upFrom(dirname(real))].some(inChart) ? "it is a Helm template" : undefined;
}

/** One file as documents of a YAML stream: it opens with a separator and ends its last line. */
export function asDocuments(text: string): string {
  const body = separateJson(text.replace(/^\uFEFF/, ""));
  // The separator also comes first in the stream: kubectl reads a stream that opens with `{` as JSON alone.
  const opening = /^---(?:\s|$)/.test(body) ? "" : "---\n";
  return opening + body + (body.endsWith("\n") || body === "" ? "" : "\n");
}

/** kubectl takes JSON objects one after another in a file of their own, but not inside a YAML stream. */
function separateJson(text: string): string {
  const objects = Array.from(splitJson(text, 0, text.length), ({ start, end }) => text.slice(start, end));
  return objects.map((object, index) => (index < objects.length - 1 ? object.trimEnd() : object)).join("\n---\n");
}
