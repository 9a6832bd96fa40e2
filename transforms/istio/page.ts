import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Istio resources that have a \`v1\`. Only \`apiVersion\` changes, since the versions share one schema. Off until \`--with istio\`.

| Group | From | Kinds |
| --- | --- | --- |
| \`networking.istio.io\` | v1alpha3, v1beta1 | DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService, WorkloadEntry, WorkloadGroup |
| \`security.istio.io\` | v1beta1 | AuthorizationPolicy, PeerAuthentication, RequestAuthentication |
| \`telemetry.istio.io\` | v1alpha1 | Telemetry |

EnvoyFilter, ProxyConfig and WasmPlugin have no v1. Three Telemetry settings that are still alpha get a note. Resources of \`authentication.istio.io\`, \`rbac.istio.io\` and \`config.istio.io\` are errors with no fix: their successors have another model. A Sidecar with the withdrawn \`localhost\` settings has no fix either.

The fixtures' results were checked against the CRDs of Istio 1.30.3, on Kubernetes 1.34 with strict validation.`,
  why: "These APIs are stable as v1 since Istio 1.22, which the result needs. The older versions are still served.",
  cures: [
    'no matches for kind "…" in version "authentication.istio.io/v1alpha1"',
    'no matches for kind "…" in version "rbac.istio.io/v1alpha1"',
    'no matches for kind "…" in version "config.istio.io/v1alpha2"',
  ],
};
