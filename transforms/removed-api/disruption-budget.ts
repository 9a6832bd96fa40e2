import type { ApiMigration } from "./api-migration.ts";
import { isEmpty, isHidden } from "./fields.ts";

const SELECTOR_KEYS = ["matchLabels", "matchExpressions"];

export function migrateDisruptionBudget(migration: ApiMigration): void {
  if (migration.repairing || migration.resource.partial) return;
  const selector = migration.resource.at("spec", "selector");
  const built = migration.built(selector);
  if (!selector.isMap || isHidden(built) || !SELECTOR_KEYS.every((key) => isEmpty(built.at(key)))) return;
  // The server ignores any other key, so the selector is empty all the same.
  if (!built.entries().every(isEmpty)) {
    migration.block(
      "spec.selector has no matchLabels, so it matched no pods and would now match all of them. Put its labels under matchLabels.",
    );
    return;
  }
  migration.removeMap(selector, "remove the empty selector");
  migration.warn(
    selector,
    "An empty selector matched no pods, but matches every pod of the namespace in policy/v1. The fix removes it, so the budget still protects no pods. Add a selector if it should.",
  );
}
