// Copies a field of one object into fields of others.
import type { Value } from "../../../plugin/index.ts";
import { get, isList, isMap, listAt, put } from "../../../yaml/values.ts";
import type { Reference, Replacement, ReplacementTarget } from "../model.ts";
import { settingOf, textOf } from "../read/snippets.ts";
import { keyOf, pathsTo, picks, tokensOf } from "./field-paths.ts";
import {
  type BuiltObject,
  changed,
  FAILED,
  isLive,
  isNamedBy,
  type LiveObject,
  noted,
  withUnmodelled,
} from "./objects.ts";
import { matches, selects, selectsLabels } from "./selectors.ts";

const DEFAULT_FIELD = "metadata.name";

export function applyReplacement(objects: readonly BuiltObject[], action: Replacement): BuiltObject[] {
  const { source, entry } = action;
  const isSource = (object: BuiltObject): object is LiveObject =>
    !!source && isLive(object) && isNamedBy(source.target.value, object) && selects(source.target.value, object.value);
  const sources = objects.filter(isSource);
  const [only] = sources.length === 1 ? sources : [];
  const value = source ? only && sourceValue(source, only.value) : textOf(entry.value, "sourceValue");
  const reads = sources.map(({ origin }) => origin);
  // Whatever is unknown about the source is unknown about its targets too.
  const unknown = `the replacement in ${entry.file}, whose source it does not read`;
  const gap = value === undefined ? unknown : only?.unmodelled;

  return objects.map((each) => {
    if (!isLive(each)) return each;
    let object = each;
    if (source && isSource(object)) {
      const isFound = only && (value !== undefined || isSecretData(source, only.value));
      object = noted(object, source, isFound ? "applied" : "failed");
    }
    for (const target of action.targets) {
      const { select, rejects } = target;
      if (!isNamedBy(select.target.value, object)) continue;
      const rejections = rejects.filter((reject) => isRejected(reject.target.value, object));
      object = rejections.reduce((result, reject) => noted(result, reject, "applied"), object);
      if (rejections.length > 0) continue;
      if (!selects(select.target.value, object.value)) {
        object = noted(object, select, "skipped");
        continue;
      }
      const change = (before: Value) => (value === undefined ? before : written(before, target, value));
      const embedded = writesIntoText(object.value, select)
        ? `the replacement inside a string in ${entry.file}`
        : undefined;
      object = withUnmodelled(changed(object, select, change, reads) as LiveObject, gap ?? embedded);
    }
    return object;
  });
}

/** The field of a var or of a replacement's source. Undefined if it is missing or secret. */
export function referencedValue(reference: Reference, object: Value): Value | undefined {
  const [path] = isSecretData(reference, object) ? [] : pathsTo(object, fieldsOf(reference)[0] as string, ".");
  return path && (get(object, ...path) ?? undefined);
}

/** A Secret's values are kept out of the model, so that none can reach a message or another file. */
export function isSecretData(reference: Reference, object: Value): boolean {
  return get(object, "kind") === "Secret" && /^(?:data|stringData)\b/.test(fieldsOf(reference)[0] as string);
}

function fieldsOf({ fields }: Reference): string[] {
  const written = [fields?.value ?? []].flat().map(String);
  return written.length > 0 ? written : [DEFAULT_FIELD];
}

function sourceValue(source: Reference, object: Value): Value | undefined {
  const value = referencedValue(source, object);
  const options = settingOf(source.target.value, "options");
  const delimiter = textOf(options, "delimiter");
  return delimiter && value !== undefined ? String(value).split(delimiter)[Number(textOf(options, "index"))] : value;
}

/** A rejection's labels and its identity each reject by themselves. */
function isRejected(reject: Value, object: LiveObject): boolean {
  const says = (...keys: string[]) => keys.some((key) => textOf(reject, key) !== "");
  if (says("labelSelector", "annotationSelector") && selectsLabels(reject, object.value)) return true;
  const type = Object.fromEntries(["group", "version", "kind"].map((key) => [key, textOf(reject, key)]));
  return (
    says("group", "version", "kind", "name", "namespace") && isNamedBy(reject, object) && selects(type, object.value)
  );
}

/** Kustomize lets a field path go on into the YAML or JSON that a string holds. */
function writesIntoText(object: Value, select: Reference): boolean {
  return fieldsOf(select).some((field) => {
    const tokens = tokensOf(field, ".");
    const parents = tokens.flatMap((_, depth) => pathsTo(object, tokens.slice(0, depth).join("."), "."));
    return parents.some((path) => typeof get(object, ...path) === "string");
  });
}

function written(object: Value, { select, options }: ReplacementTarget, value: Value): Value | typeof FAILED {
  const creates = settingOf(options, "create") === true;
  let count = 0;
  let fits = true;
  const visit = (node: Value | undefined, tokens: readonly string[]): Value | undefined => {
    const [token, ...rest] = tokens;
    if (token === undefined || typeof node === "string") {
      const result = token === undefined ? replaced(node, value, options) : node;
      count++;
      fits &&= result !== undefined;
      return result;
    }
    const key = keyOf(token);
    if (!/^\d+$|^\*$|^\[.*=/.test(token)) {
      const child = get(node, key);
      return (node === undefined || isMap(node)) && (child !== undefined || creates)
        ? put(node, [key], visit(child, rest))
        : node;
    }
    if (node !== undefined && !isList(node)) return node;
    const items = listAt(node);
    const picked = items.map((item, index) => picks(key, item, index, matches));
    if (picked.includes(true) || !creates)
      return items.map((item, index) => (picked[index] ? (visit(item, rest) ?? null) : item));
    const [name = "", wanted] = key.split("=");
    if (wanted === undefined) return key === String(items.length) ? [...items, visit(undefined, rest) ?? null] : items;
    return [...items, visit(name ? { [name]: wanted } : wanted, rest) ?? null];
  };
  let result = object;
  for (const field of fieldsOf(select)) {
    count = 0;
    result = visit(result, tokensOf(field, ".")) ?? null;
    if (count === 0 || !fits) return FAILED;
  }
  return result;
}

/** A scalar keeps its type, and a new one takes the type that its text has. Undefined if the text does not fit. */
function replaced(old: Value | undefined, value: Value, options: Value | undefined): Value | undefined {
  if (isMap(old) || isList(old) || (old === undefined && typeof value === "object")) return value;
  let text = typeof value === "object" ? "" : String(value);
  const delimiter = textOf(options, "delimiter");
  if (delimiter) {
    const index = Number(textOf(options, "index"));
    const parts = String(old ?? "").split(delimiter);
    text = parts.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, text).join(delimiter);
  }
  if (typeof old === "string") return text;
  const typed = /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : /^(?:true|false)$/.test(text) ? text === "true" : text;
  return old === undefined || typeof typed === typeof old ? typed : undefined;
}
