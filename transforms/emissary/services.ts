// The kinds other than Mapping and Module, and the `tls` setting of any kind that names a service.
import { type Context, type Field, Migration, type Resource } from "../../src/plugin/index.ts";
import { isUntyped } from "../shared/pack-fields.ts";
import { wrapInList } from "./values.ts";

export function migrateHost(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const id = spec.at("ambassador_id");
  const oldId = spec.at("ambassadorId");
  wrapInList(migration, id);
  wrapInList(migration, oldId);
  migration.moveTo(oldId, id);

  const selector = spec.at("selector");
  migration.moveTo(selector, spec.at("mappingSelector"));
  if (selector.exists) {
    migration.risk(
      "This Host then serves only the Mappings that have the selector's labels. Remove the selector to serve them all.",
    );
  }
}

/** `tls` now only names a TLSContext. TLS without one is asked for by the service's scheme. */
export function migrateTls(migration: Migration, service: Field): void {
  const tls = migration.resource.at("spec", "tls");
  if (isUntyped(tls)) migration.risk("Check that the placeholder in tls names a TLSContext, and is not true or false.");
  const built = migration.resource.built.at("spec", "tls");
  if (tls.boolean === undefined) {
    if (built.boolean && service.exists) blockSplitTls(migration, service);
  } else if (migration.isPatched(tls) || (tls.boolean && migration.isPatched(service))) {
    blockSplitTls(migration, tls);
  } else if (!tls.boolean) {
    migration.remove(tls);
  } else if (tls.conditional || service.text === undefined) {
    migration.block("tls can no longer be true. Start the service with https:// wherever it should use TLS.", tls);
  } else {
    const scheme = /^https?:\/\//i.exec(service.text)?.[0] ?? "";
    if (!scheme && service.opaque && /^[${]/.test(service.text)) {
      migration.risk(`Check that the placeholder in ${service.key} does not start with a scheme of its own.`);
    }
    const edits = /^https/i.test(scheme) ? [] : [service.replace([{ start: 0, end: scheme.length, text: "https://" }])];
    migration.change(tls, `replace tls: true with https:// in ${service.key}`, ...edits, tls.remove());
  }
}

function blockSplitTls(migration: Migration, field: Field): void {
  migration.block(
    "tls can no longer be true or false, and a patch changes it or the service. Start each service that needs TLS with https://.",
    field,
  );
}

export function migrateTracing(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const headers = spec.at("tag_headers");
  if (spec.at("v3CustomTags").exists) {
    migration.remove(headers);
  } else if (headers.exists) {
    // It is deprecated but declared, and custom_tags needs Emissary 3.2.
    migration.warn(headers, "tag_headers still works, but is deprecated. From Emissary 3.2 on, use custom_tags.", {
      severity: "note",
    });
  }
  if (spec.at("driver").string === "lightstep") {
    migration.warn(spec.at("driver"), "Emissary 3.4 and later have no lightstep driver. Use opentelemetry.");
  }
}

export function migrateZipkin(resource: Resource, context: Context): Migration {
  const migration = new Migration(resource, context, {
    cause: "Emissary 3 cannot send Zipkin's HTTP_JSON_V1.",
    check: "zipkin",
  });
  const config = resource.at("spec", "config");
  const [version, endpoint] = [config.at("collector_endpoint_version"), config.at("collector_endpoint")];
  if (version.string !== "HTTP_JSON_V1") return migration;
  migration.change(version, "use HTTP_JSON", version.set("HTTP_JSON"));
  if (endpoint.string?.endsWith("/api/v1/spans")) {
    migration.change(
      endpoint,
      "send to /api/v2/spans",
      endpoint.set(endpoint.string.replace(/v1\/spans$/, "v2/spans")),
    );
  }
  migration.risk("Check that the collector takes Zipkin's v2 format at collector_endpoint.");
  return migration;
}

/** There is no fix, because the gRPC service itself must speak the new protocol. */
export function warnOfProtocol(migration: Migration): void {
  const { kind, partial, built } = migration.resource;
  const spec = built.at("spec");
  const usesGrpc =
    kind === "AuthService" ? spec.at("proto").string === "grpc" : kind === "RateLimitService" || kind === "LogService";
  const key = kind === "LogService" ? "v3ProtocolVersion" : "protocol_version";
  if (!usesGrpc || partial || spec.at(key).state === "unknown" || spec.at(key).string === "v3") return;
  const message = "Emissary 3 and later need protocol_version v3. Set it once the service speaks Envoy's v3 protocol.";
  migration.warn(migration.resource.at("spec", key), message);
}
