// What no surveyed server can tell: dates before 1.15, and in the releases between that have no package.
// From the Kubernetes deprecation guide and the lifecycle markers of kubernetes/api. The generator fails on a row
// that a server contradicts.

export interface Dates {
  readonly introduced?: string;
  readonly deprecated?: string;
  readonly removed?: string;
}

/** An API version, alone for all of its kinds or followed by some. Later rows override earlier ones. */
// biome-ignore format: a table
export const KNOWN_DATES: readonly (readonly [apis: string, dates: Dates])[] = [
  ["extensions/v1beta1 Deployment DaemonSet ReplicaSet", { deprecated: "1.8", removed: "1.16" }],
  ["extensions/v1beta1 NetworkPolicy", { deprecated: "1.9", removed: "1.16" }],
  ["extensions/v1beta1 PodSecurityPolicy", { deprecated: "1.10", removed: "1.16" }],
  ["apps/v1beta1", { deprecated: "1.8", removed: "1.16" }],
  ["apps/v1beta2", { deprecated: "1.9", removed: "1.16" }],
  ["apps/v1", { introduced: "1.9" }],

  ["admissionregistration.k8s.io/v1 MutatingWebhookConfiguration ValidatingWebhookConfiguration", { introduced: "1.16" }],
  ["admissionregistration.k8s.io/v1alpha1 ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", { introduced: "1.26" }],
  ["admissionregistration.k8s.io/v1beta1 ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", { introduced: "1.28" }],
  ["apiextensions.k8s.io/v1", { introduced: "1.16" }],
  ["apiregistration.k8s.io/v1", { introduced: "1.10" }],
  ["auditregistration.k8s.io/v1alpha1", { removed: "1.19" }],
  ["authentication.k8s.io/v1 TokenReview", { introduced: "1.6" }],
  ["authentication.k8s.io/v1 SelfSubjectReview", { introduced: "1.28" }],
  ["authorization.k8s.io/v1", { introduced: "1.6" }],
  ["autoscaling/v2beta2", { removed: "1.26" }],
  ["certificates.k8s.io/v1", { introduced: "1.19" }],
  ["coordination.k8s.io/v1", { introduced: "1.14" }],
  ["events.k8s.io/v1", { introduced: "1.19" }],
  ["flowcontrol.apiserver.k8s.io/v1beta1", { removed: "1.26" }],
  ["flowcontrol.apiserver.k8s.io/v1beta2", { deprecated: "1.26", removed: "1.29" }],
  ["flowcontrol.apiserver.k8s.io/v1beta3", { introduced: "1.26" }],
  ["flowcontrol.apiserver.k8s.io/v1", { introduced: "1.29" }],
  ["networking.k8s.io/v1 NetworkPolicy", { introduced: "1.8" }],
  ["networking.k8s.io/v1beta1 Ingress", { introduced: "1.14" }],
  ["networking.k8s.io/v1 Ingress IngressClass", { introduced: "1.19" }],
  ["policy/v1beta1 PodSecurityPolicy", { introduced: "1.10" }],
  ["rbac.authorization.k8s.io/v1", { introduced: "1.8" }],
  ["scheduling.k8s.io/v1", { introduced: "1.14" }],
  ["storage.k8s.io/v1 StorageClass", { introduced: "1.6" }],
  ["storage.k8s.io/v1 VolumeAttachment", { introduced: "1.13" }],
  ["storage.k8s.io/v1 CSINode", { introduced: "1.17" }],
  ["storage.k8s.io/v1beta1 CSIStorageCapacity", { removed: "1.27" }],
];

/** APIs that people wrote and no surveyed server has. They have no schema. */
export const UNSURVEYED = [
  // The deprecation guide lists this one, though 1.15 does not serve it.
  ["apps/v1beta1", "ReplicaSet", "replicasets", "1.6", "1.16"],
  ["discovery.k8s.io/v1alpha1", "EndpointSlice", "endpointslices", "1.16", "1.17"],
  ["extensions/v1beta1", "ThirdPartyResource", "thirdpartyresources", "1.2", "1.8"],
  ["resource.k8s.io/v1alpha1", "ResourceClaim", "resourceclaims", "1.26", "1.27"],
  ["resource.k8s.io/v1alpha1", "ResourceClaimTemplate", "resourceclaimtemplates", "1.26", "1.27"],
  ["resource.k8s.io/v1alpha1", "ResourceClass", "resourceclasses", "1.26", "1.27"],
] as const satisfies [apiVersion: string, kind: string, resource: string, introduced: string, removed: string][];
