import type { Field } from "../../../src/plugin/index.ts";
import { isEmpty } from "../fields.ts";
import type { Migration } from "../migration.ts";
import { PRESERVE } from "./keywords.ts";
import { makeStructural } from "./schema.ts";

/** What v1beta1 could say once for all versions, with its key in each version. */
const SHARED = [
  ["subresources", "subresources"],
  ["additionalPrinterColumns", "additionalPrinterColumns"],
  ["validation", "schema"],
] as const;

const OPEN_SCHEMA = { openAPIV3Schema: { type: "object", [PRESERVE]: true } };

/** Gives each version its own structural schema, subresources and columns. */
export function migrateVersions(migration: Migration, isPatch: boolean): void {
  const spec = migration.resource.at("spec");
  const [version, list] = [spec.at("version"), spec.at("versions")];
  const shared = SHARED.filter(([key]) => !isBlank(spec.at(key)));
  const preserve = keptUnknownFields(migration, spec);
  const versions = migration.itemsOf(list, "give each version a structural schema");

  for (const holder of [spec, ...versions]) {
    for (const column of migration.itemsOf(holder.at("additionalPrinterColumns"), "rename JSONPath to jsonPath")) {
      migration.move(column.at("JSONPath"), column.at("jsonPath"), "rename JSONPath to jsonPath");
    }
    const schema = holder.at(holder === spec ? "validation" : "schema");
    migration.doubtIfOpaque(schema, "make the schema structural");
    if (!isBlank(schema)) makeStructural(migration, schema.at("openAPIV3Schema"), preserve);
  }

  if (isPatch) {
    const lacksSchema = !migration.repairing && versions.some((entry) => isBlank(entry.at("schema")));
    if (shared.length > 0 || lacksSchema || (versions.length === 0 && !isEmpty(version))) {
      migration.block(spec, "a patch replaces spec.versions whole, so write each version out in it with its schema");
    }
  } else if (versions.length === 0 && (!isEmpty(list) || isEmpty(version))) {
    if (!migration.repairing || shared.length > 0) {
      migration.block(list, "list the versions under spec.versions, each with its schema, subresources and columns");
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
    if (isBlank(spec.at("validation"))) for (const entry of versions) addOpenSchema(migration, entry.at("schema"));
  }

  if (!isEmpty(list) || isEmpty(version)) migration.drop(version);
  for (const [key] of SHARED) if (isBlank(spec.at(key))) migration.drop(spec.at(key));
}

/** v1beta1 stored fields that the schema did not name, unless told not to. */
function keptUnknownFields(migration: Migration, spec: Field): boolean {
  const setting = migration.built(spec).at("preserveUnknownFields").boolean;
  return setting ?? (!migration.repairing || migration.has(spec.at("validation")) || migration.has(spec.at("version")));
}

function isBlank(field: Field): boolean {
  // The server stores an empty `subresources` as it is.
  if (field.key === "subresources" && field.isMap) return false;
  const holdsSchema = field.key === "validation" || field.key === "schema";
  return isEmpty(field) || (holdsSchema && field.at("openAPIV3Schema").state === "absent");
}

function distribute(migration: Migration, field: Field, places: readonly Field[]): void {
  const step = `move spec.${field.key} into each version${field.key === "validation" ? " as schema" : ""}`;
  const vacant = places.filter(isBlank);
  const last = vacant.pop();
  if (!last) {
    migration.block(field, `every version has its own ${places[0]?.key}, so merge spec.${field.key} into them`);
    return;
  }
  migration.change(field, step, ...vacant.map((place) => field.copyTo(place)), field.moveTo(last));
}

function addOpenSchema(migration: Migration, schema: Field): void {
  if (!isBlank(schema) || isSuppliedByPatch(migration, schema)) return;
  migration.change(schema, "add a schema that keeps every field", schema.set(OPEN_SCHEMA));
}

function isSuppliedByPatch(migration: Migration, schema: Field): boolean {
  return migration.repairing && !isBlank(migration.built(schema));
}
