import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Flux objects in versions that have been superseded. Off until \`--with flux\`.`,
  why: `Flux 2.7, 2.8 and 2.9 removed the old versions. This pack changes manifests only: run \`flux migrate\` for the objects that the cluster has stored.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "A Flux object at an alpha or beta version that has a successor.",
    details: `It is an error if the chosen \`release\` no longer serves the version, and otherwise a warning.

| Kind | Moves to | From Flux | Fields |
| --- | --- | --- | --- |
| GitRepository | v1 | 2.0 | \`gitImplementation\` and \`accessFrom\` are removed |
| Kustomization | v1 | 2.0 | \`patchesStrategicMerge\` and \`patchesJson6902\` join \`patches\`; \`validation\` is removed |
| Receiver | v1 | 2.0 | |
| Alert, Provider | v1beta3 | 2.2 | |
| HelmRelease | v2 | 2.3 | \`valuesFile\` becomes the first of \`valuesFiles\`; a post-renderer's old patch lists join \`patches\` |
| HelmChart | v1 | 2.3 | \`valuesFile\` becomes the first of \`valuesFiles\`; \`accessFrom\` is removed |
| HelmRepository | v1 | 2.3 | |
| Bucket | v1 | 2.4 | \`accessFrom\` is removed |
| OCIRepository | v1 | 2.6 | |
| ImageRepository, ImagePolicy | v1 | 2.7 | |
| ImageUpdateAutomation | v1 | 2.7 | commit templates lose \`.Updated\`; the fields of v1alpha1 move under \`git\` and \`sourceRef\` |

A source's \`timeout\` in hours becomes minutes. The three patch lists are joined in the order in which Kustomize applied them. The fix is unsafe for:

- A commit template that ranges over \`.Updated.Images\`, since its successor lists changed values and not images. Other uses of the removed data have no fix.
- A JSON patch that targets a namespace in a Kustomization with \`targetNamespace\`. It now applies before the namespace is set.
- Joining lists that a Kustomize patch also sets, since a patch replaces a whole list.`,
    source: "https://fluxcd.io/flux/installation/upgrade/",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "….toolkit.fluxcd.io/v1beta1"',
      'no matches for kind "…" in version "….toolkit.fluxcd.io/v1beta2"',
      'no matches for kind "HelmRelease" in version "helm.toolkit.fluxcd.io/v2beta…"',
    ],
  },
  "old-field": {
    description: "An old field, or a reference to an old version, in an object whose own version is current.",
    details: `The fields change as for \`flux/version\`. References are in \`sourceRef\`, \`chartRef\`, \`healthChecks\`, \`eventSources\` and a Receiver's \`resources\`.`,
    source: "https://fluxcd.io/flux/components/",
    cures: ["template uses removed '.Updated' field"],
  },
  "flux-1": {
    description: "A HelmRelease of Flux 1's Helm Operator: `helm.fluxcd.io` or `flux.weave.works`.",
    details: `It becomes a HelmRelease of Flux 2, and a HelmRepository or GitRepository of the same name is added for its chart. The fix writes out the old defaults that differ: the release's name, the namespace that stores it, \`maxHistory\`, and not waiting for resources.

It is always unsafe. Stop the Helm Operator first, give a private repository a \`secretRef\`, and check that the release is on Helm 3. There is no fix for \`externalSourceRef\`, values from another namespace, or a release whose chart a template or a patch changes.`,
    source: "https://fluxcd.io/flux/migration/helm-operator-migration/",
    severity: "error",
    cures: ['no matches for kind "HelmRelease" in version "helm.fluxcd.io/v1"'],
  },
};
