import { isEmpty, isOpaque } from "./fields.ts";
import type { Migration } from "./migration.ts";

export function migrateDisruptionBudget(migration: Migration): void {
  if (migration.repairing || migration.resource.partial) return;
  const selector = migration.resource.at("spec", "selector");
  const built = migration.built(selector);
  if (!selector.isMap || isOpaque(built) || !built.entries().every(isEmpty)) return;
  migration.drop(selector, "remove the empty selector");
  migration.warn(
    selector,
    "an empty selector matched no pods, but in policy/v1 it would guard every pod in the namespace: without one the budget still matches none",
  );
}
