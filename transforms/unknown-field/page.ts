import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Keys of built-in kinds that the target's schema does not declare, with the likely intent: a near spelling, or the nearest map that does take the key. In any object, a key that is written twice.

All are warnings, because the cluster may be newer than the schema.`,
  why: `kubectl refuses an object with an unknown key. Helm, and kubectl with \`--validate=false\`, drop the key, so the limit or probe that it was meant to set is missing. Of two equal keys only the last counts.`,
  unsafe: `Renaming or moving a key wakes a setting that has been dormant, so both are unsafe. A key with no likely intent, or with several, has no fix.`,
  cures: [
    'strict decoding error: unknown field "…"',
    'unknown field "…" in io.k8s.',
    "field not declared in schema",
    'mapping key "…" already defined at line',
  ],
};
