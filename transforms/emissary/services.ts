import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";
import { isUntyped, wrapInList } from "./values.ts";

export function migrateHost(migration: PackMigration): void {
  const { spec } = migration;
  const id = spec.at("ambassador_id");
  const oldId = spec.at("ambassadorId");
  wrapInList(migration, id);
  wrapInList(migration, oldId);
  migration.move(oldId, ["ambassador_id"]);

  const selector = spec.at("selector");
  migration.move(selector, ["mappingSelector"]);
  if (selector.exists) {
    migration.warn(
      selector,
      "unlike Ambassador 1, Emissary serves on this Host only the Mappings that have these labels",
    );
  }
}

/** `tls` now only names a TLSContext. TLS without one is asked for by the service's scheme. */
export function migrateTls(migration: PackMigration, service: Field): void {
  const tls = migration.spec.at("tls");
  if (isUntyped(tls)) migration.risk(tls, "the placeholder in tls must name a TLSContext, and not be true or false");
  const built = migration.resource.built.at("spec", "tls");
  if (tls.boolean === undefined) {
    if (built.boolean && service.exists) blockSplitTls(migration, service);
  } else if (migration.overlaid(tls) || (tls.boolean && migration.overlaid(service))) {
    blockSplitTls(migration, tls);
  } else if (!tls.boolean) {
    migration.dropUnused(tls);
  } else if (tls.conditional || service.text === undefined) {
    migration.block(tls, "tls cannot be true; start the service with https:// wherever it should be");
  } else {
    const scheme = /^https?:\/\//i.exec(service.text)?.[0] ?? "";
    if (!scheme && isOpaque(service) && /^[${]/.test(service.text)) {
      migration.risk(service, `the placeholder in ${service.key} must not bring a scheme of its own`);
    }
    const edits = /^https/i.test(scheme) ? [] : [service.replace([{ start: 0, end: scheme.length, text: "https://" }])];
    migration.change(tls, `tls: true becomes https:// in ${service.key}`, ...edits, tls.remove());
  }
}

function blockSplitTls(migration: PackMigration, field: Field): void {
  migration.block(
    field,
    "tls cannot be true or false, and a patch has a say in it; put https:// in each service that needs it",
  );
}

export function migrateTracing(migration: PackMigration): void {
  const { spec } = migration;
  const headers = spec.at("tag_headers");
  if (spec.at("v3CustomTags").exists) {
    migration.dropUnused(headers);
  } else if (headers.exists) {
    // It is deprecated but declared, and custom_tags needs Emissary 3.2.
    migration.warn(headers, "tag_headers still works but is deprecated: from Emissary 3.2 use custom_tags", "note");
  }
  if (spec.at("driver").string === "lightstep") {
    migration.warn(spec.at("driver"), "Emissary 3.4 and later have no lightstep driver: use opentelemetry");
  }
}

/** The other end must change too, so this is not for a manifest to decide. */
export function warnOfProtocol(migration: PackMigration): void {
  const { kind, partial, built } = migration.resource;
  const spec = built.at("spec");
  const usesGrpc =
    kind === "AuthService" ? spec.at("proto").string === "grpc" : kind === "RateLimitService" || kind === "LogService";
  const key = kind === "LogService" ? "v3ProtocolVersion" : "protocol_version";
  if (!usesGrpc || partial || spec.at(key).state === "unknown" || spec.at(key).string === "v3") return;
  const message = "Emissary 3 and later need protocol_version: v3: set it once the service speaks Envoy's v3 protocol";
  migration.warn(migration.spec.at(key), message);
}
