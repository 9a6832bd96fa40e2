// What the server does with a new custom resource: it prunes, applies defaults, and validates what is then left.

import type { ErrorObject } from "ajv";
import type { Cluster, Path, Schema, Value } from "../../../src/plugin/index.ts";
import { isValueMap, type ValueMap } from "../../shared/values.ts";
import { FILLED_LATER } from "../certainty.ts";
import { ruleFailure } from "./cel.ts";
import type { Version } from "./definitions.ts";
import { combinationErrors, keywordErrors } from "./keywords.ts";
import {
  FREE,
  holdsUnknown,
  isUnknown,
  itemsOf,
  type JsonSchema,
  PLACEHOLDER,
  propertyOf,
  schemaOf,
  UNKNOWN,
  type ValidationRule,
  valuesOf,
} from "./schema.ts";

export type Fault = { readonly path: Path } & (
  | { readonly kind: "keyword"; readonly error: Pick<ErrorObject, "keyword" | "schema" | "data"> }
  | { readonly kind: "required" }
  | { readonly kind: "pruned"; readonly schema: JsonSchema; readonly outer: JsonSchema | undefined }
  | { readonly kind: "duplicate"; readonly keys: readonly string[]; readonly first: number }
  | { readonly kind: "rule"; readonly rule: ValidationRule; readonly missing?: string | undefined }
);

/** After a fault of one of these keywords, the server does not run the rules. */
const BLOCKING = /^(?:type|format|enum|max(?:Length|Items|Properties))$/;
const COUNTS = /^(?:enum|m..(?:Items|Properties))$/;
const UNSETTLED = new RegExp(`${PLACEHOLDER.source}|${FILLED_LATER.source}`);
const TEXT: JsonSchema = { type: "string" };
const REPLICAS: JsonSchema = { type: "integer", minimum: 0, maximum: 2 ** 31 - 1 };
const EMBEDDED: JsonSchema = { required: ["apiVersion", "kind"] };
const EMBEDDED_METADATA: JsonSchema = { properties: { name: { type: "string", pattern: "^[^/%]*$" } } };
const EMBEDDED_TYPE: Readonly<Record<string, JsonSchema>> = {
  apiVersion: { type: "string", minLength: 1, pattern: "^[^/]*(/[^/]*)?$" },
  kind: { type: "string", maxLength: 63, pattern: "^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$" },
};

/** `hasBranches`: it is one rendering of a template, so what it holds is judged, and not how that adds up. */
export function faultsIn(object: ValueMap, version: Version, cluster: Cluster, hasBranches: boolean): Fault[] {
  return new Admission(version, cluster, hasBranches).run(object);
}

class Admission {
  private readonly faults: Fault[] = [];
  private readonly path: (string | number)[] = [];
  private readonly ruled: { path: Path; value: Value; schema: JsonSchema }[] = [];
  /** False inside a status that the server drops. */
  private validates = true;

  constructor(
    private readonly version: Version,
    private readonly cluster: Cluster,
    private readonly hasBranches: boolean,
  ) {}

  run(object: ValueMap): Fault[] {
    const { faults, version } = this;
    const stored = this.admit(object, version.schema, undefined, false);
    this.checkReplicas(stored);
    // The server makes up the name of an object that has only a `generateName`.
    const { metadata } = stored as ValueMap;
    if (isValueMap(metadata) && !metadata.name) Object.assign(metadata, { name: UNKNOWN });
    const isBlocked = faults.some(
      (fault) => fault.kind === "required" || (fault.kind === "keyword" && BLOCKING.test(fault.error.keyword)),
    );
    if (isBlocked || !this.cluster.atLeast("1.25")) return faults;
    for (const { path, value, schema } of this.ruled) {
      for (const rule of schema["x-kubernetes-validations"] ?? []) {
        const failure = ruleFailure(rule?.rule, value, schema);
        if (failure) faults.push({ kind: "rule", path, rule, missing: failure.missing });
      }
    }
    return faults;
  }

