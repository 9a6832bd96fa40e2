import { type Context, defineTransform, Migration, Operator, type Resource } from "../../src/plugin/index.ts";
import { kubeletAnnotation, takeOverKubelet } from "./kubelet.ts";
import { migrateNodeClass } from "./node-class.ts";
import { migrateNodePool, movePoolKubelet } from "./node-pool.ts";
import { migrateNodeTemplate } from "./node-template.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { migratePod, oldPodFields, POD_KINDS } from "./pods.ts";
import { migrateProvisioner } from "./provisioner.ts";
import { rules } from "./rules.ts";

const CORE = "karpenter.sh/v1";
const AWS = "karpenter.k8s.aws/v1";

/** By old version and kind: the new version, the release that dropped the old one, and what changes. */
const MIGRATIONS = new Map<string, readonly [to: string, removed: string, migrate: (migration: Migration) => void]>([
  ["karpenter.sh/v1alpha5 Provisioner", [CORE, "0.33", migrateProvisioner]],
  ["karpenter.sh/v1alpha5 Machine", [CORE, "0.33", blockGenerated]],
  ["karpenter.sh/v1beta1 NodePool", [CORE, "1.1", migrateNodePool]],
  ["karpenter.sh/v1beta1 NodeClaim", [CORE, "1.1", blockGenerated]],
  ["karpenter.k8s.aws/v1alpha1 AWSNodeTemplate", [AWS, "0.33", migrateNodeTemplate]],
  ["karpenter.k8s.aws/v1beta1 EC2NodeClass", [AWS, "1.1", migrateNodeClass]],
]);

const operator = new Operator({
  name: "Karpenter",
  release: "1.14",
  reference: "https://karpenter.sh/docs/concepts/",
  outline,
  rules,
});

export default defineTransform({
  name: "karpenter",
  description: "Move Karpenter's Provisioners, node templates, NodePools and EC2NodeClasses to v1.",
  options: {
    role: { description: "The IAM role of the nodes, for an AWSNodeTemplate that names no instance profile." },
  },
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition", "AWSNodeTemplate", "EC2NodeClass", "NodePool", "Provisioner"],
  concerns: (apiVersion, kind) => /^karpenter\.(sh|k8s\.aws)\//.test(apiVersion) || POD_KINDS.has(kind),
  isOld: (resource) =>
    MIGRATIONS.has(`${resource.apiVersion} ${resource.kind}`) ||
    kubeletAnnotation(resource).exists ||
    oldPodFields(resource).length > 0,
  resource(resource, context) {
    const { apiVersion, kind = "" } = resource;
    if (POD_KINDS.has(kind)) {
      const [first] = oldPodFields(resource);
      const old = { apiVersion: "karpenter.sh/v1alpha5", kind: "Provisioner" };
      if (first && !operator.holdsBack(first, context, { apiVersion: CORE, kind: "NodePool" }, old))
        migratePod(resource, context);
      return;
    }
    const [to, removed, migrate] = MIGRATIONS.get(`${apiVersion} ${kind}`) ?? [];
    const migration = new Migration(resource, context, {
      cause: `${apiVersion} was removed in Karpenter ${removed}.`,
      to,
      check: "version",
    });
    migrate?.(migration);
    operator.report(migration, { others: to ? [] : [finishKubeletMove(resource, context)] });
  },
});

/** Either end of the move may be at v1 already. */
function finishKubeletMove(resource: Resource, context: Context): Migration {
  const cause =
    resource.kind === "NodePool"
      ? "Only Karpenter 1.0 reads this annotation, and it stops 1.1 from starting."
      : "Since Karpenter 1.1, only the node class holds the kubelet's settings.";
  const migration = new Migration(resource, context, { cause, check: "kubelet" });
  if (resource.kind === "NodePool") movePoolKubelet(migration);
  if (resource.kind === "EC2NodeClass") takeOverKubelet(migration);
  return migration;
}

function blockGenerated(migration: Migration): void {
  migration.block(
    `Karpenter makes each ${migration.resource.kind} itself, so delete this one.`,
    migration.resource.at("kind"),
  );
}
