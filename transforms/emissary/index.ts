import { defineTransform, type Field, Migration } from "../../src/plugin/index.ts";
import { declaredKeys } from "./declared.ts";
import { migrateMapping } from "./mapping.ts";
import { checks, page } from "./page.ts";
import { migrateHost, migrateTls, migrateTracing, warnOfProtocol } from "./services.ts";
import { wrapInList } from "./values.ts";

const CURRENT = "getambassador.io/v3alpha1";

// The specs of v1 are those of v2. Only Edge Stack had the betas.
const OLD = new Set([
  "getambassador.io/v1",
  "getambassador.io/v1beta1",
  "getambassador.io/v1beta2",
  "getambassador.io/v2",
]);

/** Keys that v2 gained only to hold what v3alpha1 had. */
const BACKPORTED = new Map([
  ["v3CRLSecret", "crl_secret"],
  ["v3CircuitBreakers", "circuit_breakers"],
  ["v3CustomTags", "custom_tags"],
  ["v3GRPC", "grpc"],
  ["v3PropagationModes", "propagation_modes"],
  ["v3ProtocolVersion", "protocol_version"],
  ["v3StatsName", "stats_name"],
  ["v3health_checks", "health_checks"],
]);

export default defineTransform({
  name: "emissary",
  description: "Move Emissary-ingress (Ambassador) resources from getambassador.io/v2 to v3alpha1.",
  page,
  checks,
  concerns: (apiVersion) => OLD.has(apiVersion),
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    if (!OLD.has(apiVersion)) return;
    if (!declaredKeys(kind)) {
      const message = `Emissary has no kind ${kind}, so this is not migrated. See Edge Stack's guide for its current version.`;
      context.report(resource.at("kind"), message, { check: "edge-stack" });
      return;
    }

    const cause = `${apiVersion} is off by default in Emissary 4.`;
    const migration = new Migration(resource, context, { to: CURRENT, cause, check: "version" });
    const spec = migration.resource.at("spec");
    if (kind === "Host") migrateHost(migration);
    else wrapInList(migration, spec.at("ambassador_id"));
    if (kind === "Mapping") migrateMapping(migration);
    if (kind === "TracingService") migrateTracing(migration);
    if (kind === "AuthService") migrateTls(migration, spec.at("auth_service"));
    if (["Mapping", "RateLimitService", "TCPMapping"].includes(kind)) migrateTls(migration, spec.at("service"));
    if (kind === "Module" && !resource.partial && resource.built.at("spec", "config").state === "absent") {
      migration.change(spec, "add the empty config that is now required", spec.at("config").set({}));
    }
    warnOfProtocol(migration);
    migrateKeys(migration, spec, kind);
    migration.report();
  },
});

/** Renames the backported keys. Ambassador 1 stored any other key too, but v3alpha1 takes only those it declares. */
function migrateKeys(migration: Migration, field: Field, path: string): void {
  const declared = declaredKeys(path);
  if (!declared) return;
  for (const item of field.items()) migrateKeys(migration, item, path);
  for (const entry of field.entries()) {
    const key = String(entry.key);
    const successor = BACKPORTED.get(key);
    if (declared.includes(key)) migrateKeys(migration, entry, `${path}.${key}`);
    else if (successor && declared.includes(successor)) migration.moveTo(entry, field.at(successor));
    else if (path !== "Host" || key !== "ambassadorId") {
      migration.remove(entry);
      migration.risk(`v3alpha1 has no field ${key}, so check that nothing relies on it.`);
    }
  }
}
