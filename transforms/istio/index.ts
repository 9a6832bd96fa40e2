import { defineTransform } from "../../src/plugin/index.ts";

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

export default defineTransform({
  name: "istio",
  description: "Move Istio's networking, security and telemetry resources to v1.",
  resource(resource, { report }) {
    const { apiVersion = "", kind = "" } = resource;
    if (!PROMOTED.get(apiVersion)?.has(kind)) return;
    const field = resource.at("apiVersion");
    const to = apiVersion.replace(/\/.*/, "/v1");
    report(field, `${apiVersion} is superseded since Istio 1.22: use ${to}`, { safe: [field.set(to)] });
  },
});
