import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Resources of \`gateway.networking.k8s.io\` in versions that have been superseded. Off until \`--with gateway-api\`.

| Kind | Moves to | From release | Fields |
| --- | --- | --- | --- |
| GatewayClass, HTTPRoute | v1 | 1.0 | |
| Gateway | v1 | 1.0 | from 1.4, \`backendTLS\` becomes \`tls.backend\` |
| GRPCRoute | v1 | 1.1 | |
| ReferenceGrant, ReferencePolicy | ReferenceGrant v1beta1, which every later release serves | 0.6 | |
| BackendTLSPolicy | v1, or v1alpha3 before 1.4 | 1.1 | \`targetRef\` becomes the list \`targetRefs\`, and \`tls\` becomes \`validation\`, with \`caCertificateRefs\` and \`wellKnownCACertificates\` |
| TLSRoute | v1 | 1.5 | needs \`hostnames\` and one rule |
| TCPRoute, UDPRoute | v1 | 1.6 | needs one rule |

The fixtures' results were checked against the experimental CRDs of Gateway API 1.6.1, on Kubernetes 1.34 with strict validation.`,
  why: "The standard channel serves no alpha version, and the experimental one drops them in time. Cloud providers often install the CRDs themselves, some releases behind: set the option `release` to what the cluster has.",
  unsafe: `- Removing \`sessionPersistence.idleTimeout\`, which release 1.6 does not have.
- A template action that supplies fields unseen.

There is no fix for a route that v1 refuses, a listener's \`frontendValidation\`, a BackendTLSPolicy whose target is in another namespace, a BackendLBPolicy, or the group \`networking.x-k8s.io\`.`,
  cures: [
    'no matches for kind "…" in version "gateway.networking.k8s.io/v1alpha2"',
    'no matches for kind "…" in version "gateway.networking.k8s.io/v1alpha3"',
  ],
};
