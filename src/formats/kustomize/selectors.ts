import type { Value } from "../../plugin/index.ts";
import { get, mapAt, put, stringAt } from "../../yaml/values.ts";

/** A name that an object has, or had before a prefix or a namespace was applied. */
export interface Name {
  readonly name: string;
  readonly namespace: string;
}

export function nameOf(object: Value): Name {
  return {
    name: stringAt(object, "metadata", "name") ?? "",
    namespace: stringAt(object, "metadata", "namespace") || "default",
  };
}

/** The parts of a target that no migration changes. */
export function selectsName(target: Value, object: Value, names: readonly Name[]): boolean {
  return (
    allows(target, "kind", stringAt(object, "kind") ?? "") &&
    names.some(({ name }) => allows(target, "name", name)) &&
    names.some(({ namespace }) => allows(target, "namespace", namespace))
  );
}

/** The parts of a target that a migration can make true or false. */
export function selectsContent(target: Value, object: Value): boolean {
  return (
    versionParts(object).every(([key, part]) => allows(target, key, part)) &&
    satisfies(stringAt(target, "labelSelector"), get(object, "metadata", "labels")) &&
    satisfies(stringAt(target, "annotationSelector"), get(object, "metadata", "annotations"))
  );
}

/** The target, changed to select the versions of all these objects. It loses a part on which they disagree. */
export function retarget(target: Value, objects: readonly Value[]): Value {
  const parts = objects.flatMap(versionParts);
  let result = target;
  for (const [key, part] of parts) {
    if (allows(target, key, part)) continue;
    const agreed = parts.every(([otherKey, other]) => otherKey !== key || other === part);
    result = put(result, [key], agreed && part !== "" ? part : undefined);
  }
  return result;
}

function versionParts(object: Value): [key: string, part: string][] {
  const apiVersion = stringAt(object, "apiVersion") ?? "";
  const slash = apiVersion.indexOf("/");
  return [
    ["apiVersion", apiVersion],
    ["group", apiVersion.slice(0, Math.max(slash, 0))],
    ["version", apiVersion.slice(slash + 1)],
  ];
}

/** Each part of a target is a regular expression for the whole of the text. */
function allows(target: Value, key: string, text: string): boolean {
  const pattern = stringAt(target, key);
  if (!pattern || pattern === text) return true;
  if (/^[\w/-]*$/.test(pattern)) return false;
  try {
    return new RegExp(`^(?:${pattern})$`).test(text);
  } catch {
    return false;
  }
}

function satisfies(selector: string | undefined, labels: Value | undefined): boolean {
  const requirements = selector?.match(/(?:[^,(]|\([^)]*\))+/g) ?? [];
  return requirements.every((requirement) => {
    const [, not, key = "", operator, operand = ""] =
      /^\s*(!?)\s*([^\s!=]+)\s*(!=|==?|notin|in)?(.*)$/s.exec(requirement) ?? [];
    const value = get(mapAt(labels), key);
    if (!operator) return (value === undefined) === (not === "!");
    const listed = value !== undefined && (operand.match(/[^\s(),]+/g) ?? [""]).some((one) => one === String(value));
    return listed !== (operator === "!=" || operator === "notin");
  });
}
