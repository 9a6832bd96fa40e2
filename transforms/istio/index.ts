import { defineTransform } from "../../src/plugin/index.ts";
import { PackMigration } from "../shared/pack-migration.ts";
import { page } from "./page.ts";

const NETWORKING = new Set([
  "DestinationRule",
  "Gateway",
  "ServiceEntry",
  "Sidecar",
  "VirtualService",
  "WorkloadEntry",
  "WorkloadGroup",
]);

/** The kinds that have a v1, by their older versions. EnvoyFilter, ProxyConfig and WasmPlugin have none. */
const PROMOTED = new Map([
  ["networking.istio.io/v1alpha3", NETWORKING],
  ["networking.istio.io/v1beta1", NETWORKING],
  ["security.istio.io/v1beta1", new Set(["AuthorizationPolicy", "PeerAuthentication", "RequestAuthentication"])],
  ["telemetry.istio.io/v1alpha1", new Set(["Telemetry"])],
]);

/** APIs whose successors have another model, and what to write instead. */
const RETIRED = new Map([
  ["authentication.istio.io/v1alpha1", "a PeerAuthentication or a RequestAuthentication"],
  ["rbac.istio.io/v1alpha1", "an AuthorizationPolicy"],
  ["config.istio.io/v1alpha2", "a Telemetry, an AuthorizationPolicy or an EnvoyFilter, since Mixer is gone"],
]);

/** The v1 schema has these, but Istio counts them as alpha. */
const UNSTABLE_TELEMETRY = [
  ["metrics", "reportingInterval"],
  ["accessLogging", "filter"],
  ["tracing", "useRequestIdForTraceSampling"],
] as const;

export default defineTransform({
  name: "istio",
  description: "Move Istio's networking, security and telemetry resources to v1.",
  page,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const successor = RETIRED.get(apiVersion);
    if (successor) {
      const message = `Istio no longer serves ${apiVersion}: rewrite this as ${successor}`;
      context.report(resource.at("apiVersion"), `current ${message}`, { severity: "error" });
    }
    if (!PROMOTED.get(apiVersion)?.has(kind)) return;

    const to = apiVersion.replace(/\/.*/, "/v1");
    const migration = new PackMigration(resource, context, {
      to,
      cause: "is superseded since Istio 1.22",
      refused: false,
    });
    if (kind === "Sidecar") blockLocalhostTls(migration);
    if (kind === "Telemetry") noteUnstableSettings(migration);
    migration.report();
  },
});

function blockLocalhostTls(migration: PackMigration): void {
  const { spec } = migration;
  const fields = [
    spec.at("localhost"),
    ...spec
      .at("ingress")
      .items()
      .map((listener) => listener.at("localhostClientTls")),
    ...spec
      .at("egress")
      .items()
      .map((listener) => listener.at("localhostServerTls")),
  ];
  for (const field of fields) {
    if (field.exists) migration.block(field, `${field.key} was withdrawn with no successor; remove it`);
  }
}

function noteUnstableSettings(migration: PackMigration): void {
  for (const [list, key] of UNSTABLE_TELEMETRY) {
    for (const item of migration.spec.at(list).items()) {
      if (!item.at(key).exists) continue;
      const message = `${key} works under v1 but is still alpha: a mesh with the stable validation policy refuses it`;
      migration.warn(item.at(key), message, "note");
    }
  }
}
