import type { Cluster, Field, Path, Resource, Schema } from "../../src/plugin/index.ts";
import { schemaAt } from "../shared/paths.ts";
import { TYPE_NAMES } from "../shared/words.ts";

/** What a cluster takes in a key or a value that holds a placeholder. */
export interface Slot {
  readonly type: Schema["type"];
  /** What belongs here, such as "a quantity", if a placeholder cannot stand for it. */
  readonly needs?: string;
  /** The cluster takes any text here, but a lone placeholder would become a password or a setting. */
  readonly wholeValueOf?: string;
  readonly base64?: boolean;
  /** No schema says so: it follows from the names of the keys, inside a custom resource. */
  readonly isGuess?: boolean;
}

const NEEDS: Partial<Record<Schema["type"], string>> = {
  ...TYPE_NAMES,
  quantity: "a quantity",
  "int-or-string": "a number, a percentage or a port's name",
};

/** The string fields of built-in kinds whose format has no room for `$` or braces. */
const NAME_KEY = /^(?:name|namespace|key|topologyKey|hosts?|hostname|subdomain|kind|apiVersion|apiGroup)$|[a-z]Name$/;
const ADDRESS_KEY = /^(?:ip|cidr|except|clusterIPs?|externalIPs|hostIP|loadBalancerSourceRanges|nameservers)$/;
const LABEL_MAPS = new Set<unknown>(["labels", "matchLabels", "nodeSelector", "selector"]);
const DATA_MAPS = new Set<unknown>(["data", "stringData", "binaryData"]);

/**
 * The schema to read a resource by. `resolve` gives a field's text once substituted, for `apiVersion: $API`.
 * An `apiVersion` that lacks its group is mended only after substitution, so the kind alone decides there.
 */
export function rootSchema(resource: Resource, cluster: Cluster, resolve: (field: Field) => string) {
  if (resource.schema) return resource.schema;
  const apiVersion = resolve(resource.at("apiVersion"));
  const kind = resolve(resource.at("kind"));
  const api = cluster.api(apiVersion, kind) ?? (apiVersion.includes(".") ? undefined : cluster.apis(kind).at(-1));
  return api && cluster.schema(api.apiVersion, kind);
}

export function valueSlot(field: Field, resource: Resource, root: Schema | undefined): Slot {
  const path = field.path.slice(resource.path.length);
  const schema = field.schema ?? schemaAt(root, path);
  if (!schema || schema.type === "any")
    return { ...conventionalSlot(path), isGuess: path.length > 1 && path[0] !== "metadata" };
  const { type } = schema;
  if (type !== "string") return { type, needs: NEEDS[type] };
  if (schema.enum) return { type, needs: `one of ${schema.enum.join(", ")}` };

  if (path.length === 2 && DATA_MAPS.has(path[0])) {
    const secret = root?.fields?.stringData !== undefined;
    if (path[0] === (secret ? "data" : "binaryData")) return { type, needs: "base64 text", base64: true };
    return secret ? { type, wholeValueOf: "a Secret's entry" } : { type };
  }
  if (schemaAt(root, path.slice(0, -1))?.values)
    return LABEL_MAPS.has(path.at(-2)) ? { type, needs: "a label" } : { type };
  const key = String(path.findLast((step) => typeof step === "string"));
  if (NAME_KEY.test(key)) return { type, needs: "a name" };
  if (ADDRESS_KEY.test(key)) return { type, needs: "an address" };
  return { ...conventionalSlot(path), type };
}

export function keySlot(field: Field, resource: Resource, root: Schema | undefined): Slot {
  const parent = field.path.slice(resource.path.length, -1);
  const checked =
    LABEL_MAPS.has(parent.at(-1)) ||
    parent.at(-1) === "annotations" ||
    (parent.length === 1 && DATA_MAPS.has(parent[0])) ||
    schemaAt(root, parent)?.fields !== undefined;
  return checked && (root || parent[0] === "metadata") ? { type: "string", needs: "a key" } : { type: "string" };
}

/** What holds in every kind, custom ones included. */
function conventionalSlot(path: Path): Slot {
  const [grandparent, parent, key] = [path.at(-3), path.at(-2), path.at(-1)];
  const type = "string";
  if (path.length === 1 && (key === "apiVersion" || key === "kind")) return { type, needs: "a name" };
  if (parent === "metadata" && (key === "name" || key === "namespace" || key === "generateName")) {
    return { type, needs: "a name" };
  }
  if (parent === "matchLabels" || parent === "nodeSelector") return { type, needs: "a label" };
  if (grandparent === "metadata" && parent === "labels") return { type, needs: "a label" };
  if (grandparent === "metadata" && parent === "annotations") return { type };
  if (grandparent === "env" && key === "value") return { type, wholeValueOf: "an env entry" };
  if (key === "image") return { type, needs: "an image" };
  return { type: "any" };
}
