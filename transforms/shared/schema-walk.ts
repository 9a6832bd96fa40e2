import type { Cluster, Field, Resource, Schema, Value } from "../../src/plugin/index.ts";

/** `schema` is undefined for an undeclared key. `locate` holds only during the call, and is too costly to call for each value. */
type Visitor = (value: Value, schema: Schema | undefined, locate: () => Field, key: string | number) => void;

/** Visits each value of a built-in object. The server drops `status`, so that is left out. */
export function walkSchema(resource: Resource, visit: Visitor): void {
  const { schema } = resource;
  // SOPS turns numbers into strings and adds a key of its own, and undoes both before the cluster sees the object.
  if (!schema || resource.at("sops", "mac").exists) return;
  const path: (string | number)[] = [];
  const locate = () => resource.at(...path);

  function enter(key: string | number, value: Value, own: Schema | undefined): void {
    if (path.length === 0 && key === "status" && own) return;
    path.push(key);
    visit(value, own, locate, key);
    if (own) descend(value, own);
    path.pop();
  }

  function descend(value: Value | undefined, outer: Schema): void {
    if (typeof value !== "object" || value === null) return;
    const { items, fields, values } = outer;
    if (Array.isArray(value)) {
      if (items) for (let index = 0; index < value.length; index++) enter(index, value[index], items);
    } else if (fields || values) {
      const map = value as Readonly<Record<string, Value>>;
      for (const key of Object.keys(map)) enter(key, map[key] as Value, fields?.[key] ?? values);
    }
  }

  descend(resource.value, schema);
}

/** An object at a removed version is judged once it has been migrated. */
export function isServed({ apiVersion = "", kind = "" }: Resource, cluster: Cluster): boolean {
  return cluster.serves(apiVersion, kind);
}

/** A template chooses between kinds or versions, and this field may be written only for another of them. */
export function dependsOnBranch(field: Field, resource: Resource): boolean {
  const isConditional = (each: Field | undefined): boolean =>
    !!each && (each.conditional || isConditional(each.parent));
  const version = resource.at("apiVersion");
  // `conditional` is relative to where `kind` is written, so under a chosen kind even `metadata` is.
  const isChosen = version.conditional || version.state === "unknown" || resource.at("metadata").conditional;
  return isChosen && isConditional(field);
}
