// The run's CRDs, by the kind that they define. Each is read only when an object of its kind is met.

import type { Context, Resource } from "../../../src/plugin/index.ts";
import { isValueMap, mapOf } from "../../shared/values.ts";
import { FREE, isUnknown, type JsonSchema, schemaOf, unconditional } from "./schema.ts";

export interface Version {
  readonly name: string;
  readonly served: boolean;
  readonly deprecated: boolean;
  readonly deprecationWarning: string | undefined;
  readonly schema: JsonSchema;
  readonly prunes: boolean;
  /** The server drops the `status` of a new object. */
  readonly hasStatus: boolean;
  /** The field that the scale subresource reads. */
  readonly replicas: readonly string[] | undefined;
}

export interface Definition {
  readonly resource: Resource;
  readonly isNamespaced: boolean;
  readonly versions: readonly Version[];
  /** A template hides its group or some of its versions. */
  readonly isHidden: boolean;
}

/** A condition that opens inside the CRD, and not around it. */
const INNER_BRANCH = /^spec:[\s\S]*(?:\{\{-?\s*(?:if|range|with|else)\b|\{%|%\{)/m;

const indexes = new WeakMap<readonly Resource[], Map<string, Resource[]>>();
const definitions = new WeakMap<Resource, Definition>();

/** Those that define the kind, or may. A patch defines nothing, and has no `names`. */
export function definitionsOf(group: string, kind: string, context: Context): Definition[] {
  const all = context.objects("CustomResourceDefinition", kind);
  let index = indexes.get(all);
  if (!index) {
    index = new Map();
    for (const resource of all) {
      const key = `${resource.at("spec", "group").string ?? ""} ${resource.at("spec", "names", "kind").string}`;
      if (!index.has(key)) index.set(key, []);
      if (resource.apiVersion?.startsWith("apiextensions.k8s.io/") !== false) index.get(key)?.push(resource);
    }
    indexes.set(all, index);
  }
  const ofAnyGroup = index.get(` ${kind}`)?.filter((resource) => resource.at("spec", "group").opaque);
  return [...(index.get(`${group} ${kind}`) ?? []), ...(ofAnyGroup ?? [])].map((resource) => {
    const definition = definitions.get(resource) ?? read(resource);
    definitions.set(resource, definition);
    return definition;
  });
}

function read(resource: Resource): Definition {
  const field = resource.at("spec");
  const spec = mapOf(INNER_BRANCH.test(resource.source) ? unconditional(field) : field.value);
  const listed = Array.isArray(spec.versions) ? spec.versions : [spec.versions ?? { name: spec.version ?? null }];
  const named = listed.map(mapOf).filter(({ name }) => typeof name === "string" && !isUnknown(name));
  // v1beta1 keeps unknown fields unless it is told not to, and so does the CRD that it is migrated to.
  const keeps = spec.preserveUnknownFields ?? resource.apiVersion !== "apiextensions.k8s.io/v1";
  const versions = named.map((version): Version => {
    const holder = version.schema ?? spec.validation;
    const schema = isValueMap(holder) ? holder.openAPIV3Schema : holder;
    const subresources = version.subresources ?? spec.subresources;
    const { specReplicasPath } = mapOf(mapOf(subresources).scale);
    const { deprecationWarning } = version;
    return {
      name: version.name as string,
      served: version.served !== false,
      deprecated: version.deprecated === true,
      deprecationWarning:
        typeof deprecationWarning === "string" && !isUnknown(deprecationWarning) ? deprecationWarning : undefined,
      schema: schema == null ? FREE : schemaOf(schema),
      prunes: keeps === false,
      hasStatus: isUnknown(subresources) || mapOf(subresources).status != null || Object.keys(version).some(isUnknown),
      replicas: typeof specReplicasPath === "string" ? specReplicasPath.split(".").slice(1) : undefined,
    };
  });
  const isHidden = isUnknown(spec.group) || named.length < listed.length || named.length === 0;
  return {
    resource,
    isNamespaced: spec.scope === "Namespaced",
    versions: isUnknown(spec.group) ? [] : versions,
    isHidden,
  };
}

/** The order of Kubernetes: v1alpha1, v2alpha1, v1beta1, v1, v2. A name of another form comes first. */
export function maturity(version: string): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return major ? (stage === "alpha" ? 1 : stage === "beta" ? 2 : 3) * 1e12 + Number(major) * 1e3 + Number(minor) : 0;
}