  /** Returns the value as it would be stored. `keeps`: the list that holds it preserves unknown fields. */
  private admit(written: Value, schema: JsonSchema, outer: JsonSchema | undefined, keeps: boolean): Value {
    if (typeof written === "string" && UNSETTLED.test(written)) return UNKNOWN;
    if (written === null && schema.nullable) return null;
    const preserves = keeps || schema["x-kubernetes-preserve-unknown-fields"] === true;
    let value = written;
    if (Array.isArray(written)) value = this.admitList(written, schema, outer, preserves);
    else if (isValueMap(written))
      value = this.admitMap(written, takesMap(schema) ? schema : FREE, outer, preserves || !takesMap(schema));
    if (this.validates && schema !== FREE) this.validate(value, schema);
    return value;
  }

  private admitList(list: readonly Value[], schema: JsonSchema, outer: JsonSchema | undefined, keeps: boolean): Value {
    const items = itemsOf(schema);
    return list.map((item, index) => {
      this.path.push(index);
      const value = this.admit(item ?? (items.nullable ? null : (items.default ?? null)), items, outer, keeps);
      this.path.pop();
      return value;
    });
  }

  private admitMap(map: ValueMap, schema: JsonSchema, outer: JsonSchema | undefined, keeps: boolean): Value {
    const { path, version } = this;
    const isRoot = path.length === 0;
    const isResource = isRoot || schema["x-kubernetes-embedded-resource"] === true;
    const stored: Record<string, Value> = {};
    const keys = Object.keys(map);
    const isOpen = keys.some((key) => UNSETTLED.test(key));
    if (!isOpen) for (const key of defaultedKeys(schema)) if (!Object.hasOwn(map, key)) keys.push(key);
    for (const key of keys) {
      // No JavaScript object can be assigned the key `__proto__`.
      if ((isOpen && UNSETTLED.test(key)) || key === "__proto__") {
        stored[UNKNOWN] = UNKNOWN;
        continue;
      }
      const own = (isResource && this.envelope(key, schema, isRoot)) || propertyOf(schema, key) || valuesOf(schema);
      path.push(key);
      if (own || keeps || !version.prunes) {
        const written = Object.hasOwn(map, key) ? map[key] : undefined;
        const value = written === null && (own ?? FREE).nullable ? null : (written ?? own?.default ?? undefined);
        const isDropped = isRoot && key === "status" && version.hasStatus;
        if (isDropped) this.validates = false;
        if (value !== undefined) stored[key] = this.admit(value, own ?? FREE, schema, false);
        if (isDropped) {
          this.validates = true;
          delete stored[key];
        }
      } else {
        this.faults.push({ kind: "pruned", path: [...path], schema, outer });
      }
      path.pop();
    }
    if (isResource && !isRoot && this.validates) this.validate(stored, EMBEDDED);
    return stored;
  }

  /** The schema of a field that every object has. */
  private envelope(key: string, schema: JsonSchema, isRoot: boolean): JsonSchema | undefined {
    if (key === "metadata") return metadataSchema(this.cluster, isRoot ? propertyOf(schema, key) : EMBEDDED_METADATA);
    if (key !== "apiVersion" && key !== "kind") return undefined;
    return isRoot ? (propertyOf(schema, key) ?? TEXT) : EMBEDDED_TYPE[key];
  }

  private validate(value: Value, schema: JsonSchema): void {
    const { faults, path } = this;
    const errors = keywordErrors(value, schema);
    const wrongType = errors.find(({ keyword }) => keyword === "type");
    for (const error of wrongType ? [wrongType] : errors) {
      const isCollection = typeof value === "object";
      if (isCollection && COUNTS.test(error.keyword) && (this.hasBranches || hidesSize(value, error))) continue;
      if (error.keyword !== "required" || !Object.hasOwn(value as ValueMap, UNKNOWN)) this.add(error);
      // One reason is enough for a scalar.
      if (!isCollection) break;
    }
    if (wrongType || (this.hasBranches && typeof value === "object")) return;
    if (errors.length === 0 && (schema.allOf || schema.anyOf || schema.oneOf || schema.not) && !holdsUnknown(value)) {
      for (const error of combinationErrors(value, schema)) this.add(error);
    }
    if (Array.isArray(value) && value.length > 1)
      for (const fault of duplicatesIn(value, schema, path)) faults.push(fault);
    if (Array.isArray(schema["x-kubernetes-validations"])) this.ruled.push({ path: [...path], value, schema });
  }

