import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Resources of \`certmanager.k8s.io\` and of the alpha and beta versions of \`cert-manager.io\` and \`acme.cert-manager.io\`, which move to \`v1\`; also old fields under \`v1\`. Off until \`--with cert-manager\`.

| Kind | Before | In v1 |
| --- | --- | --- |
| Certificate | \`keyAlgorithm\`, \`keySize\`, \`keyEncoding\` | \`privateKey.algorithm\`, \`.size\`, \`.encoding\`, with values in upper case |
| Certificate | \`organization\`, \`emailSANs\`, \`uriSANs\` | \`subject.organizations\`, \`emailAddresses\`, \`uris\` |
| CertificateRequest, Order | \`csr\` | \`request\` |
| Issuer, ClusterIssuer, Challenge | \`acmedns\`, \`azuredns\`, \`clouddns\` | \`acmeDNS\`, \`azureDNS\`, \`cloudDNS\` |
| Issuer, ClusterIssuer | \`acme.http01\`, \`acme.dns01\` | \`acme.solvers\` |
| Challenge | \`authzURL\`, \`type: dns-01\` | \`authorizationURL\`, \`type: DNS-01\` |
| Any with an \`issuerRef\` | \`group: certmanager.k8s.io\` | \`group: cert-manager.io\` |
| Ingress, webhook configurations, CRD, APIService, Secret | \`certmanager.k8s.io/…\` annotations that steer cert-manager | \`cert-manager.io/…\` or \`acme.cert-manager.io/…\` |
| Role, ClusterRole | rules for \`certmanager.k8s.io\` | the new groups as well |

The fixtures' results were checked against the CRDs of cert-manager 1.21.1, on Kubernetes 1.34 with strict validation.`,
  why: "cert-manager 0.11 left the group `certmanager.k8s.io` and ignores its annotations, so an Ingress that has them gets no certificate. Since 1.6 only `v1` is served.",
  unsafe: `- ACME settings from before solvers. A Certificate or Ingress chose its challenge, and now the issuer does: \`acme.config\` and the \`acme-challenge-type\` and \`acme-dns01-provider\` annotations go, and an issuer's one mechanism becomes a solver. An issuer with several has no fix, since each needs a selector.
- A variable that supplies \`keyAlgorithm\` or \`keyEncoding\`, whose value must now be in upper case. In a Helm chart \`| upper\` is added, which is safe.
- A template action that supplies fields unseen.`,
  cures: [
    'no matches for kind "…" in version "certmanager.k8s.io/v1alpha1"',
    'no matches for kind "…" in version "cert-manager.io/v1alpha2"',
    'no matches for kind "…" in version "cert-manager.io/v1alpha3"',
    'no matches for kind "…" in version "cert-manager.io/v1beta1"',
    'unknown field "spec.keyAlgorithm"',
    'unknown field "spec.organization"',
  ],
};
