// The keys that only one of the two versions has, or neither, and that the kind's own migration left alone.
import type { Field, Path, Schema, Value } from "../../src/plugin/index.ts";
import { likelyPlaces, likelySpelling } from "../shared/intent.ts";
import { dependsOnBranch } from "../shared/schema-walk.ts";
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

export function migrateUnmatchedKeys(migration: ApiMigration): void {
  const { resource, to, context } = migration;
  // SOPS adds a key of its own, and takes it out before the cluster sees the object.
  if (resource.at("sops", "mac").exists) return;
  const path: (string | number)[] = [];

  const compare = (value: Value | undefined, before: Schema | undefined, after: Schema | undefined): void => {
    if (!before || !after || typeof value !== "object" || value === null) return;
    if (isValueMap(value) && !(before.fields && after.fields)) return;
    for (const [key, child] of Object.entries(value)) {
      if (path.length === 0 && key === "status" && before.fields?.status) continue;
      const isItem = Array.isArray(value);
      const [old, next] = isItem ? [before.items, after.items] : [before.fields?.[key], after.fields?.[key]];
      path.push(isItem ? Number(key) : key);
      if (isItem || (old && next)) compare(child, old, next);
      else if (!after.laterFields?.[key]) settle(migration, resource.at(...path), key, old, next);
      path.pop();
    }
  };
  compare(resource.value, resource.schema, context.cluster.schema(to.apiVersion, to.kind));
}

function settle(
  migration: ApiMigration,
  field: Field,
  key: string,
  old: Schema | undefined,
  next: Schema | undefined,
): void {
  const { resource, from, to, edits } = migration;
  if (field.key !== key || dependsOnBranch(field, resource)) return;
  const name = migration.name(field);
  if (next) {
    const isRemoved = edits.some(({ op, path }) => op === "remove" && startsWith(field.path, path));
    if (isRemoved || isEmpty(field) || REQUIRED_UNDER_OLD_NAME[from.kind]?.includes(key)) return;
    migration.risk(`${from.apiVersion} ignored ${name}, which will now take effect.`);
  } else if (
    resource.partial ||
    edits.some(({ path }) => startsWith(path, field.path) || startsWith(field.path, path))
  ) {
    return;
  } else if (isGarbled(key)) {
    migration.block(`The key ${JSON.stringify(key)} cannot be a field. Correct it first.`);
  } else if (old && !isEmpty(field)) {
    // An obstacle that the kind's own migration met is most likely why this field is still here.
    if (!migration.isBlocked)
      migration.block(`${to.apiVersion} has no ${name}. Remove it, or write it as that version requires.`);
  } else if (old || isLeftOver(field, migration)) {
    // First, since a later edit may move the map that holds it.
    edits.unshift(field.remove());
    migration.change(field, `remove ${name}`);
    if (!old)
      migration.warn(
        field,
        `${name} is not a field. The old server ignored it, but kubectl now refuses it, so the fix removes it.`,
      );
  } else {
    migration.warn(
      field,
      `${name} is not a field. The old server ignored it, but kubectl now refuses it. Correct or remove it.`,
    );
  }
}

/** One plain setting that shows no sign of being meant as something else. */
function isLeftOver(field: Field, { resource }: ApiMigration): boolean {
  const isOneSetting = isEmpty(field) || (field.text !== undefined && !field.text.includes("\n"));
  // Labels written straight into a selector belong under matchLabels.
  const mayBeLabel = field.parent?.schema?.name === "LabelSelector" || !/^[\w-]+$/.test(String(field.key));
  return isOneSetting && !mayBeLabel && !likelySpelling(field) && likelyPlaces(field, resource).length === 0;
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => step === path[index]);
}
