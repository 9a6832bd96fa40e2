import type { Check, Page } from "../../src/plugin/index.ts";

const QUANTITIES = "https://kubernetes.io/docs/reference/kubernetes-api/common-definitions/quantity/";
const API = "https://kubernetes.io/docs/reference/kubernetes-api/";

export const page: Page = {
  finds: "Values of built-in kinds that the target's schema does not take.",
  cures: ["cannot be handled as a"],
  why: "The server refuses the whole object over one such value, and its message often names a Go type and no line.",
  unsafe: `Memory in \`m\` and CPU in \`Mi\` are valid, so changing the unit changes what the pod asks for. A misspelt \`kind\` may be another tool's.`,
};

export const checks = {
  type: {
    description: "A value of the wrong type, such as a number where a string must be.",
    details: `A number or boolean in an env value, a label or ConfigMap data is quoted as it was spelt, so \`1.10\` and \`NO\` keep their text. A quoted number or boolean, such as \`port: "8080"\`, loses its quotes. Both fixes are safe.

A list where a map must be, a number that is too large and a malformed time have no fix.`,
    source: API,
    severity: "error",
    cures: [
      "error found in #… byte of",
      "cannot unmarshal … into Go struct field",
      "cannot unmarshal … into Go value of type",
      "invalid type for io.k8s.",
      "expected string, got &value.valueUnstructured",
      "expected numeric (int or float), got",
      "expected list, got",
      "expected map, got",
      "ReadString: expects",
      "readUint32: unexpected character",
      "parsing time … as",
      "must contain at least one letter",
    ],
  },
  choice: {
    description: "A value that is not one of a field's choices.",
    details:
      "A choice in the wrong case, such as `protocol: tcp`, has a safe fix. With no `--target`, a choice that only a later release has is a note.",
    source: API,
    severity: "error",
    cures: [
      "not a valid selector operator",
      ": unsupported scope",
      "ExternalTrafficPolicy must be",
      "Unsupported value: … supported values:",
      "must be 'OrderedReady' or 'Parallel'",
      "must be 'RollingUpdate' or 'OnDelete'",
    ],
  },
  quantity: {
    description: "A quantity that cannot be read, such as `2gi` or `512MB`.",
    details: "The safe fix corrects the unit. `512MB` becomes `512M` with a warning, in case you meant `512Mi`.",
    source: QUANTITIES,
    severity: "error",
    cures: [
      "quantities must match the regular expression",
      "unable to parse quantity's suffix",
      "unable to parse numeric part of quantity",
    ],
  },
  unit: {
    description: "Memory in `m`, or CPU in `Mi`.",
    details: "The server accepts both, and the pod then never starts. The unsafe fix swaps the unit.",
    source:
      "https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/#resource-units-in-kubernetes",
    cures: ["fractional byte value … is invalid, must be an integer"],
  },
  "file-mode": {
    description: "A file mode above 0777, usually an octal number without its leading zero.",
    details: "The safe fix writes the decimal value, which YAML and JSON read alike, with the octal one as a comment.",
    source:
      "https://kubernetes.io/docs/tasks/inject-data-application/distribute-credentials-secure/#set-posix-permissions-for-secret-keys",
    severity: "error",
    cures: ["must be a number between 0 and 0777 (octal)"],
  },
  kind: {
    description: "A `kind` that is misspelt or in the wrong case.",
    details:
      "Correcting the case is safe. Correcting the spelling is unsafe, because other tools borrow `apiVersion: v1`.",
    source: "https://kubernetes.io/docs/concepts/overview/working-with-objects/#required-fields",
    severity: "error",
  },
} satisfies Record<string, Check>;
