import type { Field, Migration, Value } from "../../src/plugin/index.ts";
import { isUntyped } from "../shared/pack-fields.ts";

export const OBJECT_NAME = /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/;

/** v2 took a string as shorthand for many lists and maps. `expand` gives the long form. */
export function expandShorthand(
  migration: Migration,
  field: Field,
  step: string,
  expand: (text: string) => Value,
): void {
  if (!migration.has(field) || field.isList || field.isMap || field.value === null) return;
  if (field.opaque && /\bto(Yaml|Json)\b/.test(field.text ?? "")) {
    migration.unseen(field);
    return;
  }
  if (isUntyped(field)) migration.risk(`Check that the placeholder in ${field.key} gives a single string.`);
  migration.change(field, step, field.set(expand(typeof field.value === "string" ? field.value : (field.text ?? ""))));
}

export function wrapInList(migration: Migration, field: Field): void {
  expandShorthand(migration, field, `make ${field.key} a list`, (text) => [text]);
}
