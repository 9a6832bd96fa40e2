import type { Context, Edit, Field, Value } from "../../src/plugin/index.ts";

import type { CheckName } from "./page.ts";

/** Reports a deprecated key. Its fix is unsafe, since the server stores another object afterwards. */
export function reportKey(
  { report }: Context,
  check: CheckName,
  field: Field,
  message: string,
  edits?: readonly Edit[],
): void {
  report(field, message, { check, at: "key", unsafe: edits });
}

/** Removes an entry, and its map if that holds nothing else. */
export function removeEntry(entry: Field): Edit {
  const map = entry.parent;
  return map && map.entries().length === 1 && map.fragments().length === 0 ? map.remove() : entry.remove();
}

/** Undefined when the new key is there with another value, or a template may write it. */
export function renameEntry(entry: Field, key: string): Edit[] | undefined {
  const twin = entry.parent?.at(key);
  if (!twin?.exists) return twin?.state === "absent" ? [entry.rename(key)] : undefined;
  return entry.text !== undefined && twin.text === entry.text && !twin.conditional ? [entry.remove()] : undefined;
}

/**
 * Puts a field in an annotation's place. Undefined when the annotation could not be read (`value` is undefined), when
 * the field disagrees with it, or when a template decides either.
 */
export function annotationToField(annotation: Field, field: Field, value: Value | undefined): Edit[] | undefined {
  if (value === undefined || isConditional(annotation) || isConditional(field)) return undefined;
  if (field.state === "absent") return [field.set(value), removeEntry(annotation)];
  return isEqual(field.value, value) ? [removeEntry(annotation)] : undefined;
}

/** The same for a list, which gains the items that it lacks. */
export function annotationToItems(
  annotation: Field,
  list: Field,
  items: readonly Value[] | undefined,
): Edit[] | undefined {
  if (!items || isConditional(annotation) || isConditional(list)) return undefined;
  if (list.state !== "absent" && !list.isList) return undefined;
  const lacking = items.filter((item) => !list.items().some((present) => isEqual(present.value, item)));
  return [...lacking.map((item) => list.append(item)), removeEntry(annotation)];
}

/** A condition around the whole object binds all its fields alike, so it does not count. */
export function isConditional(field: Field): boolean {
  return field.parent !== undefined && (field.conditional || isConditional(field.parent));
}

function isEqual(a: Value | undefined, b: Value | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const others = new Map(Object.entries(b));
  const entries = Object.entries(a);
  return entries.length === others.size && entries.every(([key, value]) => isEqual(value, others.get(key)));
}
