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
const ODD = new RegExp(`${INVISIBLE.source}|${WIDE_SPACE.source}`);
const MANIFEST = [/kind\W?["']?:/, /(?:apiVersion|metadata)\W?["']?:/];

/** Throws a ReadError where the document's shape is not what its writer sees. */
export function envelopeFaults(reading: Reading): Fault[] {
  const { root, document, resources, around } = reading;
  const faults: Fault[] = [];
  if (ODD.test(document.text) && MANIFEST.every((sign) => sign.test(document.text))) findOddKeys(root, reading, faults);
  if (root.isList && resources.length > 0 && around.section.item === undefined) {
    const message =
      'kubectl does not read a bare array. Wrap it as {"apiVersion": "v1", "kind": "List", "items": […]}.';
    faults.push({ topic: "bare-array", field: root, message });
  }
  if (root.kind?.endsWith("List")) faults.push(...staleListVersion(reading));
  return faults;
}

function findOddKeys(parent: Field, reading: Reading, faults: Fault[]): void {
  const isObject = parent === reading.root || reading.resources.includes(parent as never);
  // A custom resource may take any key further down.
  const isRefused =
    isObject || (parent.schema !== undefined && parent.schema.type !== "any") || parent.key === "metadata";
  for (const child of parent.isList ? parent.items() : parent.entries()) {
    const field = reading.resources.find(({ value }) => value === child.value) ?? child;
    const key = String(field.key);
    if (isRefused && WIDE_SPACE.test(key)) {
      const offset = reading.document.locate(field.path).entry?.start ?? 0;
      const cause = `This line has the no-break or wide space ${codeOf(key, WIDE_SPACE)}, which YAML does not take for a space.`;
      throw new ReadError(offset, `${cause} Replace each with a plain space.`);
    }
    const isType = isObject && (key === "apiVersion" || key === "kind");
    const text = isType ? (field.string ?? "") : key;
    const clean = text.replace(INVISIBLE, "");
    if (clean !== text) {
      const edit = isType
        ? field.set(clean)
        : clean === "" || parent.at(clean).exists
          ? undefined
          : field.rename(clean);
      faults.push({
        topic: "invisible-character",
        field,
        at: isType ? undefined : "key",
        message: `This ${isType ? "value" : "key"} holds the invisible character ${codeOf(text, INVISIBLE)}, so it is not read as "${clean}". Remove the character.`,
        severity: isRefused ? "error" : "warning",
        [isRefused ? "safe" : "unsafe"]: edit && [edit],
      });
    }
    findOddKeys(field, reading, faults);
  }
}

function codeOf(text: string, character: RegExp): string {
  return `U+${text.charCodeAt(text.search(character)).toString(16).toUpperCase().padStart(4, "0")}`;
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
