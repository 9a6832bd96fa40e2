import type { Field, Placement, Value } from "../../src/plugin/index.ts";

export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  return a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
}

/** A template writes this collection, or entries of it, so not all that it holds can be seen. */
export function isHidden(field: Field): boolean {
  return (field.state === "unknown" && !field.isMap && !field.isList) || field.fragments().length > 0;
}

/** Absent, or one of the empty values that generators write for an absent field. */
export function isEmpty(field: Field): boolean {
  if (field.state === "absent" || field.string === "") return true;
  const { value } = field;
  return typeof value === "object" && value !== null && Object.keys(value).length === 0 && !isHidden(field);
}

/** A key that swallowed a comment, a colon or pasted white space, so that real content may hang under it. */
export function isGarbled(key: Field["key"]): boolean {
  return typeof key === "string" && /[^!-~]|[:#"]|^\/[/*]/.test(key);
}

/** Puts a new setting above the bulky field that usually ends a map, where a reader looks for it. */
export function above(parent: Field, key: string): Placement {
  return parent.at(key).exists ? { before: key } : {};
}
