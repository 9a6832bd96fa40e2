import type { Context, Resource } from "../../src/plugin/index.ts";

const OLD = new Set(["audit.k8s.io/v1alpha1", "audit.k8s.io/v1beta1"]);
const REMOVED = "1.24";

/** An audit policy is a file that the API server reads, not an object that it serves, so no catalogue lists it. */
export function checkAuditPolicy(resource: Resource, { cluster, report }: Context): void {
  if (resource.kind !== "Policy" || !OLD.has(resource.apiVersion ?? "")) return;
  const removed = cluster.atLeast(REMOVED);
  const version = resource.at("apiVersion");
  report(
    version,
    `${resource.apiVersion} ${removed ? "was removed" : "is deprecated and goes"} in ${REMOVED}: move to audit.k8s.io/v1`,
    {
      severity: removed ? "error" : "warning",
      safe: [version.set("audit.k8s.io/v1")],
    },
  );
}
