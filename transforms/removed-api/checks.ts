import type { Check } from "../../src/plugin/index.ts";

const GUIDE = "https://kubernetes.io/docs/reference/using-api/deprecation-guide/";
const severity = "error";

/** What kubectl and Helm say of these kinds at a version that the cluster does not serve. */
const unserved = (version: string, ...kinds: string[]) =>
  kinds.map((kind) => `no matches for kind "${kind}" in version "${version}"`);

export const checks = {
  version: {
    description: "An old version of a kind that needs only a new `apiVersion`, such as CronJob, Role or StorageClass.",
    details:
      "The fields and defaults are the same in both versions, so nothing else changes. A kind that needs more, such as Deployment or Ingress, has a check of its own.",
    source: GUIDE,
    severity,
    cures: [
      'no matches for kind "…" in version "…"',
      'The Kubernetes API could not find version "…" of',
      // kubectl puts these around the first. Joined, they would outrank the cures that name the kind.
      "resource mapping not found",
      "ensure CRDs are installed first",
    ],
  },
  workload: {
    description: "A Deployment, DaemonSet, StatefulSet or ReplicaSet from before `apps/v1`.",
    details: `The fix adds the selector, labels and defaults that the old server filled in, and removes \`rollbackTo\` and
\`templateGeneration\`.

The old server selected all the labels of the pod template, and a selector cannot change in \`apps/v1\`. If one of those
labels holds a version, the cluster will refuse its next value, and a warning says so. \`--selector stable\` leaves such
labels out, which suits a fresh install. A live selector is smaller if pod labels were added after the object was
created. A run says so once, and with \`--live\` it writes the selector and defaults that the cluster has.

The fix is unsafe in these cases:

- The selector leaves out a chart's label that is conditional, or that changes with each release. A live object must then
  be deleted and created again.
- A label that only the chart's own version decides is pinned to today's value. The live object may be from another release.
- The chart's values add pod labels, which could then never change again.
- The workload has no selector and no pod labels, so it can only be a patch for an object elsewhere.`,
    source: `${GUIDE}#deployment-v116`,
    severity,
    cures: [
      ...unserved("extensions/v1beta1", "Deployment", "DaemonSet", "ReplicaSet"),
      ...unserved("apps/v1beta…", "Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"),
      'missing required field "selector" in io.k8s.api.apps.v1.DeploymentSpec',
      "spec.selector: Required value",
    ],
  },
  ingress: {
    description: "An Ingress from before `networking.k8s.io/v1`.",
    details: `\`serviceName\` and \`servicePort\` become \`service.name\` and \`service.port\`, and \`spec.backend\` becomes
\`spec.defaultBackend\`. Each path gets \`pathType: ImplementationSpecific\`, which is how paths used to be matched.`,
    source: `${GUIDE}#ingress-v122`,
    severity,
    cures: [
      ...unserved("extensions/v1beta1", "Ingress"),
      ...unserved("networking.k8s.io/v1beta1", "Ingress"),
      'unknown field "spec.rules[0].http.paths[0].backend.serviceName"',
      "pathType: Required value: pathType must be specified",
    ],
  },
  crd: {
    description: "A CustomResourceDefinition from before `apiextensions.k8s.io/v1`.",
    details: `Each version gets its own subresources, printer columns and structural schema.

A v1 definition deletes the fields that its schema does not name. So every object in the schema gets
\`x-kubernetes-preserve-unknown-fields\`, whatever \`--defaults\` says, unless the definition had
\`preserveUnknownFields: false\`. A field with no type gets that marker and no type, since a type would refuse values that
were valid. A rule that v1 cannot hold, such as a \`oneOf\` between types, is removed with a warning.

The fix writes \`preserveUnknownFields: false\`. A live definition would otherwise keep the old default, and refuse any
\`default\` in its schema. The server does not show a \`false\` there, so remove the line once every cluster has it if a
GitOps tool reports it as a difference.`,
    source: `${GUIDE}#customresourcedefinition-v122`,
    severity,
    cures: [
      ...unserved("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"),
      "spec.versions[0].schema.openAPIV3Schema: Required value",
    ],
  },
  webhook: {
    description: "A webhook configuration from before `admissionregistration.k8s.io/v1`.",
    details: `Each webhook gets \`admissionReviewVersions\`, \`sideEffects\`, a unique name, and the old defaults for
\`failurePolicy\`, \`matchPolicy\` and \`timeoutSeconds\`.

Webhooks that share a name are all renamed, since an apply merges them by name and would delete one that kept it.

Setting \`sideEffects\` is unsafe. v1 has no value for "unknown", so you must know that a dry run is harmless.`,
    source: `${GUIDE}#webhook-resources-v122`,
    severity,
    cures: [
      ...unserved(
        "admissionregistration.k8s.io/v1beta1",
        "MutatingWebhookConfiguration",
        "ValidatingWebhookConfiguration",
      ),
      "webhooks[0].sideEffects: Required value: must specify one of None, NoneOnDryRun",
    ],
  },
  autoscaler: {
    description: "A HorizontalPodAutoscaler in a beta version, or with the fields of another version.",
    details: `Each metric gets the fields \`metric\` and \`target\`. Under \`autoscaling/v2\`, \`targetCPUUtilizationPercentage\`
becomes a cpu metric.`,
    source: `${GUIDE}#horizontalpodautoscaler-v125`,
    severity,
    cures: [
      ...unserved("autoscaling/v2beta…", "HorizontalPodAutoscaler"),
      'unknown field "spec.targetCPUUtilizationPercentage"',
    ],
  },
  "autoscaler-v1": {
    description: "A HorizontalPodAutoscaler in `autoscaling/v1` that has `metrics` or `behavior`.",
    details: `Only \`autoscaling/v2\` has those fields, so the fix moves the object there and keeps them. That is unsafe,
because the server ignored them until now.`,
    source: "https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/#api-object",
    strict: true,
    cures: ['unknown field "spec.metrics"', 'unknown field "spec.behavior"'],
  },
  "disruption-budget": {
    description: "A PodDisruptionBudget in `policy/v1beta1`.",
    details:
      "An empty selector is removed. It matched no pods, and would match every pod of the namespace in `policy/v1`.",
    source: `${GUIDE}#poddisruptionbudget-v125`,
    severity,
    cures: unserved("policy/v1beta1", "PodDisruptionBudget"),
  },
  "endpoint-slice": {
    description: "An EndpointSlice from before `discovery.k8s.io/v1`.",
    details: "`topology` becomes `nodeName` and `zone`. v1 has no field for its other keys, and a warning names them.",
    source: `${GUIDE}#endpointslice-v125`,
    severity,
    cures: [...unserved("discovery.k8s.io/…", "EndpointSlice"), 'unknown field "endpoints[0].topology"'],
  },
  "certificate-request": {
    description: "A CertificateSigningRequest or PodCertificateRequest in a beta version.",
    details:
      "The fix adds `usages` and `signerName`. Choosing a signer is unsafe, since it is inferred from the usages and the subject.",
    source: `${GUIDE}#certificatesigningrequest-v122`,
    severity,
    cures: [
      ...unserved("certificates.k8s.io/…", "CertificateSigningRequest", "PodCertificateRequest"),
      "spec.signerName: Required value",
      "the legacy signerName is not allowed via this API version",
    ],
  },
  "flow-control": {
    description: "A PriorityLevelConfiguration from before `flowcontrol.apiserver.k8s.io/v1`.",
    details:
      "`assuredConcurrencyShares` becomes `nominalConcurrencyShares`. A 0 becomes 30, which is what it used to mean.",
    source: `${GUIDE}#flowcontrol-resources-v132`,
    severity,
    cures: [
      ...unserved("flowcontrol.apiserver.k8s.io/…", "PriorityLevelConfiguration"),
      'unknown field "spec.limited.assuredConcurrencyShares"',
    ],
  },
  event: {
    description: "An Event in `events.k8s.io/v1beta1`, or in `events.k8s.io/v1` with the fields of a core Event.",
    details: `The old timestamps, count and source move to \`eventTime\`, \`series\`, \`reportingController\` and
\`reportingInstance\`. That is unsafe, because whatever reads the old fields will find them empty.`,
    source: `${GUIDE}#event-v125`,
    severity,
    cures: [...unserved("events.k8s.io/v1beta1", "Event"), "firstTimestamp: Invalid value: …: needs to be unset"],
  },
  "access-review": {
    description: "A SubjectAccessReview or LocalSubjectAccessReview in `authorization.k8s.io/v1beta1`.",
    details: "`spec.group` becomes `spec.groups`.",
    source: `${GUIDE}#subjectaccessreview-resources-v122`,
    severity,
    cures: [
      ...unserved("authorization.k8s.io/v1beta1", "SubjectAccessReview", "LocalSubjectAccessReview"),
      'unknown field "spec.group"',
    ],
  },
  "role-binding": {
    description: "A RoleBinding or ClusterRoleBinding from before `rbac.authorization.k8s.io/v1`.",
    details:
      "A subject's `apiVersion` becomes `apiGroup`. The user `*` of v1alpha1 becomes the group `system:authenticated`.",
    source: `${GUIDE}#rbac-resources-v122`,
    severity,
    cures: [
      ...unserved("rbac.authorization.k8s.io/…", "RoleBinding", "ClusterRoleBinding"),
      'unknown field "subjects[0].apiVersion"',
    ],
  },
  "runtime-class": {
    description: "A RuntimeClass from before `node.k8s.io/v1`.",
    details: "The fields that v1alpha1 had under `spec` move to the top level, and `runtimeHandler` becomes `handler`.",
    source: `${GUIDE}#runtimeclass-v125`,
    severity,
    cures: unserved("node.k8s.io/…", "RuntimeClass"),
  },
  device: {
    description:
      "A ResourceClaim, ResourceClaimTemplate, ResourceSlice or DeviceClass from before `resource.k8s.io/v1`.",
    details: `A request's settings move under \`exactly\`, and a device's fields move out of \`basic\`. Objects from before the
redesign of 1.31 have no fix.`,
    source: "https://kubernetes.io/docs/concepts/scheduling-eviction/dynamic-resource-allocation/",
    severity,
    cures: [
      ...unserved("resource.k8s.io/…", "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice", "DeviceClass"),
      'unknown field "spec.devices.requests[0].deviceClassName"',
    ],
  },
  "storage-migration": {
    description: "A StorageVersionMigration from before `storagemigration.k8s.io/v1`.",
    details: "The fix removes `spec.resource.version` and `spec.continueToken`, which only v1alpha1 had.",
    source: "https://kubernetes.io/docs/tasks/manage-kubernetes-objects/storage-version-migration/",
    severity,
    cures: [
      ...unserved("storagemigration.k8s.io/…", "StorageVersionMigration"),
      'unknown field "spec.resource.version"',
    ],
  },
  "audit-policy": {
    description: "An audit policy file from before `audit.k8s.io/v1`.",
    details: "From 1.24, the API server does not start with such a file. Only the `apiVersion` changes.",
    source: "https://kubernetes.io/docs/tasks/debug/debug-cluster/audit/#audit-policy",
    severity,
    cures: ["unknown group version field audit.k8s.io/v1beta1"],
  },
  "no-successor": {
    description: "A removed or deprecated kind of which the target serves no later version, such as PodPreset.",
    details:
      "There is no fix. The finding says what took the kind's place. It is a note when no removal is planned, as for Endpoints.",
    source: GUIDE,
    severity,
    cures: [
      ...unserved("settings.k8s.io/v1alpha1", "PodPreset"),
      ...unserved("auditregistration.k8s.io/v1alpha1", "AuditSink"),
      ...unserved("extensions/v1beta1", "ThirdPartyResource"),
      ...unserved("networking.k8s.io/v1alpha1", "ClusterCIDR"),
      ...unserved(
        "resource.k8s.io/…",
        "PodSchedulingContext",
        "ResourceClaimParameters",
        "ResourceClass",
        "ResourceClassParameters",
      ),
    ],
  },
  "newer-api": {
    description: "An API that only a release after the target serves.",
    details:
      "With no `--target` this is a note, since your cluster may be that new. With one it is an error, and has no fix.",
    source: "https://kubernetes.io/docs/reference/using-api/#api-versioning",
    severity,
  },
  "capability-test": {
    description: "A chart's test of the cluster that picks a removed version on EKS and GKE, or under `helm template`.",
    details: `Versions such as \`v1.34.1-eks-1\` match only a \`semverCompare\` constraint that ends in \`-0\`. Without a cluster,
\`APIVersions.Has\` is true for every built-in group and version, removed or not, and false for any name that ends in a
kind. The fix rewrites the test. It is unsafe, because the new test can answer differently on a very old cluster.`,
    source: "https://helm.sh/docs/chart_template_guide/function_list/#working-with-prerelease-versions",
    topic: "capability-test",
  },
  "in-text": {
    description: "A removed or deprecated version in text that cannot be migrated where it stands.",
    details: `Examples are a template that cannot be read as YAML, a version that a chart's values choose, and a patch whose
object is not in the run. Change it by hand, or check what is rendered: \`helm template . | manifix --check\`.

The version of a typed list, such as an IngressList, is also reported here, and has a safe fix.`,
    source: GUIDE,
    topic: "retired-version",
  },
} satisfies Record<string, Check>;
