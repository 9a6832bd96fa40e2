import type { Field, Migration } from "../../src/plugin/index.ts";

export function migrateStore(migration: Migration): void {
  const provider = migration.resource.at("spec", "provider");
  // Early releases of v1 still had these providers, so a store that is already at v1 is not blocked.
  for (const name of migration.goal.to ? ["alibaba", "device42"] : []) {
    if (!provider.at(name).exists) continue;
    migration.block(`The ${name} provider is gone too. Move these secrets to another provider.`, provider.at(name));
  }
  for (const key of ["tenancy", "user"]) {
    if (provider.at("oracle", key).exists)
      migration.moveTo(provider.at("oracle", key), provider.at("oracle", "auth", key));
  }
  flattenServiceAccount(migration, provider.at("kubernetes", "auth", "serviceAccount"));
  for (const entry of provider.at("fake", "data").items()) encodeValueMap(migration, entry);
}

function flattenServiceAccount(migration: Migration, outer: Field): void {
  const inner = outer.at("serviceAccount");
  if (!inner.exists) return;
  const fields = inner.entries();
  if (inner.opaque || inner.fragments().length > 0 || outer.entries().length > 1) {
    migration.block(
      "serviceAccount no longer holds another serviceAccount. Move the inner fields up one level.",
      inner,
    );
    return;
  }
  const moves = fields.map((field) => field.moveTo(outer.at(String(field.key))));
  migration.change(inner, "move the fields of the inner serviceAccount up one level", ...moves, inner.remove());
}

/** The fake provider reads a map from a value that holds JSON. */
function encodeValueMap(migration: Migration, entry: Field): void {
  const map = entry.at("valueMap");
  if (!map.exists || !migration.has(map)) return;
  if (map.isMap && map.fragments().length === 0 && map.entries().every((field) => field.string !== undefined)) {
    migration.edits.push(map.set(JSON.stringify(map.value)));
    migration.moveTo(map, entry.at("value"), { step: "write valueMap as JSON in value" });
  } else {
    migration.block("valueMap was removed. Write the map as JSON in value.", map);
  }
}
