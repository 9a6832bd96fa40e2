import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `A removed or deprecated API that is named from inside another object:

- the target of a HorizontalPodAutoscaler, a VerticalPodAutoscaler or a KEDA ScaledObject;
- Flux health checks, the object of an autoscaler's metric, owner references, and an admission policy's \`paramKind\`;
- a rule of a Role or ClusterRole for resources that have left their group, such as \`ingresses\` in \`extensions\`, or with a version in its \`apiGroups\`;
- a rule of a webhook or an admission policy that matches no version that the target serves.

A rule is not reported when the rules beside it already cover the new API.`,
  why: `The server does not follow references, so it accepts all of these and they then do nothing. An autoscaler whose target is in \`extensions\` never scales, a controller is forbidden to list its Ingresses, and a webhook is not called.

An autoscaler finds its target by group and kind, so \`apps/v1beta2\` there still works and is only a warning.`,
  unsafe: `- An RBAC rule: the fix grants access that the role does not give on the target. It grants the same verbs on the same resources and names, and no more. A rule changes in place when all its resources moved to one group; otherwise it stays and a rule is added for each new group. A \`*\` becomes the resources that the old group had.
- A webhook or policy rule: the fix has the same bounds, but the webhook or the expressions then get objects in the new version's shape.
- An owner reference: once the owner can be looked up, the garbage collector deletes the object if that owner is gone.
- A metric's object and a policy's \`paramKind\`: the adapter or the expressions may depend on the old group.`,
  cures: [
    'no matches for kind "…" in group "extensions"',
    "the HPA controller was unable to get the target's current scale",
    'cannot … resource "…" in API group "apps"',
    'cannot … resource "…" in API group "networking.k8s.io"',
  ],
};
