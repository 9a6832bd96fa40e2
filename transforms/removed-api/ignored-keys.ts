import type { Field, Path } from "../../src/plugin/index.ts";
import { likelyPlaces, likelySpelling } from "../shared/intent.ts";
import { schemaAt } from "../shared/paths.ts";
import { dependsOnBranch, walkSchema } from "../shared/schema-walk.ts";
import type { ApiMigration } from "./api-migration.ts";

/** The old server ignored a key that it did not know. Today kubectl refuses the whole object over it. */
export function migrateIgnoredKeys(migration: ApiMigration): void {
  const { resource, to, context, edits } = migration;
  const successor = context.cluster.schema(to.apiVersion, to.kind);
  if (resource.partial) return;
  walkSchema(resource, (_, schema, locate, key) => {
    if (schema) return;
    const field = locate();
    const declared = schemaAt(successor, field.path.slice(resource.path.length, -1))?.fields;
    if (!declared || declared[key] || field.key !== key || dependsOnBranch(field, resource)) return;
    if (edits.some(({ path }) => leadsInto(path, field))) return;
    const name = migration.name(field);
    if (likelySpelling(field) || likelyPlaces(field, resource).length > 0) {
      migration.warn(
        field,
        `${name} is not a field. The old server ignored it, but kubectl now refuses it. Correct or remove it.`,
      );
    } else {
      // First, since a later edit may move the map that holds it.
      edits.unshift(field.remove());
      migration.change(field, `remove ${name}`);
      migration.warn(
        field,
        `${name} is not a field. The old server ignored it, but kubectl now refuses it, so the fix removes it.`,
      );
    }
  });
}

function leadsInto(path: Path, field: Field): boolean {
  return field.path.every((step, index) => step === path[index]);
}
