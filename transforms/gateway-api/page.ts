import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Gateway API objects in versions that have been superseded. Off until \`--with gateway-api\`.`,
  why: `The standard channel serves no alpha version, and the experimental one drops them in time. Cloud providers often install the CRDs themselves, some releases behind: set the option \`release\` to what the cluster has.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "An object of `gateway.networking.k8s.io` at a version that has a successor.",
    details: `It is an error if neither channel of the chosen \`release\` serves the version.

| Kind | Moves to | From release | Fields |
| --- | --- | --- | --- |
| GatewayClass, HTTPRoute | v1 | 1.0 | |
| Gateway | v1 | 1.0 | from 1.4, \`backendTLS\` becomes \`tls.backend\` |
| GRPCRoute | v1 | 1.1 | |
| ReferenceGrant, ReferencePolicy | ReferenceGrant v1beta1, which every later release serves | 0.6 | |
| BackendTLSPolicy | v1, or v1alpha3 before 1.4 | 1.1 | \`targetRef\` becomes the list \`targetRefs\`, and \`tls\` becomes \`validation\`, with \`caCertificateRefs\` and \`wellKnownCACertificates\` |
| TLSRoute | v1 | 1.5 | needs \`hostnames\` and one rule |
| TCPRoute, UDPRoute | v1 | 1.6 | needs one rule |

Removing \`sessionPersistence.idleTimeout\`, which release 1.6 does not have, is unsafe. There is no fix for a route that v1 refuses, a listener's \`frontendValidation\`, or a BackendTLSPolicy whose target is in another namespace.`,
    source: "https://gateway-api.sigs.k8s.io/concepts/versioning/",
    cures: [
      'no matches for kind "…" in version "gateway.networking.k8s.io/v1alpha2"',
      'no matches for kind "…" in version "gateway.networking.k8s.io/v1alpha3"',
    ],
  },
  "removed-kind": {
    description: "A BackendLBPolicy, or an object of the first draft, `networking.x-k8s.io`.",
    details: `There is no fix. In the first draft a Gateway selected its routes, and now each route names its Gateways, so the objects must be rewritten together. It is only a warning if a CRD among the given files serves the object.`,
    source: "https://github.com/kubernetes-sigs/gateway-api/tree/main/CHANGELOG",
    severity: "error",
    cures: ['no matches for kind "…" in version "networking.x-k8s.io/v1alpha1"'],
  },
  "old-field": {
    description: "An experimental field that a release removed, in an object whose version is current.",
    details: `These are a Gateway's \`backendTLS\` and \`frontendValidation\`, and a route's \`sessionPersistence.idleTimeout\`. They change as for \`gateway-api/version\`, but always as an unsafe fix.`,
    source: "https://github.com/kubernetes-sigs/gateway-api/tree/main/CHANGELOG",
  },
};
