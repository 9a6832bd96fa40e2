// Reads objects out of git clones of the operators' repositories, without checking anything out.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { Source } from "./operators.ts";

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: { readonly name?: string };
  readonly spec?: unknown;
}

export interface Found<Value = KubeObject> {
  /** `owner/name@revision:path` */
  readonly origin: string;
  /** The document as it is written. */
  readonly text: string;
  readonly value: Value;
  /** The documents of the same file that match the search, this one included. */
  readonly documents: readonly string[];
}

/** The objects in a source's files that match `pattern`. `clones` is a folder with a clone at each `owner/name`. */
export function* objectsIn<Value = KubeObject>(
  clones: string,
  source: Source,
  pattern: string,
): Generator<Found<Value>> {
  const git = (args: string[], input?: string) =>
    execFileSync("git", ["-C", join(clones, source.repository), ...args], { input, maxBuffer: 2 ** 30 });
  const names = git(["grep", "-lIE", pattern, ...source.revisions, "--", ...source.paths]).toString();
  const blobs = git(["cat-file", "--batch=%(objectsize)"], names);
  let offset = 0;
  for (const name of names.trimEnd().split("\n")) {
    const start = blobs.indexOf("\n", offset) + 1;
    const end = start + Number(blobs.toString("utf8", offset, start));
    offset = end + 1;
    const content = blobs.toString("utf8", start, end);
    const texts = /\.ya?ml$/.test(name) ? content.split(/^---.*\n/m) : quotedManifests(content);
    const documents = texts.filter((text) => new RegExp(pattern).test(text));
    for (const text of documents) {
      const [value] = parseObjects(text);
      if (value) yield { origin: `${source.repository}@${name}`, text, value: value as Value, documents };
    }
  }
}

/** In a page or a script, a manifest runs from its `apiVersion` to the end of its fence, indentation or heredoc. */
function quotedManifests(content: string): string[] {
  const manifests = content.matchAll(/^( *)apiVersion:.*\n(?:(?:\1(?:[ #-] |#|\w+:).*| *)\n)+/gm);
  return [...manifests].map(([text, indent]) => `${text.replace(new RegExp(`^${indent}`, "gm"), "").trimEnd()}\n`);
}

/** Nothing for text that is not plain YAML, such as a template or an excerpt with `...` in it. */
export function parseObjects(text: string): KubeObject[] {
  const documents = parseAllDocuments(text, { version: "1.1", uniqueKeys: false, logLevel: "silent" });
  if (documents.some(({ errors }) => errors.length > 0)) return [];
  try {
    return documents
      .map((document) => document.toJS())
      .filter((value) => typeof value?.apiVersion === "string" && typeof value.kind === "string");
  } catch {
    // An alias without its anchor, as in `password: ****`.
    return [];
  }
}
