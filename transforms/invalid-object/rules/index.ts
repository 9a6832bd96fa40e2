import type { Table, TypeRules } from "../table.ts";
import { admission } from "./admission.ts";
import { autoscaling, policy } from "./autoscaling.ts";
import { batch } from "./batch.ts";
import { certificates, coordination, devices, flowControl, registration, runtimes, scheduling } from "./cluster.ts";
import { containers } from "./containers.ts";
import { data } from "./data.ts";
import { definitions } from "./definitions.ts";
import { metadata } from "./metadata.ts";
import { networking } from "./networking.ts";
import { pods } from "./pods.ts";
import { rbac, reviews } from "./rbac.ts";
import { resources } from "./resources.ts";
import { security } from "./security.ts";
import { discovery, services } from "./services.ts";
import { storage, volumes } from "./storage.ts";
import { apps, replicationControllers } from "./workloads.ts";

/** The types of the core group and of metadata, which any other group's kinds may hold. */
const CORE: Table = {
  ...metadata,
  ...pods,
  ...containers,
  ...security,
  ...resources,
  ...volumes,
  ...data,
  ...services,
  ...replicationControllers,
};

/**
 * Each is made when an object of its version is met. A version that is not listed has defaults or rules of its own, so
 * only its metadata and its core types are judged.
 */
const BY_VERSION: Readonly<Record<string, () => Table>> = {
  "admissionregistration.k8s.io/v1": admission,
  "apiextensions.k8s.io/v1": definitions,
  "apiregistration.k8s.io/v1": registration,
  "apps/v1": apps,
  "authorization.k8s.io/v1": reviews,
  "autoscaling/v1": autoscaling,
  "autoscaling/v2": autoscaling,
  "autoscaling/v2beta2": autoscaling,
  "batch/v1": batch,
  "batch/v1beta1": batch,
  "certificates.k8s.io/v1": certificates,
  "coordination.k8s.io/v1": coordination,
  "discovery.k8s.io/v1": discovery,
  "flowcontrol.apiserver.k8s.io/v1": flowControl,
  "networking.k8s.io/v1": networking,
  "node.k8s.io/v1": runtimes,
  "policy/v1": policy,
  "policy/v1beta1": policy,
  "rbac.authorization.k8s.io/v1": rbac,
  "rbac.authorization.k8s.io/v1beta1": rbac,
  "resource.k8s.io/v1": devices,
  "scheduling.k8s.io/v1": scheduling,
  "storage.k8s.io/v1": storage,
};

const tables: Record<string, Table | undefined> = {};

export function rulesFor(apiVersion: string, type: string): TypeRules | undefined {
  tables[apiVersion] ??= BY_VERSION[apiVersion]?.();
  return tables[apiVersion]?.[type] ?? CORE[type];
}
