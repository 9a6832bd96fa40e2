import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds:
    "A removed or deprecated API that is named from inside another object: in a reference, an RBAC rule or an admission rule.",
  why: `The server does not follow references, so it accepts all of these, and they then do nothing. An autoscaler never
scales, a controller is forbidden to list its Ingresses, or a webhook is not called.`,
};

export const checks: Record<string, Check> = {
  "scale-target": {
    description: "A HorizontalPodAutoscaler whose `scaleTargetRef` names a removed or deprecated version.",
    details: `An autoscaler finds its target by group and kind. So \`extensions/v1beta1\` is an error, while \`apps/v1beta2\`
still works and is only a warning.`,
    source: "https://kubernetes.io/docs/reference/kubernetes-api/workload-resources/horizontal-pod-autoscaler-v2/",
    cures: [
      'no matches for kind "…" in group "extensions"',
      "the HPA controller was unable to get the target's current scale",
    ],
  },
  reference: {
    description: "Any other reference that names a removed or deprecated version.",
    details: `These are the target of a VerticalPodAutoscaler or a KEDA ScaledObject, Flux health checks, the object of an
autoscaler's metric, owner references, and an admission policy's \`paramKind\`.

The last three fixes are unsafe. A metrics adapter or a policy's expressions may depend on the old group, and once an
owner can be looked up, the garbage collector deletes the object if that owner is gone.`,
    source: "https://kubernetes.io/docs/concepts/overview/working-with-objects/owners-dependents/",
    cures: ["unable to get REST mapping for …"],
  },
  "rbac-rule": {
    description:
      "A rule of a Role or ClusterRole for resources that have left their group, such as `ingresses` in `extensions`.",
    details: `A rule is not reported when the rules beside it already cover the new group. While the target still serves both
groups, it is reported only if the run has objects of that kind, which move to the new one.

The fix is unsafe, because it grants access that the role does not give on the target. It grants the same verbs on the
same resources and names, and no more. A rule changes in place when all its resources moved to one group. Otherwise it
stays, and a rule is added for each new group. A \`*\` becomes the resources that the old group had.`,
    source: "https://kubernetes.io/docs/reference/access-authn-authz/rbac/#referring-to-resources",
    cures: ['cannot … resource "…" in API group "apps"', 'cannot … resource "…" in API group "networking.k8s.io"'],
  },
  "admission-rule": {
    description: "A rule of a webhook or an admission policy that matches no version that the target serves.",
    details: `The fix matches the same operations on the same resources in their new version. It is unsafe, because the
webhook or the policy's expressions then get objects in the new version's shape.`,
    source:
      "https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/#matching-requests-rules",
  },
  "versioned-group": {
    description: "An entry of a role's `apiGroups` that has a version, such as `apps/v1`.",
    details:
      "Such an entry grants nothing. Removing the version is unsafe, because the rule then starts to grant access.",
    source: "https://kubernetes.io/docs/reference/access-authn-authz/rbac/#role-example",
    cures: ['cannot … resource "…" in API group ""'],
  },
};
