// Which objects a `target`, a `select` or an `objref` means.
import type { Value } from "../../../plugin/index.ts";
import { get, put, stringAt } from "../../../yaml/values.ts";
import { keyAsWritten, settingOf, textOf } from "../read/snippets.ts";

export interface ObjectType {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export function typeOf(object: Value | undefined): ObjectType {
  const apiVersion = stringAt(object, "apiVersion") ?? "";
  const slash = apiVersion.indexOf("/");
  const group = apiVersion.slice(0, Math.max(slash, 0));
  return { group, version: apiVersion.slice(slash + 1), kind: stringAt(object, "kind") ?? "" };
}

/** An empty part of `wanted` matches anything. */
export function isOfType(wanted: ObjectType, { group, version, kind }: ObjectType): boolean {
  return (wanted.kind || kind) === kind && (wanted.group || group) === group && (wanted.version || version) === version;
}

/** All of a target but its name and namespace, which depend on the names that the object has had. */
export function selects(target: Value, object: Value): boolean {
  return (
    allows(target, "kind", stringAt(object, "kind") ?? "") &&
    versionParts(object).every(([key, part]) => allows(target, key, part)) &&
    selectsLabels(target, object)
  );
}

export function selectsLabels(target: Value, object: Value): boolean {
  return (
    satisfies(textOf(target, "labelSelector"), get(object, "metadata", "labels")) &&
    satisfies(textOf(target, "annotationSelector"), get(object, "metadata", "annotations"))
  );
}

/** The target, changed to select the versions of all these objects. It loses a part on which they disagree. */
export function retarget(target: Value, objects: readonly Value[]): Value {
  const parts = objects.flatMap(versionParts);
  let result = target;
  for (const key of ["apiVersion", "group", "version"]) {
    const wanted = [...new Set(parts.flatMap(([other, part]) => (other === key ? [part] : [])))];
    if (wanted.every((part) => allows(target, key, part))) continue;
    result = put(result, [keyAsWritten(target, key)], (wanted.length === 1 && wanted[0]) || undefined);
  }
  return result;
}

function versionParts(object: Value): [key: string, part: string][] {
  const { group, version } = typeOf(object);
  return [
    ["apiVersion", stringAt(object, "apiVersion") ?? ""],
    ["group", group],
    ["version", version],
  ];
}

/** Each part of a target is a regular expression for the whole of the text. */
export function allows(target: Value, key: string, text: string): boolean {
  const pattern = settingOf(target, key);
  if (typeof pattern !== "string" || pattern === "" || pattern === text) return true;
  return !/^[\w/-]*$/.test(pattern) && matches(`^(?:${pattern})$`, text);
}

/** A pattern that JavaScript cannot read matches nothing. */
export function matches(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern).test(text);
  } catch {
    return false;
  }
}

function satisfies(selector: string, labels: Value | undefined): boolean {
  const requirements = selector.match(/(?:[^,(]|\([^)]*\))+/g) ?? [];
  return requirements.every((requirement) => {
    const [, not, key = "", operator, operand = ""] =
      /^\s*(!?)\s*([^\s!=]+)\s*(!=|==?|notin|in)?(.*)$/s.exec(requirement) ?? [];
    const value = get(labels, key);
    if (!operator) return (value === undefined) === (not === "!");
    const listed = value !== undefined && (operand.match(/[^\s(),]+/g) ?? [""]).includes(String(value));
    return listed !== (operator === "!=" || operator === "notin");
  });
}
