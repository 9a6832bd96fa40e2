import type { Notice } from "../../engine/format.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster } from "../../plugin/index.ts";
import { RECREATION } from "./heredocs.ts";
import { type Block, entriesOf, literalOf, type Node } from "./syntax.ts";

/** The resource types of the hashicorp/kubernetes provider that always use a beta API. */
const TYPED_RESOURCES = new Map([
  ["kubernetes_certificate_signing_request", ["certificates.k8s.io/v1beta1", "CertificateSigningRequest"]],
  ["kubernetes_cron_job", ["batch/v1beta1", "CronJob"]],
  ["kubernetes_csi_driver", ["storage.k8s.io/v1beta1", "CSIDriver"]],
  ["kubernetes_horizontal_pod_autoscaler_v2beta2", ["autoscaling/v2beta2", "HorizontalPodAutoscaler"]],
  ["kubernetes_ingress", ["extensions/v1beta1", "Ingress"]],
  ["kubernetes_pod_disruption_budget", ["policy/v1beta1", "PodDisruptionBudget"]],
  ["kubernetes_pod_security_policy", ["policy/v1beta1", "PodSecurityPolicy"]],
  ["kubernetes_pod_security_policy_v1beta1", ["policy/v1beta1", "PodSecurityPolicy"]],
]);

/** Removed versions in objects written as HCL: `kubernetes_manifest`, `yamlencode`, a local. */
export function objectNotices(root: Node, cluster: Cluster): Notice[] {
  return root.descendantsOfType("object").flatMap((node) => {
    const entries = entriesOf(node);
    const version = entries.get("apiVersion");
    if (!version) return [];
    const kind = literalOf(entries.get("kind"));
    // A reference is not refused, and a version that is chosen by a condition may never be used.
    const certain = entries.has("metadata") && literalOf(version) !== undefined;
    return version.descendantsOfType("string_lit").flatMap((string): Notice[] => {
      const problem = retirement(cluster, string.text.slice(1, -1), kind);
      if (!problem) return [];
      const message = `${problem}. Objects written in HCL are not rewritten, so migrate it by hand.`;
      const severity = certain ? "error" : "warning";
      const name = literalOf(entriesOf(entries.get("metadata")?.descendantsOfType("object")[0]).get("name"));
      const object = kind && name ? `${kind}/${name}` : kind;
      return [{ offset: string.startIndex, topic: "retired-version", severity, message, notes: [RECREATION], object }];
    });
  });
}

export function typedResourceNotices(blocks: readonly Block[], cluster: Cluster): Notice[] {
  return blocks.flatMap(({ node, header: [keyword, type = "", name] }): Notice[] => {
    const [apiVersion, kind] = TYPED_RESOURCES.get(type) ?? [];
    const problem = keyword === "resource" && apiVersion && retirement(cluster, apiVersion, kind);
    if (!problem) return [];
    const message = `${problem}. The resource type ${type} always uses it, so change to the provider's newer type.`;
    return [
      { offset: node.startIndex, topic: "retired-version", severity: "warning", message, field: `${type}.${name}` },
    ];
  });
}
