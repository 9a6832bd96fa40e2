import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Objects, annotations and RBAC rules written for cert-manager before \`cert-manager.io/v1\`. Off until \`--with cert-manager\`.`,
  why: `cert-manager 0.11 left the group \`certmanager.k8s.io\`, and since 1.6 it serves only \`v1\`.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "An object of `certmanager.k8s.io`, or of an alpha or beta version of `cert-manager.io`.",
    details: `The object moves to \`v1\`, with these changes:

| Kind | Before | In v1 |
| --- | --- | --- |
| Certificate | \`keyAlgorithm\`, \`keySize\`, \`keyEncoding\` | \`privateKey.algorithm\`, \`.size\`, \`.encoding\`, with values in upper case |
| Certificate | \`organization\`, \`emailSANs\`, \`uriSANs\` | \`subject.organizations\`, \`emailAddresses\`, \`uris\` |
| CertificateRequest, Order | \`csr\` | \`request\` |
| Issuer, ClusterIssuer, Challenge | \`acmedns\`, \`azuredns\`, \`clouddns\` | \`acmeDNS\`, \`azureDNS\`, \`cloudDNS\` |
| Issuer, ClusterIssuer | \`acme.http01\`, \`acme.dns01\` | \`acme.solvers\` |
| Challenge | \`authzURL\`, \`type: dns-01\` | \`authorizationURL\`, \`type: DNS-01\` |
| Any with an \`issuerRef\` | \`group: certmanager.k8s.io\` | \`group: cert-manager.io\` |

The fix is unsafe for ACME settings from before solvers. A Certificate used to choose its challenge, and now the issuer does, so \`acme.config\` is removed and the issuer's one mechanism becomes a solver. An issuer with several mechanisms has no fix, since each needs a selector.

It is also unsafe when a variable supplies \`keyAlgorithm\` or \`keyEncoding\`, which must now be in upper case. In a Helm chart \`| upper\` is added, which is safe.`,
    source: "https://cert-manager.io/docs/releases/upgrading/remove-deprecated-apis/",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "certmanager.k8s.io/v1alpha1"',
      'no matches for kind "…" in version "cert-manager.io/v1alpha2"',
      'no matches for kind "…" in version "cert-manager.io/v1alpha3"',
      'no matches for kind "…" in version "cert-manager.io/v1beta1"',
    ],
  },
  "old-field": {
    description: "A field of an old version, in an object that is already at `v1`.",
    details: `This happens when only \`apiVersion\` was changed. The fields change as for \`cert-manager/version\`.`,
    source: "https://cert-manager.io/docs/reference/api-docs/",
    cures: ['unknown field "spec.keyAlgorithm"', 'unknown field "spec.organization"'],
  },
  annotation: {
    description: "A `certmanager.k8s.io/…` annotation, which cert-manager ignores.",
    details: `An Ingress that has only these gets no certificate, and a webhook gets no CA bundle. They are renamed to \`cert-manager.io/…\` or \`acme.cert-manager.io/…\`. Removing \`acme-challenge-type\` and \`acme-dns01-provider\` is unsafe, because the issuer's solvers now make that choice.`,
    source: "https://cert-manager.io/docs/releases/upgrading/upgrading-0.10-0.11/",
  },
  rbac: {
    description: "A role that grants rights in `certmanager.k8s.io` only.",
    details: `The fix adds the new group to the rule. The old group stays, since the old release needs it until the upgrade. A role that already names the new group anywhere is left alone.`,
    source: "https://cert-manager.io/docs/releases/upgrading/upgrading-0.10-0.11/",
  },
};
