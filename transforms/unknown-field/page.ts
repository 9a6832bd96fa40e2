import type { Check, Page } from "../../src/plugin/index.ts";

const source = "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation";

export const page: Page = {
  finds: `Keys of built-in kinds that the target's schema does not declare, with what was probably meant. In any object, a key that is written twice.

These are warnings. With \`--strict\`, or \`strict: true\` in the config, unknown keys are errors.`,
  why: `kubectl refuses an object with an unknown key. Helm 3, and kubectl with \`--validate=false\`, drop the key, so the limit or probe that it was meant to set is missing.`,
  unsafe: "Renaming or moving a key turns on a setting that has had no effect so far, so both are unsafe.",
};

export const checks = {
  misspelt: {
    description: "A key that is a letter or two away from a field's name.",
    details: "The unsafe fix renames the key, unless the map has that field already.",
    source,
    strict: true,
  },
  misplaced: {
    description: "A key that belongs to a map nearby, usually because of its indentation.",
    details: "The unsafe fix moves the key with its comments. There is no fix if several maps could take it.",
    source,
    strict: true,
  },
  undeclared: {
    description: "A key that the schema does not have.",
    details:
      "Look for a misspelling or wrong indentation first: `unknown-field/misspelt` and `unknown-field/misplaced` report the keys whose intent is plain. The others have no fix, so nothing is ever removed.",
    source,
    strict: true,
    cures: [
      'strict decoding error: unknown field "…"',
      'unknown field "…" in io.k8s.',
      'unknown field "…"',
      "field not declared in schema",
    ],
  },
  newer: {
    description: "A field that only a later release than the target has.",
    details: "With no `--target` this is a note that names the release, because your cluster may have it.",
    source,
    strict: true,
  },
  "duplicate-key": {
    description: "A key that is written twice in one map.",
    details: "kubectl keeps only the last. Kustomize and Flux refuse the file.",
    source,
    cures: ['mapping key "…" already defined at line', 'duplicate field "…"', 'key "…" already set in map'],
  },
} satisfies Record<string, Check>;
