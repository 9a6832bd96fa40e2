import { type Context, defineTransform, Migration, type Resource } from "../../src/plugin/index.ts";
import { hasOldAnnotation, liftAnnotation } from "./annotation.ts";
import { GATHERED } from "./installation.ts";
import { completeInstallations } from "./listeners.ts";
import { migrateMapping } from "./mapping.ts";
import { CURRENT, KINDS, OLD, operator } from "./operator.ts";
import { checks, page } from "./page.ts";
import { migrateHost, migrateTls, migrateTracing, migrateZipkin, warnOfProtocol } from "./services.ts";
import { migrateTlsModule } from "./tls-module.ts";
import { wrapInList } from "./values.ts";

/** Keys under `spec` that v2 gained only to hold the fields of v3alpha1, each with that field. */
const BACKPORTED = [
  ["v3CRLSecret", "crl_secret"],
  ["tls.v3CRLSecret", "tls.crl_secret"],
  ["v3CircuitBreakers", "circuit_breakers"],
  ["v3CustomTags", "custom_tags"],
  ["v3GRPC", "grpc"],
  ["config.v3PropagationModes", "config.propagation_modes"],
  ["v3ProtocolVersion", "protocol_version"],
  ["v3StatsName", "stats_name"],
  ["v3health_checks", "health_checks"],
] as const;

const EDGE_STACK_KINDS = ["Filter", "FilterPolicy", "RateLimit"];

export default defineTransform({
  name: "emissary",
  description:
    "Upgrade Ambassador 1 to Emissary-ingress: its objects, its annotations, and the Listeners it now needs.",
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition", ...GATHERED],
  concerns: (apiVersion, kind) =>
    OLD.has(apiVersion) || apiVersion === CURRENT || kind === "Service" || kind === "Ingress",
  isOld: (resource) => OLD.has(resource.apiVersion ?? "") || hasOldAnnotation(resource),
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const isOwn = OLD.has(apiVersion) || apiVersion === CURRENT;
    if (apiVersion === CURRENT && EDGE_STACK_KINDS.includes(kind)) return;
    if (OLD.has(apiVersion) && !KINDS.has(kind)) return reportEdgeStack(resource, context);
    // The annotation may have been lifted in an earlier round, with Listeners still to add.
    if (!isOwn && !hasOldAnnotation(resource)) return completeInstallations(resource, context);
    const isOld = apiVersion !== CURRENT;
    const wanted = { apiVersion: CURRENT, kind: isOwn ? kind : "Mapping" };
    if (isOld && operator.holdsBack(resource.at("apiVersion"), context, wanted)) return;

    if (isOwn) migrateObject(resource, context, isOld);
    else liftAnnotation(resource, context);
    completeInstallations(resource, context);
    if (kind === "Module") migrateTlsModule(resource, context);
  },
});

function migrateObject(resource: Resource, context: Context, isOld: boolean): void {
  const cause = `${resource.apiVersion} is off by default in Emissary 4.`;
  const migration = new Migration(resource, context, { to: isOld ? CURRENT : undefined, cause, check: "version" });
  if (isOld) migrateFields(migration);
  operator.report(migration, {
    lenient: true,
    others: resource.kind === "TracingService" ? [migrateZipkin(resource, context)] : [],
  });
}

function migrateFields(migration: Migration): void {
  const { resource } = migration;
  const { kind = "" } = resource;
  const spec = resource.at("spec");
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
  for (const [old, current] of BACKPORTED) {
    const field = spec.at(...old.split("."));
    if (field.exists) migration.moveTo(field, spec.at(...current.split(".")));
  }
}

function reportEdgeStack(resource: Resource, context: Context): void {
  const { kind = "" } = resource;
  const remedy = EDGE_STACK_KINDS.includes(kind)
    ? `With Edge Stack, move it to ${CURRENT} by that product's guide. Otherwise replace it with ${kind === "RateLimit" ? "a RateLimitService" : "an AuthService"}.`
    : "Remove it, or replace it by Edge Stack's upgrade guide.";
  const severity = operator.isServed(context, resource) ? "warning" : "error";
  context.report(resource.at("kind"), `Emissary has no kind ${kind}. ${remedy}`, { check: "edge-stack", severity });
}
