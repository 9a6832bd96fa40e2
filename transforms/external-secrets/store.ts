import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";

export function migrateStore(migration: PackMigration): void {
  const provider = migration.spec.at("provider");
  // Early releases of v1 still had these providers, so a store that is on v1 already is not told.
  for (const name of migration.version ? ["alibaba", "device42"] : []) {
    if (!provider.at(name).exists) continue;
    migration.block(provider.at(name), `current releases have no ${name} provider; move these secrets to another`);
  }
  for (const key of ["tenancy", "user"]) {
    if (provider.at("oracle", key).exists) migration.move(provider.at("oracle", key), ["auth", key]);
  }
  flattenServiceAccount(migration, provider.at("kubernetes", "auth", "serviceAccount"));
  for (const entry of provider.at("fake", "data").items()) encodeValueMap(migration, entry);
}

function flattenServiceAccount(migration: PackMigration, outer: Field): void {
  const inner = outer.at("serviceAccount");
  if (!inner.exists) return;
  const fields = inner.entries();
  if (isOpaque(inner) || inner.fragments().length > 0 || outer.entries().length > 1) {
    migration.block(inner, "serviceAccount is no longer nested in itself; move the inner fields up by hand");
    return;
  }
  const moves = fields.map((field) => field.moveTo(outer.at(String(field.key))));
  migration.change(inner, "serviceAccount is no longer nested in itself", ...moves, inner.remove());
}

/** The fake provider reads a map from a value that holds JSON. */
function encodeValueMap(migration: PackMigration, entry: Field): void {
  const map = entry.at("valueMap");
  if (!map.exists) return;
  if (map.isMap && map.fragments().length === 0 && map.entries().every((field) => field.string !== undefined)) {
    migration.move(map, ["value"], map.set(JSON.stringify(map.value)));
  } else {
    migration.block(map, "valueMap is gone; write the map as JSON in value");
  }
}
