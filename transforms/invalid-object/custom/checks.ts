import type { Check } from "../../../src/plugin/index.ts";

const DOCS = "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources";

export const customChecks = {
  "custom-schema": {
    description: "A custom resource that the schema of its CRD refuses.",
    details: `It covers types, required fields, choices, patterns, formats, ranges and duplicate items, after the CRD's defaults. Wrong quotes and wrong case have an unsafe fix.

The CRDs are those among the files, and those of \`--crds\` or the config's \`crds\`, such as the output of \`kubectl get crd -o yaml\`. If a kind has several, an object is wrong only when all of them refuse it. A CRD in a folder for tests, examples or old releases applies only inside that folder, unless \`--crds\` names it. The summary counts the objects that have no CRD.

The finding is a warning where the cluster may see something else: when a kustomization patches the CRD's schema, or a mutating webhook among the files may add what is missing.`,
    source: `${DOCS}/custom-resource-definitions/#validation`,
    severity: "error",
    defers: true,
    cures: [
      "in body must be of type",
      "in body should match",
      "in body should be",
      "in body should have",
      "in body is required",
      "must validate one and only one schema (oneOf)",
      "must validate at least one schema (anyOf)",
      "must validate all the schemas (allOf)",
      "must not validate the schema (not)",
      "some validation rules were not checked",
    ],
  },
  "custom-rule": {
    description: "A custom resource that breaks one of the `x-kubernetes-validations` of its CRD.",
    details:
      "A rule is passed over if it reads `oldSelf` or a value that is not known, or calls a function that manifix does not model, such as `semver` or `format`.",
    source: `${DOCS}/custom-resource-definitions/#validation-rules`,
    severity: "error",
    defers: true,
    cures: ["failed rule:", "evaluating rule:"],
  },
  "custom-field": {
    description: "A field that the CRD of a custom resource does not have.",
    details:
      "kubectl refuses the object, and the server drops the field for any other client. A misspelt field is renamed, which is unsafe because it then takes effect.",
    source: `${DOCS}/custom-resource-definitions/#field-pruning`,
    strict: true,
    defers: true,
  },
  "custom-version": {
    description: "A custom resource at a version that its CRD does not serve, or has deprecated.",
    details: `If the object fits a served version as it stands, the unsafe fix moves it there. It is unsafe because a field or a default may mean something else in that version. An operator's pack knows such differences, and goes first when it is on.

A deprecated version is a warning. So is a version later than any in a CRD that lies elsewhere among the files, since that CRD may be an old copy.`,
    source: `${DOCS}/custom-resource-definition-versioning/`,
    severity: "error",
    defers: true,
  },
} satisfies Record<string, Check>;
