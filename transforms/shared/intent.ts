// What the author of an undeclared key probably meant.

import { editDistance } from "../../src/plugin/edit-distance.ts";
import type { Field, Resource, Schema } from "../../src/plugin/index.ts";

/** How many maps away from the key to look. */
const REACH = 3;
/** The items of a list are all alike, so a few show that a key could go in any of them. */
const ITEMS_TRIED = 3;
const LONGEST_FIELD_NAME = 64;

type Ring = { readonly map: Field; readonly fields: Schema["fields"] }[];
const ringsByCenter = new WeakMap<Field, Ring[]>();

export function likelySpelling(field: Field): string | undefined {
  const key = String(field.key).toLowerCase().replace(/[-_]/g, "");
  if (key.length > LONGEST_FIELD_NAME) return undefined;
  const allowed = key.length <= 4 ? 1 : 2;
  const near = Object.entries(field.parent?.schema?.fields ?? {})
    .filter(([name]) => Math.abs(name.length - key.length) <= allowed)
    .map(([name, schema]) => ({ name, schema, edits: editDistance(key, name.toLowerCase()) }))
    .filter(({ edits, schema }) => edits === 0 || (edits <= allowed && fits(field, schema)));
  return near.sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** The nearest places that declare this key. More than one means that it cannot be told. */
export function likelyPlaces(field: Field, resource: Resource): Field[] {
  const key = field.key as string;
  for (const ring of ringsAround(field.parent as Field, resource)) {
    const places = ring
      .filter(({ map, fields }) => fields?.[key] && fits(field, fields[key]) && !isRivalSource(map, field))
      .map(({ map }) => map.at(key));
    // A place that is written already is likelier than one that would have to be made.
    const written = places.filter((place) => place.parent?.exists);
    if (places.length > 0) return written.length > 0 ? written : places;
  }
  return [];
}

/** A volume has one source, so a key of one source cannot be meant for another. */
function isRivalSource(map: Field, { parent }: Field): boolean {
  return !map.exists && [map, parent].every((each) => each?.schema?.name?.endsWith("VolumeSource"));
}

/** The maps one step away, then two, and so on. All the undeclared keys of one map share them. */
function ringsAround(center: Field, resource: Resource): Ring[] {
  const known = ringsByCenter.get(center);
  if (known) return known;
  const rings: Ring[] = [];
  const seen = new Set([idOf(center)]);
  let maps = [center];
  while (rings.length < REACH) {
    maps = maps
      .filter((map) => map.exists)
      .flatMap((map) => neighbours(map, resource))
      .filter((map) => !seen.has(idOf(map)) && seen.add(idOf(map)));
    rings.push(maps.map((map) => ({ map, fields: map.schema?.fields })));
  }
  ringsByCenter.set(center, rings);
  return rings;
}

function neighbours(map: Field, resource: Resource): Field[] {
  const inner = Object.entries(map.schema?.fields ?? {}).flatMap(([name, schema]) => {
    if (name === "status" || !(schema.items ?? schema).fields) return [];
    const child = map.at(name);
    if (schema.fields) return child.isMap || child.state === "absent" ? [child] : [];
    return Array.from({ length: ITEMS_TRIED }, (_, index) => child.at(index)).filter((item) => item.isMap);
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
