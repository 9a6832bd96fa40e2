// The values that a Kustomize tree is made of, each with the place where it is written.
import { objectIdOf } from "../../../engine/sections.ts";
import type { Path, Value } from "../../../plugin/index.ts";
import { offsetIn, readValues } from "../../../yaml/index.ts";
import { get, isMap, listAt, stringAt } from "../../../yaml/values.ts";

export interface YamlLocation {
  /** Counts the documents that `readValues` gives. */
  readonly document: number;
  readonly path: Path;
}

/** A value with the location where it is written: a manifest, a patch, a target, a field path. */
export interface Snippet {
  readonly file: string;
  /** Each location but the last is a string that holds YAML, as an inline patch does. */
  readonly locations: readonly YamlLocation[];
  readonly value: Value;
  /** The text of this document starts with `[` and is not JSON, which Kustomize refuses in a JSON patch. */
  readonly isFalseJson?: boolean;
}

/** For an object, this is also the id that the engine gives it. */
export function idOf({ file, locations }: Pick<Snippet, "file" | "locations">): string {
  return locations.reduce((id, { document, path }) => objectIdOf(id, document, path), file);
}

/** Where a snippet starts in its file, or the outermost string that holds it. */
export function offsetOf({ locations: [first] }: Snippet, text: string): number {
  return first ? offsetIn(text, first.document, first.path) : 0;
}

/** One snippet for each document. Undefined if the text is not YAML. */
export function documentsIn(text: string, file: string, outer: readonly YamlLocation[] = []): Snippet[] | undefined {
  try {
    const isFalseJson = text.startsWith("[") && !isJson(text);
    return readValues(text).map((value, document) => ({
      file,
      locations: [...outer, { document, path: [] }],
      value,
      isFalseJson,
    }));
  } catch {
    return undefined;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The documents in a snippet that is a string of YAML. */
export function inlineDocuments({ value, file, locations }: Snippet): Snippet[] | undefined {
  return typeof value === "string" ? documentsIn(value, file, locations) : undefined;
}

/** Kustomize reads the keys of its own files in any case. */
export function keyAsWritten(map: Value | undefined, key: string): string {
  if (!isMap(map) || Object.hasOwn(map, key)) return key;
  const lower = key.toLowerCase();
  return Object.keys(map).find((written) => written.toLowerCase() === lower) ?? key;
}

export function settingOf(map: Value | undefined, key: string): Value | undefined {
  return get(map, keyAsWritten(map, key)) ?? undefined;
}

/** A scalar setting as text. Empty if it is absent. */
export function textOf(map: Value | undefined, key: string): string {
  const value = settingOf(map, key);
  return value === undefined || typeof value === "object" ? "" : String(value);
}

export function snippetAt(parent: Snippet | undefined, step: string | number): Snippet | undefined {
  const key = typeof step === "string" ? keyAsWritten(parent?.value, step) : step;
  const value = get(parent?.value, key);
  const last = parent?.locations.at(-1);
  if (!parent || !last || value === undefined || value === null) return undefined;
  return { file: parent.file, locations: parent.locations.with(-1, { ...last, path: [...last.path, key] }), value };
}

export function itemsOf(list: Snippet | undefined): Snippet[] {
  return listAt(list?.value).flatMap((_, index) => snippetAt(list, index) ?? []);
}

export function itemsAt(parent: Snippet | undefined, key: string): Snippet[] {
  return itemsOf(snippetAt(parent, key));
}

/** The Kubernetes objects in a document, which may be a `List`. */
export function objectsIn(document: Snippet): Snippet[] {
  const kind = stringAt(document.value, "kind");
  if (kind?.endsWith("List") && get(document.value, "items")) return itemsAt(document, "items").flatMap(objectsIn);
  return kind ? [document] : [];
}
