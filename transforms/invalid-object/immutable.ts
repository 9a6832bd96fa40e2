// The fields that an update may not change, held against the live object that `--live` gives.
import type { Context, Resource, Value } from "../../src/plugin/index.ts";

/** Only fields that the server stores as they were written, so that a difference is a change. */
const IMMUTABLE: Readonly<Record<string, readonly string[]>> = {
  Deployment: ["spec.selector"],
  DaemonSet: ["spec.selector"],
  ReplicaSet: ["spec.selector"],
  StatefulSet: ["spec.selector", "spec.serviceName", "spec.podManagementPolicy"],
  Job: ["spec.completionMode"],
  Secret: ["type"],
  PersistentVolumeClaim: ["spec.accessModes", "spec.volumeMode"],
  StorageClass: ["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"],
  RoleBinding: ["roleRef.kind", "roleRef.name"],
  ClusterRoleBinding: ["roleRef.name"],
  PriorityClass: ["value"],
  IngressClass: ["spec.controller"],
  RuntimeClass: ["handler"],
  CustomResourceDefinition: ["spec.scope"],
};

export function checkImmutable(resource: Resource, live: Resource, { report }: Context): void {
  for (const path of IMMUTABLE[resource.kind ?? ""] ?? []) {
    const steps = path.split(".");
    const [field, wanted, stored] = [resource.at(...steps), resource.built.at(...steps), live.at(...steps)];
    if (field.state !== "known" || !stored.value || !wanted.value || !isPlain(wanted.value)) continue;
    if (canonical(wanted.value) === canonical(stored.value)) continue;
    const message = `${path} differs from that of the live object, and cannot be changed. Restore it, or delete the object and create it again.`;
    report(field, message, { check: "immutable", at: "key" });
  }
}

/** It holds neither a placeholder, whose mask is not ASCII, nor a `$` that another tool may fill in. */
function isPlain(value: Value): boolean {
  return /^[ -#%-~]*$/.test(JSON.stringify(value));
}

/** The same for equal values, whatever the order of their keys, and with empty collections left out. */
function canonical(value: Value): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? "");
  const entries = Object.entries(value).map(([key, inner]) => [key, canonical(inner)]);
  return entries
    .filter(([, inner]) => inner !== "")
    .map((entry) => `${entry.join("(")})`)
    .sort()
    .join("");
}
