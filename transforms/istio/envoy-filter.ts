// An EnvoyFilter keeps its version, but both its own fields and Envoy's names inside it have changed.
import {
  type Context,
  type Field,
  isWrittenOut,
  Migration,
  type Resource,
  type Value,
} from "../../src/plugin/index.ts";

const CONNECTION_MANAGER = "envoy.filters.network.http_connection_manager";
const LUA = "type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua";

/** Envoy's short names for its filters, which Istio no longer matches. */
const FILTER_NAMES = new Map([
  ["envoy.cors", "envoy.filters.http.cors"],
  ["envoy.ext_authz", "envoy.filters.http.ext_authz"],
  ["envoy.fault", "envoy.filters.http.fault"],
  ["envoy.grpc_web", "envoy.filters.http.grpc_web"],
  ["envoy.http_connection_manager", CONNECTION_MANAGER],
  ["envoy.lua", "envoy.filters.http.lua"],
  ["envoy.router", "envoy.filters.http.router"],
  ["envoy.tcp_proxy", "envoy.filters.network.tcp_proxy"],
]);

const V2_TYPE = /^type\.googleapis\.com\/envoy\.(api|config)\.(.*\.)?v2(alpha\d*)?\./;
const CONTEXTS = ["ANY", "GATEWAY", "SIDECAR_INBOUND", "SIDECAR_OUTBOUND"];

export function migrateEnvoyFilter(resource: Resource, context: Context): Migration[] {
  const spec = resource.at("spec");
  const fields = new Migration(resource, context, {
    cause: "Istio 1.6 removed filters and workloadLabels from EnvoyFilter.",
    check: "envoy-filter",
  });
  fields.moveTo(spec.at("workloadLabels"), spec.at("workloadSelector", "labels"));
  if (spec.at("filters").exists) convertFilters(fields, spec.at("filters"));
  fields.risk("Istio has been ignoring them, and the new fields take effect.");

  const names = new Migration(resource, context, {
    cause: "This EnvoyFilter uses names that Envoy has dropped.",
    check: "envoy-filter",
  });
  for (const patch of spec.at("configPatches").items()) {
    const filter = patch.at("match", "listener", "filterChain", "filter");
    for (const name of [filter.at("name"), filter.at("subFilter", "name")]) {
      const current = FILTER_NAMES.get(name.string ?? "");
      if (current) names.change(name, `match ${current}`, name.set(current));
    }
    blockOldConfiguration(names, patch);
  }
  names.risk("A patch that matched nothing then takes effect.");
  return [fields, names];
}

/** Only Lua is converted: any other filter needs the type of its configuration, and fields that Envoy has renamed. */
function convertFilters(migration: Migration, filters: Field): void {
  const patches = filters.items().map(luaPatch);
  const isWhole =
    filters.isList &&
    isWrittenOut(filters) &&
    !migration.isPatched(filters) &&
    !filters.parent?.at("configPatches").exists;
  if (!isWhole || patches.includes(undefined)) {
    migration.block(
      "Rewrite each filter as an item of configPatches, with a typed_config for Envoy's v3 API.",
      filters,
    );
    return;
  }
  const edits = filters.items().flatMap((filter, index) => {
    const code = filter.at("filterConfig").entries()[0] as Field;
    const added = Object.entries(patches[index] ?? {}).map(([key, value]) => filter.at(key).set(value));
    const move = code.moveTo(filter.at("patch", "value", "typed_config", "inlineCode"));
    return [...added, move, ...filter.entries().map((old) => old.remove())];
  });
  migration.change(filters, "rewrite filters as configPatches", ...edits, filters.rename("configPatches"));
}

/** The patch for a Lua filter that goes first, without its code. Undefined if anything about it is not understood. */
function luaPatch(filter: Field): Record<string, Value> | undefined {
  const match = filter.at("listenerMatch");
  const hasOnly = (map: Field, ...keys: string[]) =>
    !map.opaque && map.entries().every(({ key }) => keys.includes(String(key)));
  const isAbsentOr = (field: Field, value: string) => field.state === "absent" || field.string === value;
  const context = match.at("listenerType").exists ? match.at("listenerType").string : "ANY";
  const isUnderstood =
    hasOnly(filter, "listenerMatch", "insertPosition", "filterType", "filterName", "filterConfig") &&
    hasOnly(match, "portNumber", "listenerType", "listenerProtocol") &&
    hasOnly(filter.at("insertPosition"), "index") &&
    isAbsentOr(filter.at("insertPosition", "index"), "FIRST") &&
    isAbsentOr(match.at("listenerProtocol"), "HTTP") &&
    filter.at("filterType").string === "HTTP" &&
    filter.at("filterName").string === "envoy.lua" &&
    filter.at("filterConfig").entries().length === 1 &&
    hasOnly(filter.at("filterConfig"), "inlineCode", "inline_code");
  if (!isUnderstood || !context || !CONTEXTS.includes(context)) return undefined;
  const portNumber = match.at("portNumber").value;
  return {
    applyTo: "HTTP_FILTER",
    match: {
      context,
      listener: { ...(portNumber && { portNumber }), filterChain: { filter: { name: CONNECTION_MANAGER } } },
    },
    patch: { operation: "INSERT_FIRST", value: { name: "envoy.filters.http.lua", typed_config: { "@type": LUA } } },
  };
}

function blockOldConfiguration(migration: Migration, patch: Field): void {
  const value = patch.at("patch", "value");
  if (patch.at("applyTo").string?.endsWith("_FILTER") && value.at("config").isMap) {
    migration.block(
      "A filter's config is no longer read. Write it as typed_config, with the @type of Envoy's v3 API.",
      value.at("config"),
    );
  }
  const visit = (field: Field): void => {
    if (field.key === "@type" && V2_TYPE.test(field.string ?? "")) {
      migration.block("This type is from Envoy's v2 API. Use its v3 type, and check the fields beside it.", field);
    }
    for (const member of [...field.items(), ...field.entries()]) visit(member);
  };
  visit(value);
}
