import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `An \`apiVersion\` of a built-in kind that is missing, has no group (\`v1\`, \`/v1\`), has no version (\`apps\`), or has the wrong group (\`apps/v1\` on a Job, \`app/v1\`). It looks at:

- the object itself, where the fields decide between versions such as \`autoscaling/v1\` and \`autoscaling/v2\`;
- the target of a HorizontalPodAutoscaler, a VerticalPodAutoscaler or a KEDA ScaledObject;
- Flux health checks, the object of an autoscaler's metric, owner references, and an admission policy's \`paramKind\`;
- the \`apiGroup\` of a binding's role and subjects.

A kind of the core group keeps \`v1\`. A custom kind that shares a built-in's name is left alone. So is a document with no \`apiVersion\`, unless it has a built-in kind, a name and that kind's fields.`,
  why: `\`v1\`, \`/v1\`, \`apps\` and nothing at all name the core group, which holds Pods and Services but no Deployments. kubectl refuses such an object. An autoscaler with such a target is refused by 1.34; older servers accept it, and it never scales.`,
  unsafe: `- An unknown group without a dot, or an unknown version of the right group: the object may be meant for another tool or a newer cluster.
- An owner reference: once the owner can be looked up, the garbage collector deletes the object if that owner is gone.
- A metric's object and a policy's \`paramKind\`: the adapter or the expressions may depend on what is written.
- A binding that names another product's group: the fix grants access.`,
  cures: [
    'no matches for kind "…" in group ""',
    'no matches for kind "…" in version "v1"',
    'no matches for kind "…" in version "apps"',
    'no matches for kind "…" in version "core/v1"',
    'no matches for kind "…" in version "app/v1"',
    'no matches for kind "Service" in version "apps/v1"',
    "apiVersion must specify API group",
    "apiVersion not set",
    'apiGroup: Unsupported value: "…": supported values',
  ],
};
