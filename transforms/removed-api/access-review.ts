import type { ApiMigration } from "./api-migration.ts";

export function migrateAccessReview(migration: ApiMigration): void {
  if (migration.to.version !== "v1") return;
  const spec = migration.resource.at("spec");
  const groups = spec.at("groups");
  if (!migration.repairing && groups.exists && !spec.at("group").exists) {
    migration.remove(groups);
    migration.warn(
      groups,
      "The old version ignored spec.groups, so the fix removes it. Put it back if the review should count these groups.",
    );
  }
  migration.moveTo(spec.at("group"), spec.at("groups"), { step: "rename spec.group to groups" });
}