  private add(error: ErrorObject): void {
    const inner = error.instancePath.split("/").slice(1);
    const steps = inner.map((step) =>
      /^\d+$/.test(step) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~"),
    );
    const path = [...this.path, ...steps];
    if (error.keyword === "required")
      this.faults.push({ kind: "required", path: [...path, error.params.missingProperty] });
    else this.faults.push({ kind: "keyword", path, error });
  }

  /** The field that the scale subresource reads must hold a count. */
  private checkReplicas(stored: Value): void {
    const { replicas } = this.version;
    if (!replicas || this.faults.some(({ path }) => String(path) === String(replicas))) return;
    const value = replicas.reduce<Value | undefined>((map, key) => (isValueMap(map) ? map[key] : undefined), stored);
    if (value === undefined || value === null || isUnknown(value)) return;
    const [error] = keywordErrors(value, REPLICAS);
    if (error) this.faults.push({ kind: "keyword", path: replicas, error });
  }
}

/** The fields of a map that should be something else are no further faults. */
function takesMap(schema: JsonSchema): boolean {
  return (schema.type ?? "object") === "object" && !schema["x-kubernetes-int-or-string"];
}

/** A placeholder may stand for any number of members, or for a null that is then dropped. */
function hidesSize(collection: Value, { keyword }: ErrorObject): boolean {
  return keyword === "enum" ? holdsUnknown(collection) : Object.values(collection ?? {}).some(isUnknown);
}

function* duplicatesIn(list: readonly Value[], schema: JsonSchema, path: Path): Generator<Fault> {
  const type = schema["x-kubernetes-list-type"];
  const keys = type === "map" ? schema["x-kubernetes-list-map-keys"] : [];
  if ((type !== "map" && type !== "set") || !Array.isArray(keys) || holdsUnknown(keys)) return;
  const seen = new Map<string, number>();
  for (const [index, item] of list.entries()) {
    if (type === "map" && (!isValueMap(item) || Object.hasOwn(item, UNKNOWN))) continue;
    const identity = type === "map" ? keys.map((key) => (item as ValueMap)[key]) : item;
    if (holdsUnknown(identity) || (typeof identity === "number" && Math.abs(identity) > Number.MAX_SAFE_INTEGER))
      continue;
    const text = JSON.stringify(identity, (_, each) =>
      isValueMap(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
    );
    const first = seen.get(text);
    if (first === undefined) seen.set(text, index);
    else yield { kind: "duplicate", path: [...path, index], keys, first };
  }
}

const defaulted = new WeakMap<JsonSchema, string[]>();

function defaultedKeys(schema: JsonSchema): string[] {
  let keys = defaulted.get(schema);
  if (!keys) {
    const { properties = {} } = schema;
    keys = Object.keys(properties).filter((key) => schemaOf(properties[key]).default != null && !isUnknown(key));
    defaulted.set(schema, keys);
  }
  return keys;
}

const metadataSchemas = new WeakMap<Cluster | JsonSchema, JsonSchema>();

/** ObjectMeta, of which a CRD may restrict only the two names. */
function metadataSchema(cluster: Cluster, declared: JsonSchema | undefined): JsonSchema {
  const base = metadataSchemas.get(cluster) ?? fromBuiltIn(cluster.schema("v1", "ConfigMap")?.fields?.metadata);
  metadataSchemas.set(cluster, base);
  if (!declared?.properties) return base;
  const { name = TEXT, generateName = TEXT } = declared.properties;
  const schema = metadataSchemas.get(declared) ?? { ...base, properties: { ...base.properties, name, generateName } };
  metadataSchemas.set(declared, schema);
  return schema;
}

function fromBuiltIn(schema: Schema | undefined): JsonSchema {
  const { type = "any", fields, values, items } = schema ?? {};
  if (type === "any" || (type === "object" && !values && Object.keys(fields ?? {}).length === 0)) return FREE;
  return {
    type,
    nullable: true,
    ...(fields && {
      properties: Object.fromEntries(Object.entries(fields).map(([key, each]) => [key, fromBuiltIn(each)])),
    }),
    ...(values && { additionalProperties: fromBuiltIn(values) }),
    ...(items && { items: fromBuiltIn(items) }),
  };
}
