import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Istio objects in versions that have been superseded or removed. Off until \`--with istio\`.`,
  why: `The networking, security and telemetry APIs are stable as v1 since Istio 1.22, which the result needs. Their older versions are still served.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "An Istio object whose kind has a `v1`.",
    details: `Only \`apiVersion\` changes, since the versions share one schema.

| Group | From | Kinds |
| --- | --- | --- |
| \`networking.istio.io\` | v1alpha3, v1beta1 | DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService, WorkloadEntry, WorkloadGroup |
| \`security.istio.io\` | v1beta1 | AuthorizationPolicy, PeerAuthentication, RequestAuthentication |
| \`telemetry.istio.io\` | v1alpha1 | Telemetry |

EnvoyFilter, ProxyConfig and WasmPlugin have no v1. Three Telemetry settings that are still alpha get a note. A Sidecar with the withdrawn \`localhost\` settings has no fix.`,
    source: "https://istio.io/latest/blog/2024/v1-apis/",
  },
  "removed-kind": {
    description: "An object of `authentication.istio.io`, `rbac.istio.io` or `config.istio.io`.",
    details: `There is no fix, because the successors work differently. The finding names the kinds to write instead.`,
    source: "https://istio.io/latest/blog/2021/migrate-alpha-policy/",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "authentication.istio.io/v1alpha1"',
      'no matches for kind "…" in version "rbac.istio.io/v1alpha1"',
      'no matches for kind "…" in version "config.istio.io/v1alpha2"',
    ],
  },
};
