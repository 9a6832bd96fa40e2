import type { Field } from "../../../src/plugin/index.ts";
import { PRESERVE } from "../../shared/crd-keywords.ts";
import type { ApiMigration } from "../api-migration.ts";
import { isEmpty, isHidden } from "../fields.ts";
import { makeStructural } from "./schema.ts";

/** What v1beta1 could say once for all versions, with its key in each version. */
const SHARED = [
  ["subresources", "subresources"],
  ["additionalPrinterColumns", "additionalPrinterColumns"],
  ["validation", "schema"],
] as const;

const OPEN_SCHEMA = { openAPIV3Schema: { type: "object", [PRESERVE]: true } };

/** Gives each version its own structural schema, subresources and columns. */
export function migrateVersions(migration: ApiMigration, isPatch: boolean): void {
  const spec = migration.resource.at("spec");
  const [version, list] = [spec.at("version"), spec.at("versions")];
  const isWritten = (field: Field) => (field.exists || migration.has(field)) && !isBlank(field);
  const shared = SHARED.filter(([key]) => isWritten(spec.at(key)));
  const preserve = keptUnknownFields(migration, spec);
  const versions = migration.itemsOf(list);

  for (const holder of [spec, ...versions]) {
    for (const column of migration.itemsOf(holder.at("additionalPrinterColumns"))) {
      migration.moveTo(column.at("JSONPath"), column.at("jsonPath"), { step: "rename JSONPath to jsonPath" });
    }
    const schema = holder.at(holder === spec ? "validation" : "schema");
    migration.members(schema);
    if (isBlank(schema)) continue;
    const root = schema.at("openAPIV3Schema");
    if (root.state !== "absent") makeStructural(migration, root, preserve);
    else if (!migration.repairing || holder === spec) {
      migration.block(
        `${migration.name(schema)} has no openAPIV3Schema, so the server ignored it. Correct or remove it first.`,
        schema,
      );
    }
  }

  if (isPatch) {
    const lacksSchema = !migration.repairing && versions.some((entry) => isBlank(entry.at("schema")));
    if (shared.length > 0 || lacksSchema || (versions.length === 0 && !isEmpty(version))) {
      migration.block("A patch replaces all of spec.versions, so write each version out in it, with its schema.", spec);
    }
  } else if (versions.length === 0 && (!isEmpty(list) || isEmpty(version))) {
    if (!migration.repairing || shared.length > 0) {
      migration.block("List the versions under spec.versions, each with its schema, subresources and columns.", list);
    }
  } else {
    if (versions.length === 0) {
      const entry = { served: true, storage: true };
      // The schema is the bulk of a definition, so the diff is smallest when the list takes its place.
      const placement = { before: shared.at(-1)?.[0] ?? "version" };
      migration.change(
        version,
        "turn spec.version into spec.versions",
        list.set([entry], placement),
        version.moveTo(list.at(0, "name"), { before: "served" }),
      );
      versions.push(list.at(0));
    }
    for (const [key, ownKey] of shared)
      distribute(
        migration,
        spec.at(key),
        versions.map((entry) => entry.at(ownKey)),
      );
    if (!isWritten(spec.at("validation"))) for (const entry of versions) addOpenSchema(migration, entry.at("schema"));
  }

  if (!isEmpty(list) || isEmpty(version)) migration.remove(version);
  for (const [key] of SHARED) if (isBlank(spec.at(key))) migration.remove(spec.at(key), undefined, ["openAPIV3Schema"]);
}

/** v1beta1 stored fields that the schema did not name, unless told not to. */
function keptUnknownFields(migration: ApiMigration, spec: Field): boolean {
  const setting = migration.built(spec).at("preserveUnknownFields").boolean;
  return setting ?? (!migration.repairing || migration.has(spec.at("validation")) || migration.has(spec.at("version")));
}

function isBlank(field: Field): boolean {
  // The server stores an empty `subresources` as it is.
  if (field.key === "subresources" && field.isMap) return false;
  const holdsSchema = field.key === "validation" || field.key === "schema";
  return (
    isEmpty(field) ||
    (holdsSchema && field.isMap && !isHidden(field) && field.entries().every(({ state }) => state === "absent"))
  );
}

function distribute(migration: ApiMigration, field: Field, places: readonly Field[]): void {
  const step = `move spec.${field.key} into each version${field.key === "validation" ? " as schema" : ""}`;
  const vacant = places.filter(isBlank);
  const last = vacant.pop();
  if (!last) {
    migration.block(
      `Every version has its own ${places[0]?.key}, so merge spec.${field.key} into them by hand.`,
      field,
    );
    return;
  }
  migration.change(field, step, ...vacant.map((place) => field.copyTo(place)), field.moveTo(last));
}

function addOpenSchema(migration: ApiMigration, schema: Field): void {
  if (!isBlank(schema) || isSuppliedByPatch(migration, schema)) return;
  migration.change(schema, "add a schema that keeps every field", schema.set(OPEN_SCHEMA));
}

function isSuppliedByPatch(migration: ApiMigration, schema: Field): boolean {
  return migration.repairing && !isBlank(migration.built(schema));
}
