import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `An object in an API version that the target has removed (an error) or deprecated (a warning), and an object
whose \`apiVersion\` is current while its fields are those of an older version. Each object moves whole, to the best
version that the target serves, or stays as it was.

| Kind | What changes besides \`apiVersion\` |
| --- | --- |
| Deployment, DaemonSet, StatefulSet, ReplicaSet | Gains the selector, labels and defaults that the old server implied. Loses \`rollbackTo\` and \`templateGeneration\`. |
| Ingress | Backends become \`service.name\` and \`service.port\`, \`backend\` becomes \`defaultBackend\`, and paths gain \`pathType: ImplementationSpecific\`. |
| CustomResourceDefinition | Each version gets its own subresources, columns and a structural schema. |
| Webhook configurations | Gain \`admissionReviewVersions\`, \`sideEffects\`, the old defaults and unique names. |
| HorizontalPodAutoscaler | Metrics take \`metric\` and \`target\`; \`targetCPUUtilizationPercentage\` under \`autoscaling/v2\` becomes a metric. |
| PodDisruptionBudget | Loses an empty selector, which matched no pods and would now match all. |
| EndpointSlice | \`topology\` becomes \`nodeName\` and \`zone\`. |
| CertificateSigningRequest | Gains \`signerName\` and \`usages\`. |
| PriorityLevelConfiguration | \`assuredConcurrencyShares\` becomes \`nominalConcurrencyShares\`, and a 0 the 30 that it meant. |
| Event, access reviews, role bindings, RuntimeClass, resource claims and slices | Renamed and moved fields. |

A key that neither version declares was ignored by the old server and is refused today. It goes, with a warning, unless
it looks misspelt or misplaced: then it is left to \`unknown-field\`.

A kind with no successor gets a finding with a remedy and no fix. For a PodSecurityPolicy, that is the nearest Pod
Security level and the namespace label that sets it.`,

  why: `A cluster refuses a removed version. Changing only the \`apiVersion\` is often refused too, or is accepted and
behaves differently.

**Defaults.** Where a default changed, the old one is written out. \`--defaults new\` gives a smaller diff and a warning
for each thing that will behave differently.

**Selectors.** The old server selected all the labels of the pod template, and a selector cannot change, so only the
same labels fit a live object. If one carries a version, its next value will be rejected, and a warning says so.
\`--selector stable\` leaves those labels out, for fresh installs.

**Definitions.** A v1 definition deletes the fields that its schema does not name. So every object in the schema gets
\`x-kubernetes-preserve-unknown-fields\`, whatever \`--defaults\` says, unless the definition had
\`preserveUnknownFields: false\`. A field with no type gets that marker and no type, since a type would refuse values
that were valid. A rule that v1 cannot state, such as a \`oneOf\` between types, is dropped with a warning.`,

  unsafe: `- A webhook's \`sideEffects\`: v1 has no value for "unknown", so you vouch that a dry run is harmless.
- The signer of a CertificateSigningRequest, which is chosen from its usages and subject.
- A selector in a Helm chart that leaves out a conditional label, or one that changes with each release. A live object
  must be deleted and created again.
- An object in which a placeholder supplies something that the move depends on, such as a strategy, a list of paths
  or a port that may be a name. The finding says what to check.
- A field that the old version ignored and the new one obeys, such as \`behavior\` under \`autoscaling/v2beta1\`.
- A workload with neither a selector nor pod labels, which can only be a patch for an object elsewhere.
- An Event that loses its old timestamps, count or source.`,

  cures: [
    'no matches for kind "…" in version "…"',
    "resource mapping not found for name: … ensure CRDs are installed first",
    'missing required field "selector" in io.k8s.api.apps.v1.DeploymentSpec',
    "spec.selector: Required value",
    'unknown field "spec.rules[0].http.paths[0].backend.serviceName"',
    "pathType: Required value: pathType must be specified",
    "spec.versions[0].schema.openAPIV3Schema: Required value",
    'unknown field "spec.targetCPUUtilizationPercentage"',
    "webhooks[0].sideEffects: Required value: must specify one of None, NoneOnDryRun",
  ],
};
