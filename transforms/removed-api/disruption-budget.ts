import type { ApiMigration } from "./api-migration.ts";
import { isEmpty, isHidden } from "./fields.ts";

export function migrateDisruptionBudget(migration: ApiMigration): void {
  if (migration.repairing || migration.resource.partial) return;
  const selector = migration.resource.at("spec", "selector");
  const built = migration.built(selector);
  if (!selector.isMap || isHidden(built) || !built.entries().every(isEmpty)) return;
  migration.remove(selector, "remove the empty selector");
  migration.warn(
    selector,
    "An empty selector matched no pods, but matches every pod of the namespace in policy/v1. The fix removes it, so the budget still protects no pods. Add a selector if it should.",
  );
}
