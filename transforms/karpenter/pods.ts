// What a pod says to Karpenter, in its annotations and in the labels that it asks of its node.
import { type Context, type Field, Migration, type Resource } from "../../src/plugin/index.ts";

export const DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
export const POD_KINDS = new Set(["CronJob", "DaemonSet", "Deployment", "Job", "Pod", "ReplicaSet", "StatefulSet"]);

const OLD_LABEL = "karpenter.sh/provisioner-name";
const LABEL = "karpenter.sh/nodepool";

export function oldPodFields(resource: Resource): Field[] {
  if (!POD_KINDS.has(resource.kind ?? "") || !resource.source.includes("karpenter.sh/")) return [];
  const pod = resource.podSpec();
  if (!pod?.parent) return [];
  const annotations = pod.parent.at("metadata", "annotations");
  const affinity = pod.at("affinity", "nodeAffinity");
  const terms = [
    ...affinity.at("requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").items(),
    ...affinity
      .at("preferredDuringSchedulingIgnoredDuringExecution")
      .items()
      .map((item) => item.at("preference")),
  ];
  const keys = terms.flatMap((term) =>
    term
      .at("matchExpressions")
      .items()
      .map((expression) => expression.at("key")),
  );
  return [
    // With both annotations the pod is protected under old and new releases alike.
    ...(annotations.at(DO_NOT_DISRUPT).exists ? [] : [annotations.at("karpenter.sh/do-not-evict")]),
    pod.at("nodeSelector", OLD_LABEL),
    ...keys.filter(({ string }) => string === OLD_LABEL),
  ].filter((field) => field.exists);
}

export function migratePod(resource: Resource, context: Context): void {
  const migration = new Migration(resource, context, {
    cause: "This pod uses names that Karpenter 1.0 no longer knows.",
    check: "pod",
  });
  for (const field of oldPodFields(resource)) {
    const name = String(field.key).endsWith("do-not-evict") ? DO_NOT_DISRUPT : LABEL;
    if (field.key === "key") migration.change(field, `use ${name}`, field.set(name));
    else if (field.parent?.at(name).exists) migration.change(field, `remove ${field.key}`, field.remove());
    else migration.change(field, `use ${name}`, field.rename(name));
  }
  migration.risk("That restarts the pods, so apply it once the NodePools exist.");
  migration.report();
}
