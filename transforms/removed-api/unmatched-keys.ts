// The keys that only one of the two versions has, or neither, and that the kind's own migration left alone.

import type { Edit, Field, Schema, Value } from "../../src/plugin/index.ts";
import { likelyPlaces, likelySpelling } from "../shared/intent.ts";
import { dependsOnBranch, fieldAt, type Visit } from "../shared/schema-walk.ts";
import { mapOf, type ValueMap } from "../shared/values.ts";
import { inWords } from "../shared/words.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isEmpty, isGarbled } from "./fields.ts";

/** New names of fields that the old version required. An object with only these never ran, so nothing comes alive. */
const REQUIRED_UNDER_OLD_NAME: Readonly<Record<string, readonly string[]>> = {
  CustomResourceDefinition: ["jsonPath", "webhook"],
  HorizontalPodAutoscaler: ["metric", "target", "describedObject", "type", "value", "averageValue"],
  Ingress: ["service"],
  ResourceClaim: ["exactly"],
  ResourceClaimTemplate: ["exactly"],
  RuntimeClass: ["handler"],
};

/** Beyond this many, the message counts the removed keys and does not name them. */
const MOST_KEYS_NAMED = 3;

/** `old` and `next` are what the two versions take at this key. */
interface Unmatched {
  readonly field: Field;
  readonly old: Schema | undefined;
  readonly next: Schema | undefined;
}

export function migrateUnmatchedKeys(migration: ApiMigration): void {
  // SOPS adds a key of its own, and takes it out before the cluster sees the object.
  if (mapOf(mapOf(migration.resource.value).sops).mac !== undefined) return;
  const unmatched = findUnmatched(migration);
  if (unmatched.length === 0) return;
  const edited = indexEdits(migration.edits);
  const removals = unmatched.filter((each) => settle(migration, each, edited)).map(({ field }) => field);
  const [first] = removals;
  if (!first) return;
  const names =
    removals.length > MOST_KEYS_NAMED
      ? `${removals.length} unknown keys`
      : inWords(removals.map((field) => migration.name(field)));
  // They go first, since a later edit may move the map that holds them.
  const others = migration.edits.splice(0);
  migration.change(first, `remove ${names}`);
  for (const field of removals) migration.edits.push(field.remove());
  for (const edit of others) migration.edits.push(edit);
}

function findUnmatched({ resource, to, context }: ApiMigration): Unmatched[] {
  const unmatched: Unmatched[] = [];
  const after = context.cluster.schema(to.apiVersion, to.kind);
  const root = { parent: undefined, key: "", value: resource.value, schema: resource.schema, field: resource };
  if (root.schema && after) compare(root, after, unmatched);
  return unmatched.filter(({ field }) => !dependsOnBranch(field, resource));
}

/** The visit has the old version's schema. */
function compare(parent: Visit, after: Schema, unmatched: Unmatched[]): void {
  const { value: collection } = parent;
  const before = parent.schema as Schema;
  if (Array.isArray(collection)) {
    const schema = before.items;
    if (!schema || !after.items || (schema.type !== "object" && schema.type !== "array")) return;
    for (let key = 0; key < collection.length; key++) {
      const value: Value = collection[key];
      if (typeof value === "object" && value)
        compare({ parent, key, value, schema, field: undefined }, after.items, unmatched);
    }
    return;
  }
  const oldFields = before.fields;
  const newFields = after.fields;
  if (!oldFields || !newFields) return;
  for (const key in collection as ValueMap) {
    const value = (collection as ValueMap)[key];
    const old = oldFields[key];
    const next = oldFields === newFields ? old : newFields[key];
    if (old && key === "status" && !parent.parent) continue;
    if (old && next) {
      if (typeof value === "object" && value)
        compare({ parent, key, value, schema: old, field: undefined }, next, unmatched);
    } else if (!after.laterFields?.[key]) {
      const field = fieldAt(parent).at(key);
      if (field.key === key) unmatched.push({ field, old, next });
    }
  }
}

/** A tree of the paths that edits name, with the last operation at each. */
interface Edited {
  op: string | undefined;
  readonly below: Map<string, Edited>;
}

/** Says what the edits so far do to a field, without a search through them for each key. */
function indexEdits(edits: readonly Edit[]): (field: Field) => "removed" | "changed" | undefined {
  const root: Edited = { op: undefined, below: new Map() };
  for (const { op, path } of edits) {
    let place = root;
    for (const step of path) {
      const next = place.below.get(String(step)) ?? { op: undefined, below: new Map() };
      place.below.set(String(step), next);
      place = next;
    }
    place.op = op;
  }
  return ({ path }) => {
    let place: Edited | undefined = root;
    let isChanged = false;
    for (const step of path) {
      place = place?.below.get(String(step));
      if (place?.op === "remove") return "removed";
      isChanged ||= place?.op !== undefined;
    }
    return isChanged || place ? "changed" : undefined;
  };
}

/** Returns whether the field is to be removed. */
function settle(
  migration: ApiMigration,
  { field, old, next }: Unmatched,
  edited: ReturnType<typeof indexEdits>,
): boolean {
  const { resource, from, to } = migration;
  if (next) {
    const isInert =
      edited(field) === "removed" || isEmpty(field) || REQUIRED_UNDER_OLD_NAME[from.kind]?.includes(String(field.key));
    if (!isInert) migration.risk(`The old version ignored ${migration.name(field)}, which will now take effect.`);
    return false;
  }
  if (resource.partial || edited(field)) return false;
  const name = migration.name(field);
  if (isGarbled(field.key)) {
    migration.block(`The key ${JSON.stringify(field.key)} cannot be a field. Correct it first.`);
    return false;
  }
  if (old) {
    // An obstacle that the kind's own migration met is most likely why this field is still here.
    if (!isEmpty(field) && !migration.isWithheld)
      migration.block(`${to.apiVersion} has no ${name}. Remove it, or write it as that version requires.`);
    return isEmpty(field);
  }
  const goes = isLeftOver(field, migration);
  const remedy = goes ? ", so the fix removes it." : ". Correct or remove it.";
  migration.warn(field, `${name} is not a field. The old server ignored it, but kubectl now refuses it${remedy}`);
  return goes;
}

/** One plain setting that shows no sign of being meant as something else. */
function isLeftOver(field: Field, { resource }: ApiMigration): boolean {
  const isOneSetting = isEmpty(field) || (field.text !== undefined && !field.text.includes("\n"));
  // Labels written straight into a selector belong under matchLabels.
  const mayBeLabel = field.parent?.schema?.name === "LabelSelector" || !/^[\w-]+$/.test(String(field.key));
  return isOneSetting && !mayBeLabel && !likelySpelling(field) && likelyPlaces(field, resource).length === 0;
}
