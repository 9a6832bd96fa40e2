import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `ExternalSecret, ClusterExternalSecret, SecretStore and ClusterSecretStore in \`external-secrets.io/v1alpha1\` or \`v1beta1\`, which move to \`v1\`; also old fields under \`v1\`. PushSecret and the generators have no v1. Off until \`--with external-secrets\`.

| Where | Before | In v1 |
| --- | --- | --- |
| \`dataFrom\` | \`key\`, \`property\`, \`version\`, \`conversionStrategy\` | the same under \`extract\` |
| \`target.template\` | engine v1, the default of v1alpha1 | engine v2 |
| Templates | \`base64encode\`, \`base64decode\`, \`fromJSON\`, \`toJSON\` | \`b64enc\`, \`b64dec\`, \`fromJson\`, \`toJson\` |
| \`kubernetes\` provider | \`auth.serviceAccount.serviceAccount\` | \`auth.serviceAccount\` |
| \`oracle\` provider | \`tenancy\`, \`user\` | the same under \`auth\` |
| \`fake\` provider | \`valueMap\` | JSON in \`value\` |

The fixtures' results were checked against the CRDs of External Secrets 2.9.0, on Kubernetes 1.34 with strict validation.`,
  why: "Release 0.16 brought v1 and removed v1alpha1 and template engine v1. Since 0.17, v1beta1 is not served.",
  unsafe: `- Leaving template engine v1, unless every action only prints a key. Engine v2 passes strings where v1 passed bytes, hides decoding errors, and also runs templates in labels and annotations.
- A template action that supplies fields unseen.

There is no fix for a template that calls \`toBytes\` or a \`pem…\` or \`pkcs12…\` function of engine v1, nor for the \`alibaba\` and \`device42\` providers, which are gone.`,
  cures: [
    'no matches for kind "…" in version "external-secrets.io/v1beta1"',
    'no matches for kind "…" in version "external-secrets.io/v1alpha1"',
    'spec.target.template.engineVersion: Unsupported value: "v1"',
  ],
};
