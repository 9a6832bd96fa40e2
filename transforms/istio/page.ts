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
    details: `There is no fix, because the successors work differently. The finding names the kinds to write instead. It is only a warning if a CRD among the given files serves the object.`,
    source: "https://istio.io/latest/blog/2021/migrate-alpha-policy/",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "authentication.istio.io/v1alpha1"',
      'no matches for kind "…" in version "rbac.istio.io/v1alpha1"',
      'no matches for kind "…" in version "config.istio.io/v1alpha2"',
    ],
  },
  "old-field": {
    description: "A field of a VirtualService that Istio replaced without changing the version.",
    details: `| Before | Now |
| --- | --- |
| \`percent\` in a fault | \`percentage.value\` |
| \`appendHeaders\`, \`appendRequestHeaders\`, \`appendResponseHeaders\` | \`add\` under \`headers.request\` or \`headers.response\` |
| \`removeRequestHeaders\`, \`removeResponseHeaders\` | \`remove\` under the same |
| \`websocketUpgrade\` | removed, since upgrades are automatic |

The fix is unsafe, because current releases drop most of these fields and the new ones take effect. Names with underscores, such as \`sni_hosts\`, are renamed by \`istio/unknown-field\`.`,
    source: "https://istio.io/latest/docs/reference/config/networking/virtual-service/",
    cures: ['unknown field "spec.http[…].fault.abort.percent"', 'unknown field "spec.http[…].appendHeaders"'],
  },
  "envoy-filter": {
    description: "An EnvoyFilter written for an old Istio or an old Envoy.",
    details: `\`workloadLabels\` becomes \`workloadSelector\`, a Lua filter under \`filters\` becomes an item of \`configPatches\`, and short filter names in a match, such as \`envoy.router\`, become the full ones. These fixes are unsafe, because a patch that did nothing starts to apply. Other filters under \`filters\`, an untyped \`config\` and the types of Envoy's v2 API have no fix.`,
    source: "https://istio.io/latest/docs/reference/config/networking/envoy-filter/",
    cures: ['unknown field "spec.workloadLabels"', 'unknown field "spec.filters"'],
  },
};
