import type { Migration } from "./migration.ts";

export function migrateAccessReview(migration: Migration): void {
  if (migration.to.version !== "v1") return;
  const spec = migration.resource.at("spec");
  const groups = spec.at("groups");
  if (!migration.repairing && groups.exists && !spec.at("group").exists) {
    migration.drop(groups);
    migration.warn(
      groups,
      "the old version ignored spec.groups, so it goes: put it back if the review should count them",
    );
  }
  migration.move(spec.at("group"), spec.at("groups"), "rename spec.group to groups");
}
