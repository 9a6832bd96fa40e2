import type { ApiMigration } from "./api-migration.ts";

/** Only v1alpha1 named the version to read, and kept its progress in the spec. The controller now finds both itself. */
export function migrateStorageMigration(migration: ApiMigration): void {
  if (migration.to.version === "v1alpha1") return;
  migration.remove(migration.resource.at("spec", "resource", "version"));
  migration.remove(migration.resource.at("spec", "continueToken"));
}
