import type { ApiMigration } from "./api-migration.ts";
import { isHidden } from "./fields.ts";

const STEP = "move the fields of spec to the top level, where runtimeHandler is called handler";

export function migrateRuntimeClass(migration: ApiMigration): void {
  const { resource, to } = migration;
  const spec = resource.at("spec");
  if (to.version === "v1alpha1" || !migration.has(spec)) return;
  if (isHidden(spec))
    migration.block("A placeholder supplies fields of spec. Move them to the top level by hand.", spec);
  for (const field of spec.entries()) {
    const key = field.key === "runtimeHandler" ? "handler" : String(field.key);
    migration.moveTo(field, resource.at(key), { step: STEP, before: "spec" });
  }
  migration.removeMap(spec, STEP);
}
