import { migrateAccessReview } from "./access-review.ts";
import type { ApiMigration } from "./api-migration.ts";
import { migrateAutoscaler } from "./autoscaler.ts";
import { migratePodCertificateRequest, migrateSigningRequest } from "./certificates.ts";
import type { checks } from "./checks.ts";
import { migrateDefinition } from "./crd/definition.ts";
import { migrateDeviceClass, migrateResourceClaim, migrateResourceSlice } from "./devices.ts";
import { migrateDisruptionBudget } from "./disruption-budget.ts";
import { migrateEndpointSlice } from "./endpoint-slice.ts";
import { migrateEvent } from "./event.ts";
import { migratePriorityLevel } from "./flow-control.ts";
import { migrateIngress } from "./ingress.ts";
import { migrateBinding } from "./rbac.ts";
import { migrateRuntimeClass } from "./runtime-class.ts";
import { migrateStorageMigration } from "./storage-migration.ts";
import { migrateWebhooks } from "./webhooks.ts";
import { migrateWorkload } from "./workloads/workload.ts";

/** Kinds that share a check, and what they need beyond a new `apiVersion`. */
type Family = readonly [check: keyof typeof checks, migrate: (migration: ApiMigration) => void];

/** By kind. Every other kind needs only its `apiVersion` changed. */
export const FAMILIES: ReadonlyMap<string, Family> = new Map<string, Family>([
  ["CertificateSigningRequest", ["certificate-request", migrateSigningRequest]],
  ["ClusterRoleBinding", ["role-binding", migrateBinding]],
  ["CustomResourceDefinition", ["crd", migrateDefinition]],
  ["DaemonSet", ["workload", migrateWorkload]],
  ["Deployment", ["workload", migrateWorkload]],
  ["DeviceClass", ["device", migrateDeviceClass]],
  ["EndpointSlice", ["endpoint-slice", migrateEndpointSlice]],
  ["Event", ["event", migrateEvent]],
  ["HorizontalPodAutoscaler", ["autoscaler", migrateAutoscaler]],
  ["Ingress", ["ingress", migrateIngress]],
  ["LocalSubjectAccessReview", ["access-review", migrateAccessReview]],
  ["MutatingWebhookConfiguration", ["webhook", migrateWebhooks]],
  ["PodCertificateRequest", ["certificate-request", migratePodCertificateRequest]],
  ["PodDisruptionBudget", ["disruption-budget", migrateDisruptionBudget]],
  ["PriorityLevelConfiguration", ["flow-control", migratePriorityLevel]],
  ["ReplicaSet", ["workload", migrateWorkload]],
  ["ResourceClaim", ["device", migrateResourceClaim]],
  ["ResourceClaimTemplate", ["device", migrateResourceClaim]],
  ["ResourceSlice", ["device", migrateResourceSlice]],
  ["RoleBinding", ["role-binding", migrateBinding]],
  ["RuntimeClass", ["runtime-class", migrateRuntimeClass]],
  ["StatefulSet", ["workload", migrateWorkload]],
  ["StorageVersionMigration", ["storage-migration", migrateStorageMigration]],
  ["SubjectAccessReview", ["access-review", migrateAccessReview]],
  ["ValidatingWebhookConfiguration", ["webhook", migrateWebhooks]],
]);
