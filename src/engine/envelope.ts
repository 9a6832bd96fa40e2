// Faults in what surrounds and spells a document's objects, which keep a transform from seeing them as they are meant.
import type { Edit, Field, ReportDetails } from "../plugin/index.ts";
import { ReadError } from "../yaml/errors.ts";
import { WIDE_SPACE } from "../yaml/read/stray.ts";
import type { Reading } from "./reading.ts";

export interface Fault extends ReportDetails {
  readonly topic: string;
  readonly field: Field;
  readonly message: string;
}

const INVISIBLE = /[\u00AD\u200B-\u200F\u202A-\u202E\u2060\uFEFF]/g;
const INVISIBLE_OR_CURLY = new RegExp(`${INVISIBLE.source}|[“”„‘’]`, "g");
const ODD = new RegExp(`${INVISIBLE_OR_CURLY.source}|${WIDE_SPACE.source}`);
const MANIFEST = [/\bkind\W{0,3}\s*[A-Z]/i, /\b(?:apiVersion|metadata)\W/i];

export const NO_OBJECT = "This has no apiVersion and no kind, so kubectl refuses the file. Remove it, or complete it.";

/** Throws a ReadError where the document's shape is not what its writer sees. */
export function envelopeFaults(reading: Reading): Fault[] {
  const { root, document, resources, around } = reading;
  const faults: Fault[] = [];
  if (around.source.config) return faults;
  const { text } = document;
  // Counting the bytes is the quickest way to see that a text is all ASCII.
  if (Buffer.byteLength(text) > text.length && ODD.test(text) && looksLikeManifest(text))
    findOddKeys(root, reading, faults);
  if (faults.length > 0) return faults;

  if (root.isMap && (root.apiVersion === undefined || root.kind === undefined)) return missingType(reading);
  if (root.kind?.endsWith("List")) return [...staleListVersion(reading), ...strayItems(reading)];
  if (root.isMap) return faults;
  if (root.isList && resources.length > 0 && around.section.item === undefined) {
    const message =
      'kubectl does not read a bare array. Wrap it as {"apiVersion": "v1", "kind": "List", "items": […]}.';
    return [{ topic: "bare-array", field: root, message }];
  }
  if (root.string?.startsWith("apiVersion") && looksLikeManifest(text)) {
    const message = 'This reads as one string, and not as an object. Write each field on its own line as "key: value".';
    return [{ topic: "not-an-object", field: root, message }];
  }
  return faults;
}

function looksLikeManifest(text: string): boolean {
  return MANIFEST.every((sign) => sign.test(text));
}

function findOddKeys(parent: Field, reading: Reading, faults: Fault[]): void {
  const isObject = parent === reading.root || reading.resources.some((resource) => resource === parent);
  // A custom resource may take any key further down.
  const isRefused = isObject || (parent.schema?.type ?? "any") !== "any" || parent.key === "metadata";
  for (const child of parent.isList ? parent.items() : parent.entries()) {
    const field = (parent.isList && reading.resources.find(({ value }) => value === child.value)) || child;
    const key = String(field.key);
    if (isRefused && WIDE_SPACE.test(key)) {
      const offset = reading.document.locate(field.path).entry?.start ?? 0;
      const cause = `This line has a no-break or wide space (${codeOf(key, WIDE_SPACE)}), which YAML does not take for a space.`;
      throw new ReadError(offset, `${cause} Replace each with a plain space.`);
    }
    const isType = isObject && (key === "apiVersion" || key === "kind");
    const [text, stray] = isType ? [field.string ?? "", INVISIBLE_OR_CURLY] : [key, INVISIBLE];
    const clean = text.replace(stray, "");
    if (clean !== text) {
      const isFree = clean !== "" && (isType || !parent.at(clean).exists);
      faults.push({
        topic: "stray-character",
        field,
        at: isType ? undefined : "key",
        message: `This ${isType ? "value" : "key"} holds the character ${codeOf(text, stray)}, so it is not read as "${clean}". Remove the character.`,
        severity: isRefused ? "error" : "warning",
        [isRefused ? "safe" : "unsafe"]: isFree ? [isType ? field.set(clean) : field.rename(clean)] : undefined,
      });
    }
    findOddKeys(field, reading, faults);
  }
}

function codeOf(text: string, character: RegExp): string {
  return `U+${text.charCodeAt(text.search(character)).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Other tools' files have these keys too, in any spelling, so it takes the name of a built-in API to be sure. */
function missingType({ root, around }: Reading): Fault[] {
  const { cluster } = around.settings;
  const [version, kind, metadata] = ["apiversion", "kind", "metadata"].map((name) =>
    root.entries().find(({ key }) => String(key).toLowerCase().replace(/[-_ ]/g, "") === name),
  );
  if (version?.string === undefined) return [];
  if (!kind) {
    const isBuiltIn =
      metadata?.at("name").exists && cluster.apis().some(({ apiVersion }) => apiVersion === version.string);
    const message = "This object has no kind, so kubectl refuses it. Add the kind.";
    const isMissing = isBuiltIn && root.at("kind").state === "absent" && !around.section.region.incomplete;
    return isMissing ? [{ topic: "not-an-object", field: version, message, severity: "error", at: "key" }] : [];
  }
  if (!cluster.api(version.string, kind.string ?? "")) return [];
  return Object.entries({ apiVersion: version, kind }).flatMap(([key, field]): Fault[] => {
    if (field.key === key || root.at(key).exists) return [];
    const message = `kubectl does not read "${field.key}" as ${key}, and refuses the object. Rename the key.`;
    return [{ topic: "not-an-object", field, message, severity: "error", at: "key", safe: [field.rename(key)] }];
  });
}

function strayItems({ root, resources }: Reading): Fault[] {
  const items = root.kind === "List" ? root.at("items").items() : [];
  if (items.length === resources.length) return [];
  const isStray = (item: Field) => item.isMap && ["apiVersion", "kind"].every((key) => item.at(key).state === "absent");
  return items.filter(isStray).map((field) => ({ topic: "not-an-object", field, message: NO_OBJECT }));
}

/** A list such as an `IngressList` has a version of its own, which kubectl refuses whatever its items say. */
function staleListVersion(reading: Reading): Fault[] {
  const { root, resources, around } = reading;
  const { cluster } = around.settings;
  const api = cluster.api(root.apiVersion ?? "", root.kind?.replace(/List$/, "") ?? "");
  const to = api?.removed && cluster.atLeast(api.removed) && cluster.successor(api)?.apiVersion;
  if (!api || !to || !root.at("items").isList || resources.some(({ apiVersion }) => apiVersion === api.apiVersion))
    return [];
  // The items that took their version from the list were given their own when they moved, and can take it again.
  const spare = resources.flatMap((item): Edit[] => {
    const fields = [item.at("apiVersion"), item.at("kind")];
    const wasInherited = item.apiVersion === to && fields.every(({ path }) => reading.isNew(path));
    return wasInherited ? fields.map((field) => field.remove()) : [];
  });
  const field = root.at("apiVersion");
  const message = `${api.apiVersion} was removed in ${api.removed}. Move the list itself to ${to}, along with its items.`;
  return [{ topic: "retired-version", field, message, severity: "error", safe: [field.set(to), ...spare] }];
}
