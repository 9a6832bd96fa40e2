import type { Field, Value } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";

const LONE_PLACEHOLDER = /^(\$\w+|\$\{.*\}|\{\{.*\}\})$/s;

/** A placeholder with no quotes or text around it, which may stand for a value of any type. */
export function isUntyped(field: Field): boolean {
  return isOpaque(field) && !field.quoted && LONE_PLACEHOLDER.test(field.text ?? "");
}

/** v2 took a string as shorthand for many a list or map. `expand` gives the long form. */
export function expandShorthand(
  migration: PackMigration,
  field: Field,
  summary: string,
  expand: (text: string) => Value,
): void {
  if (!migration.has(field) || field.isList || field.isMap || field.value === null) return;
  if (isOpaque(field) && /\bto(Yaml|Json)\b/.test(field.text ?? "")) {
    migration.unseen(field);
    return;
  }
  if (isUntyped(field)) migration.risk(field, `the placeholder in ${field.key} is taken to give a string`);
  migration.change(
    field,
    summary,
    field.set(expand(typeof field.value === "string" ? field.value : (field.text ?? ""))),
  );
}

export function wrapInList(migration: PackMigration, field: Field): void {
  expandShorthand(migration, field, `${field.key} is a list`, (text) => [text]);
}
