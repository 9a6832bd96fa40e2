import type { Cluster, Field, Resource } from "../../src/plugin/index.ts";
import { mapOf } from "./values.ts";

/** A map with an `apiVersion` and a `kind` that names another object. */
export interface Reference {
  readonly field: Field;
  readonly kind: string | undefined;
  readonly use: "autoscaler" | "operator" | "metric" | "owner" | "parameter";
  /** Whoever reads the reference does without its `apiVersion`. */
  readonly optional?: boolean;
}

/** Why repairing a reference may change behaviour. The uses that are not listed only start to work. */
export const REPAIR_RISKS: Partial<Record<Reference["use"], string>> = {
  metric: "Check that the metrics adapter serves the metric for that group.",
  owner: "The garbage collector will then delete this object if its owner is gone.",
  parameter: "Check that the policy's expressions suit that version.",
};

const SCALABLE = ["Deployment", "ReplicaSet", "StatefulSet", "ReplicationController"];

/** A computed `apiVersion` is taken to be a built-in one. */
export function isBuiltIn(resource: Resource, cluster: Cluster): boolean {
  const { apiVersion, kind } = resource;
  if (kind === undefined) return false;
  if (apiVersion !== undefined)
    return cluster.api(apiVersion.startsWith("/") ? apiVersion.slice(1) : apiVersion, kind) !== undefined;
  return resource.at("apiVersion").state === "unknown" && cluster.apis(kind).length > 0;
}

export function referencesIn(resource: Resource, cluster: Cluster): Reference[] {
  const hasOwners = mapOf(mapOf(resource.value).metadata).ownerReferences !== undefined;
  const owners = hasOwners ? resource.at("metadata", "ownerReferences").items() : [];
  const inSpec = referencesInSpec(resource, cluster);
  if (owners.length + inSpec.length === 0) return inSpec;
  return [...owners.map((owner) => reference(owner, "owner")), ...inSpec].filter(({ field }) => field.isMap);
}

function referencesInSpec(resource: Resource, cluster: Cluster): Reference[] {
  switch (resource.kind) {
    case "HorizontalPodAutoscaler":
      return isBuiltIn(resource, cluster) ? autoscalerReferences(resource.at("spec")) : [];
    case "ValidatingAdmissionPolicy":
    case "MutatingAdmissionPolicy":
      return isBuiltIn(resource, cluster) ? [reference(resource.at("spec", "paramKind"), "parameter")] : [];
    case "VerticalPodAutoscaler":
      return inGroup(resource, "autoscaling.k8s.io") ? [reference(resource.at("spec", "targetRef"), "operator")] : [];
    case "ScaledObject": {
      if (!inGroup(resource, "keda.sh")) return [];
      const field = resource.at("spec", "scaleTargetRef");
      const implied = field.at("kind").state === "absent" && !resource.partial;
      return [{ field, kind: implied ? "Deployment" : field.at("kind").string, use: "operator", optional: true }];
    }
    case "Kustomization": {
      const checks = inGroup(resource, "kustomize.toolkit.fluxcd.io")
        ? resource.at("spec", "healthChecks").items()
        : [];
      return checks.map((check) => ({ ...reference(check, "operator"), optional: true }));
    }
    default:
      return [];
  }
}

function inGroup({ apiVersion }: Resource, group: string): boolean {
  return apiVersion?.startsWith(`${group}/`) ?? false;
}

function autoscalerReferences(spec: Field): Reference[] {
  const target = reference(spec.at("scaleTargetRef"), "autoscaler");
  // The controller's mapper also knows each kind in lower case.
  const kind = SCALABLE.find((name) => name.toLowerCase() === target.kind) ?? target.kind;
  const objects = spec
    .at("metrics")
    .items()
    // autoscaling/v2beta1 calls the described object `target`.
    .flatMap((metric) => [metric.at("object", "describedObject"), metric.at("object", "target")])
    .filter((object) => object.at("kind").exists);
  return [{ ...target, kind }, ...objects.map((object) => reference(object, "metric"))];
}

function reference(field: Field, use: Reference["use"]): Reference {
  return { field, kind: field.at("kind").string, use };
}
