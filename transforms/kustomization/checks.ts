import type { Check } from "../../src/plugin/index.ts";

const REFERENCE = "https://kubectl.docs.kubernetes.io/references/kustomize/kustomization";

function deprecated(field: string, successor: string, details: string): Check {
  return {
    description: `\`${field}\` is deprecated in favour of \`${successor}\`.`,
    details,
    source: `${REFERENCE}/${field === "imageTags" ? "images" : field.toLowerCase()}/`,
    severity: "note",
    onRequest: true,
    cures: [`'${field}' is deprecated. Please use '${successor}' instead.`],
  };
}

export const checks: Record<string, Check> = {
  bases: deprecated(
    "bases",
    "resources",
    "The bases go to the end of `resources`, which is where Kustomize reads them.",
  ),
  "image-tags": deprecated("imageTags", "images", "The entries go to the end of `images`."),
  "common-labels": deprecated(
    "commonLabels",
    "labels",
    "The labels become the last entry of `labels`, with `includeSelectors: true`, so that no selector changes.",
  ),
  "merge-patches": deprecated(
    "patchesStrategicMerge",
    "patches",
    "The patches go to the start of `patches`. The fix is unsafe when a patch has a label that is not a string, or a null annotation: the old field writes the text `null` where the new one removes the key.",
  ),
  "json-patches": deprecated(
    "patchesJson6902",
    "patches",
    "`patches` runs before the namespace, names, labels and annotations are set, and `patchesJson6902` after. The patches go to the end of `patches` if that builds the same, and otherwise under `transformers`, which runs last. If neither does, the fix is unsafe.",
  ),
  vars: deprecated(
    "vars",
    "replacements",
    "Each var becomes a replacement for the fields that use it. A var is filled in at the very end of a build and a replacement is not, so there is no fix for a generated name, or in a base whose overlays use the var or change its value. Nor is there for a var that is never used, or that no single delimiter sets off from the text around it.",
  ),
  "patch-as-string": {
    description: "An entry of `patches` is a bare file name or a bare patch, which Kustomize 5 cannot read.",
    details: "The entry becomes `path:` or `patch:`.",
    source: `${REFERENCE}/patches/`,
    severity: "error",
    cures: ["cannot unmarshal string into Go struct field Kustomization.patches of type types.Patch"],
  },
  version: {
    description: "A kustomization has an `apiVersion` that Kustomize refuses.",
    details:
      "A Kustomization is at `kustomize.config.k8s.io/v1beta1`, and a Component at `kustomize.config.k8s.io/v1alpha1`.",
    source: `${REFERENCE}/`,
    severity: "error",
    cures: ["apiVersion for … should be kustomize.config.k8s.io/…"],
  },
  "unchecked-base": {
    description: "A kustomization includes a base that was not given, or a file that cannot be read.",
    details:
      "Its objects are neither checked nor fixed. Give manifix a folder that holds the base and all its overlays.",
    source: `${REFERENCE}/resource/`,
    severity: "note",
    topic: "unchecked-base",
  },
};
