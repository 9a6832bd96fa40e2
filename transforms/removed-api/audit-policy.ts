import type { Context, Resource } from "../../src/plugin/index.ts";

const OLD = new Set(["audit.k8s.io/v1alpha1", "audit.k8s.io/v1beta1"]);
const REMOVED = "1.24";

/** An audit policy is a file that the API server reads, not an object that it serves, so no catalogue lists it. */
export function isOldAuditPolicy(apiVersion: string, kind: string): boolean {
  return kind === "Policy" && OLD.has(apiVersion);
}

export function migrateAuditPolicy(resource: Resource, { cluster, report }: Context): void {
  const removed = cluster.atLeast(REMOVED);
  const version = resource.at("apiVersion");
  const fate = removed ? "was removed" : "is deprecated, and will be removed";
  report(version, `${resource.apiVersion} ${fate} in ${REMOVED}. Move to audit.k8s.io/v1.`, {
    check: "audit-policy",
    severity: removed ? "error" : "warning",
    safe: [version.set("audit.k8s.io/v1")],
  });
}
