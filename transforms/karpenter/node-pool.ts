import type { Field, Migration } from "../../src/plugin/index.ts";
import { moveKubelet, nodeClassesOf } from "./kubelet.ts";
import { DO_NOT_DISRUPT } from "./pods.ts";

export const AWS_CLASS = { group: "karpenter.k8s.aws", kind: "EC2NodeClass" };

export function migrateNodePool(migration: Migration): void {
  const { resource } = migration;
  const node = resource.at("spec", "template", "spec");
  const disruption = resource.at("spec", "disruption");
  migrateClassReference(migration, node.at("nodeClassRef"));
  movePoolKubelet(migration);
  renameDoNotConsolidate(migration, resource.at("spec", "template", "metadata", "annotations"));
  if (node.at("resources").isMap && node.at("resources").entries().length === 0) migration.remove(node.at("resources"));
  if (!resource.partial && node.isMap && migration.built(node.at("requirements")).state === "absent") {
    migration.change(node, "add the empty requirements that are now required", node.at("requirements").set([]));
  }

  const [policy, after] = [disruption.at("consolidationPolicy"), disruption.at("consolidateAfter")];
  if (policy.string === "WhenUnderutilized") {
    migration.change(
      policy,
      "rename WhenUnderutilized to WhenEmptyOrUnderutilized",
      policy.set("WhenEmptyOrUnderutilized"),
    );
  } else if (policy.opaque) {
    migration.risk(
      "A placeholder supplies consolidationPolicy. Check that it gives WhenEmpty or WhenEmptyOrUnderutilized.",
    );
  }
  if (disruption.opaque) migration.unseen(disruption);
  if (disruption.isMap && !resource.partial && migration.lacks(after)) {
    migration.change(
      after,
      "set the now required consolidateAfter to 0s",
      after.setDefault("0s", { after: "consolidationPolicy" }),
    );
  }
  migration.moveTo(disruption.at("expireAfter"), node.at("expireAfter"), {
    step: "move expireAfter to spec.template.spec",
  });
  if (resource.partial && disruption.entries().length === 1 && disruption.at("expireAfter").exists)
    migration.edits.push(disruption.remove());
  if (!resource.partial && disruption.at("expireAfter").string !== "Never") {
    const message =
      "Since Karpenter 1.0, expired nodes are drained at once, whatever the disruption budgets say and before they are replaced.";
    migration.warn(disruption.at("expireAfter"), message, { severity: "note", once: true });
  }
}

export function movePoolKubelet(migration: Migration): void {
  const ownClass = moveKubelet(migration);
  if (ownClass)
    migration.edits.push(migration.resource.at("spec", "template", "spec", "nodeClassRef", "name").set(ownClass));
}

function migrateClassReference(migration: Migration, reference: Field): void {
  const { resource, context } = migration;
  const [version, kind] = [reference.at("apiVersion"), reference.at("kind")];
  const step = "name the node class by group and kind";
  if (reference.opaque || reference.fragments().length > 0) migration.unseen(reference);
  if (version.opaque) {
    migration.block(
      "nodeClassRef now takes a group in place of apiVersion. Give the group without its version.",
      version,
    );
  } else if (version.string) {
    migration.change(version, step, version.set(version.string.replace(/\/.*/, "")), version.rename("group"));
  }
  if (!reference.isMap || resource.partial) return;
  const isAws = version.string?.startsWith(AWS_CLASS.group) ?? kind.string === AWS_CLASS.kind;
  const lacking = (["group", "kind"] as const).filter(
    (key) => !reference.at(key).exists && (key === "kind" || !version.exists),
  );
  if (lacking.length === 0) return;
  if (!isAws && (version.exists || kind.exists)) {
    migration.block("nodeClassRef now needs both the group and the kind of the node class. Add them.", reference);
    return;
  }
  migration.change(
    reference,
    step,
    ...lacking.map((key) =>
      reference.at(key).set(AWS_CLASS[key], { before: key === "group" && kind.exists ? "kind" : "name" }),
    ),
  );
  if (!isAws && nodeClassesOf(resource, context).length === 0) {
    migration.risk("The node class is not among these files. Check that it is an EC2NodeClass.");
  }
}

export function renameDoNotConsolidate(migration: Migration, annotations: Field): void {
  const old = annotations.at("karpenter.sh/do-not-consolidate");
  if (!old.exists) return;
  migration.moveTo(old, annotations.at(DO_NOT_DISRUPT), { step: "rename do-not-consolidate to do-not-disrupt" });
  migration.risk("do-not-disrupt also keeps these nodes from being replaced when they drift.");
}
