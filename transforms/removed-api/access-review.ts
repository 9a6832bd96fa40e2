import type { Migration } from "./migration.ts";

export function migrateAccessReview(migration: Migration): void {
  if (migration.to.version !== "v1") return;
  const spec = migration.resource.at("spec");
  migration.move(spec.at("group"), spec.at("groups"), "rename spec.group to groups");
}
