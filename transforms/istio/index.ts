import { defineTransform, Migration, Operator } from "../../src/plugin/index.ts";
import { migrateEnvoyFilter } from "./envoy-filter.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { migrateRoutes } from "./routes.ts";
import { rules } from "./rules.ts";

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
  ["config.istio.io/v1alpha1", "a VirtualService, a DestinationRule or a ServiceEntry"],
  ["config.istio.io/v1alpha2", "a Telemetry, an AuthorizationPolicy or an EnvoyFilter, since Mixer is gone"],
]);

/** The v1 schema has these, but Istio counts them as alpha. */
const UNSTABLE_TELEMETRY = [
  ["metrics", "reportingInterval"],
  ["accessLogging", "filter"],
  ["tracing", "useRequestIdForTraceSampling"],
] as const;

const operator = new Operator({
  name: "Istio",
  release: "1.30",
  reference: "https://istio.io/latest/docs/reference/config/",
  outline,
  rules,
});

export default defineTransform({
  name: "istio",
  description: "Move Istio's networking, security and telemetry resources to v1.",
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition"],
  concerns: (apiVersion) => /^(networking|security|telemetry)\.istio\.io\//.test(apiVersion) || RETIRED.has(apiVersion),
  isOld: ({ apiVersion = "", kind = "" }) => RETIRED.has(apiVersion) || PROMOTED.get(apiVersion)?.has(kind) === true,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const successor = RETIRED.get(apiVersion);
    if (successor) {
      const message = `Istio no longer serves ${apiVersion}. Rewrite this as ${successor}.`;
      const severity = operator.isServed(context, resource) ? "warning" : "error";
      context.report(resource.at("apiVersion"), message, { check: "removed-kind", severity });
      return;
    }

    const to = PROMOTED.get(apiVersion)?.has(kind) ? apiVersion.replace(/\/.*/, "/v1") : undefined;
    const migration = new Migration(resource, context, {
      to,
      cause: `${apiVersion} was superseded in Istio 1.22.`,
      check: "version",
    });
    if (to && kind === "Sidecar") blockLocalhostTls(migration);
    if (to && kind === "Telemetry") noteUnstableSettings(migration);
    const others: Migration[] = [];
    if (kind === "VirtualService") others.push(migrateRoutes(resource, context));
    if (kind === "EnvoyFilter") others.push(...migrateEnvoyFilter(resource, context));
    operator.report(migration, { others });
  },
});

function blockLocalhostTls(migration: Migration): void {
  const spec = migration.resource.at("spec");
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
    if (field.exists) migration.block(`${field.key} was withdrawn, and nothing replaces it. Remove it.`, field);
  }
}

function noteUnstableSettings(migration: Migration): void {
  for (const [list, key] of UNSTABLE_TELEMETRY) {
    for (const item of migration.resource.at("spec", list).items()) {
      if (!item.at(key).exists) continue;
      const message = `${key} works in v1 but is still alpha, so a mesh with the stable validation policy refuses it.`;
      migration.warn(item.at(key), message, { severity: "note" });
    }
  }
}
