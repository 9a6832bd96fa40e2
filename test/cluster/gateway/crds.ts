// The CRDs of the Gateway API. No package carries them, so the real ones come from a folder that the developer names.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { objectsIn } from "../../ingress-to-gateway/objects.ts";

/** `config/crd/standard` of kubernetes-sigs/gateway-api, 1.5 or later. */
export const REAL_CRDS = process.env.MANIFIX_GATEWAY_CRDS;

const GROUP = "gateway.networking.k8s.io";

export function definitions() {
  if (!REAL_CRDS) return Object.entries(SPECS).map(standIn);
  return readdirSync(REAL_CRDS)
    .flatMap((name) => objectsIn(readFileSync(join(REAL_CRDS, name), "utf8")))
    .filter(({ kind }) => kind === "CustomResourceDefinition");
}

const open = (properties = {}) => ({ type: "object", "x-kubernetes-preserve-unknown-fields": true, properties });
const list = (properties) => ({ type: "array", items: open(properties) });
const text = (value) => ({ type: "string", default: value });
const reference = (group, kind) => ({ group: text(group), kind: text(kind) });
const path = { path: { type: "PathPrefix", value: "/" } };
const backendRefs = list({ ...reference("", "Service"), weight: { type: "integer", default: 1 } });
const route = (rule) => ({ parentRefs: list(reference(GROUP, "Gateway")), rules: list({ backendRefs, ...rule }) });

/** Stand-ins refuse nothing. They give only the defaults that a controller counts on. */
const SPECS = {
  GatewayClass: {},
  Gateway: {
    listeners: list({
      allowedRoutes: { ...open(), default: { namespaces: { from: "Same" } } },
      tls: open({ certificateRefs: list(reference("", "Secret")) }),
    }),
  },
  HTTPRoute: route({ matches: { ...list({ headers: list({ type: text("Exact") }) }), default: [path] } }),
  GRPCRoute: route({}),
  TLSRoute: route({}),
  BackendTLSPolicy: {},
  ReferenceGrant: {},
};

function standIn([kind, spec]) {
  const plural = `${kind.toLowerCase().replace(/cy$/, "cie").replace(/ss$/, "sse")}s`;
  const version = {
    name: kind === "ReferenceGrant" ? "v1beta1" : "v1",
    served: true,
    storage: true,
    subresources: { status: {} },
    schema: { openAPIV3Schema: open({ spec: open(spec) }) },
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${GROUP}`, annotations: { "api-approved.kubernetes.io": "unapproved, a stand-in" } },
    spec: {
      group: GROUP,
      scope: kind === "GatewayClass" ? "Cluster" : "Namespaced",
      names: { kind, plural },
      versions: [version],
    },
  };
}
