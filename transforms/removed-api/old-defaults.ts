import type { Edit, Field, Placement, SetOptions, Value } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isHidden, isValueMap } from "./fields.ts";

/** A default that the new version changed. */
export interface OldDefault {
  readonly field: Field;
  /** A map holds defaults for the fields inside it. */
  readonly value: Value;
  /** What the new default does instead. */
  readonly otherwise: string;
  readonly options?: SetOptions;
}

/** Writes out the old defaults that the object relied on or, with `defaults: new`, says what will change. */
export function keepOldDefaults(migration: ApiMigration, defaults: readonly OldDefault[]): void {
  if (migration.repairing || migration.resource.partial) return;
  const kept: OldDefault[] = [];
  for (const old of defaults) {
    const { field, value, otherwise, options } = old;
    const hidden: Field[] = [];
    const edits = fillIn(migration, field, value, options, hidden);
    if (edits.length === 0 && hidden.length === 0) continue;
    if (migration.context.options.defaults === "new") {
      migration.warn(field, `${migration.name(field)} takes the new default, so ${otherwise}.`);
      continue;
    }
    if (hidden.length > 0) {
      migration.risk(
        `A placeholder may supply ${migration.name(field)}. Unless it sets ${spell(value)}, ${otherwise}.`,
      );
    }
    if (edits.length > 0) kept.push(old);
    migration.edits.push(...edits);
  }
  if (kept.length > 0) migration.note(describeKept(kept));
}

function describeKept(kept: readonly OldDefault[]): string {
  const settings = kept.map(({ field, value }) => `${field.key} ${spell(value)}`).join("; ");
  return kept.length === 1
    ? `The fix writes the old default, ${settings}. Without it, ${kept[0]?.otherwise}.`
    : `The fix writes the old defaults, so that nothing behaves differently: ${settings}.`;
}

/** Puts a new setting above the bulky field that usually ends a map, where a reader looks for it. */
export function above(parent: Field, key: string): Placement {
  return parent.at(key).exists ? { before: key } : {};
}

function fillIn(
  migration: ApiMigration,
  field: Field,
  value: Value,
  options: SetOptions | undefined,
  hidden: Field[],
): Edit[] {
  const built = migration.built(field);
  if (built.state === "absent") return [field.setDefault(value, options)];
  if (built.string === "") return [field.set(value)];

  const edits: Edit[] = [];
  if (!built.exists || (isValueMap(value) && !built.isMap && isHidden(built))) {
    hidden.push(field);
  } else if (isValueMap(value)) {
    const inner = options?.onlyIf === undefined ? undefined : { onlyIf: options.onlyIf };
    for (const [key, part] of Object.entries(value))
      edits.push(...fillIn(migration, field.at(key), part, inner, hidden));
  }
  if (field.conditional) edits.push(field.setDefault(value, options));
  return edits;
}

function spell(value: Value): string {
  if (!isValueMap(value)) return String(value);
  return inWords(Object.entries(value).map(([key, part]) => (isValueMap(part) ? spell(part) : `${key} ${part}`)));
}
