import { isOpaque } from "./fields.ts";
import type { Migration } from "./migration.ts";

const STEP = "move the fields of spec to the top, runtimeHandler as handler";

export function migrateRuntimeClass(migration: Migration): void {
  const { resource, to } = migration;
  const spec = resource.at("spec");
  if (to.version === "v1alpha1" || !migration.has(spec)) return;
  if (isOpaque(spec)) migration.block(spec, STEP);
  for (const field of spec.entries()) {
    const key = field.key === "runtimeHandler" ? "handler" : String(field.key);
    migration.move(field, resource.at(key), STEP, { before: "spec" });
  }
  migration.drop(spec, STEP);
}
