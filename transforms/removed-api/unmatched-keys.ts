// The keys that only one of the two versions has, or neither, and that the kind's own migration left alone.

import type { Edit, Field, Path, Schema, Value } from "../../src/plugin/index.ts";
import { likelyPlaces, likelySpelling } from "../shared/intent.ts";
import { dependsOnBranch } from "../shared/schema-walk.ts";
import { inWords } from "../shared/words.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isEmpty, isGarbled, isValueMap } from "./fields.ts";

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
  if (migration.resource.at("sops", "mac").exists) return;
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
  const path: (string | number)[] = [];
  const compare = (value: Value | undefined, before: Schema | undefined, after: Schema | undefined): void => {
    if (!before || !after || typeof value !== "object" || value === null) return;
    if (!isValueMap(value)) {
      for (let index = 0; index < value.length; index++) {
        path.push(index);
        compare(value[index], before.items, after.items);
        path.pop();
      }
    } else if (before.fields && after.fields) {
      let map: Field | undefined;
      for (const key in value) {
        const old = before.fields[key];
        const next = after.fields[key];
        if (path.length === 0 && key === "status" && old) continue;
        path.push(key);
        if (old && next) compare(value[key], old, next);
        else if (!after.laterFields?.[key]) {
          map ??= resource.at(...path.slice(0, -1));
          const field = map.at(key);
          if (field.key === key && !dependsOnBranch(field, resource)) unmatched.push({ field, old, next });
        }
        path.pop();
      }
    }
  };
  compare(resource.value, resource.schema, context.cluster.schema(to.apiVersion, to.kind));
  return unmatched;
}

/** Says what the edits so far do to a field, without a search through them for each key. */
function indexEdits(edits: readonly Edit[]): (field: Field) => "removed" | "changed" | undefined {
  const idsOf = (path: Path) => path.map((_, index) => path.slice(0, index + 1).join("\0"));
  const around = new Set(edits.flatMap(({ path }) => idsOf(path)));
  const targets = new Map(edits.map(({ op, path }) => [path.join("\0"), op]));
  return ({ path }) => {
    const ids = idsOf(path);
    if (ids.some((id) => targets.get(id) === "remove")) return "removed";
    return around.has(path.join("\0")) || ids.some((id) => targets.has(id)) ? "changed" : undefined;
  };
}

/** Returns whether the field is to be removed. */
function settle(
  migration: ApiMigration,
  { field, old, next }: Unmatched,
  edited: ReturnType<typeof indexEdits>,
): boolean {
  const { resource, from, to } = migration;
  const name = migration.name(field);
  if (next) {
    const isInert =
      edited(field) === "removed" || isEmpty(field) || REQUIRED_UNDER_OLD_NAME[from.kind]?.includes(String(field.key));
    if (!isInert) migration.risk(`The old version ignored ${name}, which will now take effect.`);
    return false;
  }
  if (resource.partial || edited(field)) return false;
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
