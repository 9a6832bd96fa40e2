// What the author of an undeclared key probably meant.
import type { Field, Resource, Schema } from "../../src/plugin/index.ts";
import { editDistance } from "./edit-distance.ts";

/** How many maps away from the key to look. */
const REACH = 3;
const LONGEST_FIELD_NAME = 64;

export function likelySpelling(field: Field): string | undefined {
  const key = String(field.key).toLowerCase().replace(/[-_]/g, "");
  if (key.length > LONGEST_FIELD_NAME) return undefined;
  const allowed = key.length <= 4 ? 1 : 2;
  const near = Object.entries(field.parent?.schema?.fields ?? {})
    .map(([name, schema]) => ({ name, schema, edits: editDistance(key, name.toLowerCase()) }))
    .filter(({ edits, schema }) => edits === 0 || (edits <= allowed && fits(field, schema)));
  return near.sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** The nearest places that declare this key. More than one means that it cannot be told. */
export function likelyPlaces(field: Field, resource: Resource): Field[] {
  const key = field.key as string;
  const seen = new Set([idOf(field.parent as Field)]);
  let ring = [field.parent as Field];
  for (let distance = 0; distance < REACH; distance++) {
    ring = ring
      .flatMap((map) => neighbours(map, resource))
      .filter((map) => !seen.has(idOf(map)) && seen.add(idOf(map)));
    const places = ring
      .map((map) => map.at(key))
      .filter((place) => place.parent?.schema?.fields?.[key] && fits(field, place.schema));
    // A place that is written already is likelier than one that would have to be made.
    const written = places.filter((place) => place.parent?.exists);
    if (places.length > 0) return written.length > 0 ? written : places;
    ring = ring.filter((map) => map.exists);
  }
  return [];
}

function neighbours(map: Field, resource: Resource): Field[] {
  const inner = Object.entries(map.schema?.fields ?? {}).flatMap(([name, schema]) => {
    const child = map.at(name);
    if (name === "status") return [];
    return schema.fields && (child.isMap || child.state === "absent")
      ? [child]
      : child.items().filter((item) => item.isMap);
  });
  if (map.path.length === resource.path.length) return inner;
  return [(map.parent?.isList ? map.parent.parent : map.parent) as Field, ...inner];
}

function fits(field: Field, schema: Schema | undefined): boolean {
  if (field.state !== "known" || schema?.type === "any") return true;
  if (field.isList !== (schema?.type === "array") || field.isMap !== (schema?.type === "object")) return false;
  const { fields } = schema ?? {};
  return !fields || field.entries().every(({ key }) => fields[key as string]);
}

function idOf({ path }: Field): string {
  return JSON.stringify(path);
}
