import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Flux resources in alpha and beta versions, references that name such a version (\`sourceRef\`, \`chartRef\`, \`healthChecks\`, \`eventSources\`, a Receiver's \`resources\`), and old fields under a current version. Off until \`--with flux\`.

| Kind | Moves to | From Flux | Fields |
| --- | --- | --- | --- |
| GitRepository | v1 | 2.0 | \`gitImplementation\` and \`accessFrom\` go |
| Kustomization | v1 | 2.0 | \`patchesStrategicMerge\` and \`patchesJson6902\` join \`patches\`; \`validation\` goes |
| Receiver | v1 | 2.0 | |
| Alert, Provider | v1beta3 | 2.2 | |
| HelmRelease | v2 | 2.3 | \`valuesFile\` leads \`valuesFiles\`; a post-renderer's old patch lists join \`patches\` |
| HelmChart | v1 | 2.3 | \`valuesFile\` leads \`valuesFiles\`; \`accessFrom\` goes |
| HelmRepository | v1 | 2.3 | |
| Bucket | v1 | 2.4 | \`accessFrom\` goes |
| OCIRepository | v1 | 2.6 | |
| ImageRepository, ImagePolicy | v1 | 2.7 | |
| ImageUpdateAutomation | v1 | 2.7 | commit templates lose \`.Updated\`; the fields of v1alpha1 move under \`git\` and \`sourceRef\` |

A source's \`timeout\` in hours becomes minutes. The three patch lists are joined in the order in which Kustomize applied them.

The fixtures' results were checked against the CRDs of Flux 2.9, on Kubernetes 1.34 with strict validation: source-controller 1.9.1, kustomize-controller 1.9.4, helm-controller 1.6.3, notification-controller 1.9.3, image-reflector-controller 1.2.0 and image-automation-controller 1.2.1.`,
  why: "Flux 2.7, 2.8 and 2.9 removed the old versions. This pack changes manifests only: run `flux migrate` for the objects that the cluster has stored.",
  unsafe: `- A commit template that ranges over \`.Updated.Images\`, since its successor lists changed values and not images. Other uses of the removed data have no fix.
- A JSON patch that targets a namespace in a Kustomization with \`targetNamespace\`: it now applies before the namespace is set.
- Joining lists that a Kustomize patch also sets, since a patch replaces a whole list.
- A template action that supplies fields unseen.`,
  cures: [
    'no matches for kind "…" in version "….toolkit.fluxcd.io/v1beta1"',
    'no matches for kind "…" in version "….toolkit.fluxcd.io/v1beta2"',
    'no matches for kind "HelmRelease" in version "helm.toolkit.fluxcd.io/v2beta…"',
    "template uses removed '.Updated' field",
  ],
};
