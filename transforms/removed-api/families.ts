import { migrateAccessReview } from "./access-review.ts";
import { migrateAutoscaler } from "./autoscaler.ts";
import { migratePodCertificateRequest, migrateSigningRequest } from "./certificates.ts";
import { migrateDefinition } from "./crd/definition.ts";
import { migrateDeviceClass, migrateResourceClaim, migrateResourceSlice } from "./devices.ts";
import { migrateDisruptionBudget } from "./disruption-budget.ts";
import { migrateEndpointSlice } from "./endpoint-slice.ts";
import { migrateEvent } from "./event.ts";
import { migratePriorityLevel } from "./flow-control.ts";
import { migrateIngress } from "./ingress.ts";
import type { Family } from "./migration.ts";
import { migrateBinding } from "./rbac.ts";
import { migrateRuntimeClass } from "./runtime-class.ts";
import { migrateWebhooks } from "./webhooks.ts";
import { migrateWorkload } from "./workloads/workload.ts";

/** By kind. Every other kind needs only its `apiVersion` changed. */
export const FAMILIES: ReadonlyMap<string, Family> = new Map([
  ["CertificateSigningRequest", migrateSigningRequest],
  ["ClusterRoleBinding", migrateBinding],
  ["CustomResourceDefinition", migrateDefinition],
  ["DaemonSet", migrateWorkload],
  ["Deployment", migrateWorkload],
  ["DeviceClass", migrateDeviceClass],
  ["EndpointSlice", migrateEndpointSlice],
  ["Event", migrateEvent],
  ["HorizontalPodAutoscaler", migrateAutoscaler],
  ["Ingress", migrateIngress],
  ["LocalSubjectAccessReview", migrateAccessReview],
  ["MutatingWebhookConfiguration", migrateWebhooks],
  ["PodCertificateRequest", migratePodCertificateRequest],
  ["PodDisruptionBudget", migrateDisruptionBudget],
  ["PriorityLevelConfiguration", migratePriorityLevel],
  ["ReplicaSet", migrateWorkload],
  ["ResourceClaim", migrateResourceClaim],
  ["ResourceClaimTemplate", migrateResourceClaim],
  ["ResourceSlice", migrateResourceSlice],
  ["RoleBinding", migrateBinding],
  ["RuntimeClass", migrateRuntimeClass],
  ["StatefulSet", migrateWorkload],
  ["SubjectAccessReview", migrateAccessReview],
  ["ValidatingWebhookConfiguration", migrateWebhooks],
]);
