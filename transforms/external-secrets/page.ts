import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Secrets and stores written for the External Secrets Operator before \`external-secrets.io/v1\`. PushSecret and the generators have no v1. Off until \`--with external-secrets\`.`,
  why: `Release 0.16 brought v1, and removed v1alpha1 and template engine v1. Since 0.17, v1beta1 is not served.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "An ExternalSecret or a SecretStore, or one of their cluster-wide kinds, at `v1alpha1` or `v1beta1`.",
    details: `The object moves to \`v1\`, with these changes:

| Where | Before | In v1 |
| --- | --- | --- |
| \`dataFrom\` | \`key\`, \`property\`, \`version\`, \`conversionStrategy\` | the same under \`extract\` |
| \`target.template\` | engine v1, the default of v1alpha1 | engine v2 |
| Templates | \`base64encode\`, \`base64decode\`, \`fromJSON\`, \`toJSON\` | \`b64enc\`, \`b64dec\`, \`fromJson\`, \`toJson\` |
| \`kubernetes\` provider | \`auth.serviceAccount.serviceAccount\` | \`auth.serviceAccount\` |
| \`oracle\` provider | \`tenancy\`, \`user\` | the same under \`auth\` |
| \`fake\` provider | \`valueMap\` | JSON in \`value\` |

Leaving template engine v1 is unsafe, unless every action only prints a key. Engine v2 passes strings where v1 passed bytes, hides decoding errors, and also runs the templates in labels and annotations.

There is no fix for a template that calls \`toBytes\` or a \`pem…\` or \`pkcs12…\` function of engine v1, nor for the \`alibaba\` and \`device42\` providers, which were removed.`,
    source: "https://external-secrets.io/latest/guides/v1beta1/",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "external-secrets.io/v1beta1"',
      'no matches for kind "…" in version "external-secrets.io/v1alpha1"',
    ],
  },
  "old-field": {
    description: "A setting of an old version, in an object that is already at `v1`.",
    details: `This happens when only \`apiVersion\` was changed. The fields change as for \`external-secrets/version\`.`,
    source: "https://external-secrets.io/latest/api/spec/",
    cures: ['spec.target.template.engineVersion: Unsupported value: "v1"'],
  },
  "kubernetes-client": {
    description: "An ExternalSecret of `kubernetes-client.io`, the API of the operator's predecessor.",
    details: `There is no fix. The old controller took its credentials and addresses from its own environment, and the operator needs them in a SecretStore. The finding names the provider to use.`,
    source: "https://github.com/external-secrets/kes-to-eso",
    severity: "error",
    cures: ['no matches for kind "ExternalSecret" in version "kubernetes-client.io/v1"'],
  },
};
