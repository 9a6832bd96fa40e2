import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `An \`apiVersion\` of a built-in kind that is missing, has no group (\`v1\`, \`/v1\`), has no version (\`apps\`), or has
the wrong group (\`apps/v1\` on a Job, \`app/v1\`). A custom kind that shares a built-in's name is left alone.`,
  why: `\`v1\`, \`/v1\`, \`apps\` and an empty value all name the core group, which has Pods and Services but no Deployments.`,
};

export const checks: Record<string, Check> = {
  object: {
    description: "An object whose own `apiVersion` is missing or names the wrong group.",
    details: `kubectl refuses such an object. Its fields decide between versions such as \`autoscaling/v1\` and
\`autoscaling/v2\`. A document with no \`apiVersion\` counts only if it has a built-in kind, a name and that kind's fields.

The fix is unsafe for an unknown group without a dot, and for an unknown version of the right group: the object may be
meant for another tool or a newer cluster.`,
    source: "https://kubernetes.io/docs/reference/using-api/#api-groups",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "v1"',
      'no matches for kind "…" in version "apps"',
      'no matches for kind "…" in version "core/v1"',
      'no matches for kind "…" in version "app/v1"',
      'no matches for kind "Service" in version "apps/v1"',
      "apiVersion not set",
    ],
  },
  "scale-target": {
    description: "A HorizontalPodAutoscaler whose `scaleTargetRef` has no group, or the wrong one.",
    details: "1.34 refuses an autoscaler whose target has no group. Older servers accept it, and it never scales.",
    source: "https://kubernetes.io/docs/reference/kubernetes-api/workload-resources/horizontal-pod-autoscaler-v2/",
    cures: ['no matches for kind "…" in group ""', "apiVersion must specify API group"],
  },
  reference: {
    description: "Any other reference to a built-in kind that has no group, or the wrong one.",
    details: `These are the target of a VerticalPodAutoscaler or a KEDA ScaledObject, Flux health checks, the object of an
autoscaler's metric, owner references, and an admission policy's \`paramKind\`.

The last three fixes are unsafe. A metrics adapter or a policy's expressions may depend on what is written, and once an
owner can be looked up, the garbage collector deletes the object if that owner is gone.`,
    source: "https://kubernetes.io/docs/concepts/overview/working-with-objects/owners-dependents/",
    cures: ["metadata.ownerReferences.apiVersion: Invalid value: …: version must not be empty"],
  },
  "role-binding": {
    description: "A wrong `apiGroup` on the role or a subject of a RoleBinding or ClusterRoleBinding.",
    details: `RBAC names a group without a version, and a ServiceAccount is in the core group. The fix is unsafe when the
binding names another product's group, since it then grants access.`,
    source: "https://kubernetes.io/docs/reference/access-authn-authz/rbac/#referring-to-subjects",
    severity: "error",
    cures: ['apiGroup: Unsupported value: "…": supported values'],
  },
};
