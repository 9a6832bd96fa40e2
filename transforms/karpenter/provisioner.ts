// A Provisioner becomes a NodePool, with its old defaults written out.
import { type Field, isWrittenOut, type Migration, type Value } from "../../src/plugin/index.ts";
import { moveKubelet, withoutRuntime } from "./kubelet.ts";
import { AWS_CLASS, renameDoNotConsolidate } from "./node-pool.ts";

const INSTANCE = "karpenter.k8s.aws/instance-";
const INSTANCE_KEYS = [
  "node.kubernetes.io/instance-type",
  `${INSTANCE}family`,
  `${INSTANCE}category`,
  `${INSTANCE}generation`,
];

/** What a webhook added to a Provisioner that constrained none of the keys. */
const DEFAULT_REQUIREMENTS = [
  { unless: ["kubernetes.io/os"], key: "kubernetes.io/os", operator: "In", values: ["linux"] },
  { unless: ["kubernetes.io/arch"], key: "kubernetes.io/arch", operator: "In", values: ["amd64"] },
  { unless: ["karpenter.sh/capacity-type"], key: "karpenter.sh/capacity-type", operator: "In", values: ["on-demand"] },
  { unless: INSTANCE_KEYS, key: `${INSTANCE}category`, operator: "In", values: ["c", "m", "r"] },
  { unless: INSTANCE_KEYS, key: `${INSTANCE}generation`, operator: "Gt", values: ["2"] },
];

export function migrateProvisioner(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  const node = spec.at("template", "spec");
  migration.change(resource.at("kind"), "make it a NodePool", resource.at("kind").set("NodePool"));
  migration.risk(
    "The NodePool is a new object that does not take over the old nodes. Drain them by Karpenter's v1beta1 migration guide.",
  );
  if (!spec.isMap || spec.fragments().length > 0 || migration.isPatched(spec)) {
    migration.block("A template or a patch supplies part of this Provisioner. Rewrite it as a NodePool.", spec);
    return;
  }

  const step = "move the node's settings under spec.template";
  renameDoNotConsolidate(migration, spec.at("annotations"));
  for (const key of ["labels", "annotations"])
    migration.moveTo(spec.at(key), spec.at("template", "metadata", key), { step });
  addDefaultRequirements(migration, spec.at("requirements"));
  if (spec.at("requirements").isList) migration.moveTo(spec.at("requirements"), node.at("requirements"), { step });
  for (const key of ["taints", "startupTaints"]) migration.moveTo(spec.at(key), node.at(key), { step });
  referToClass(migration, node.at("nodeClassRef"));
  migrateDisruption(migration);

  const limits = spec.at("limits");
  const resources = limits.at("resources");
  if (
    limits.entries().length > 1 ||
    (limits.exists && (limits.opaque || resources.opaque || resources.fragments().length > 0))
  ) {
    migration.block("Limits are now written directly under spec.limits. Move them up from limits.resources.", limits);
  } else if (resources.exists) {
    const moves = resources.entries().map((limit) => limit.moveTo(limits.at(String(limit.key))));
    migration.change(limits, "move limits.resources up to limits", ...moves, resources.remove());
  }
}

function addDefaultRequirements(migration: Migration, requirements: Field): void {
  // Karpenter read the beta labels as their stable names.
  const keys = requirements.items().map((item) =>
    item
      .at("key")
      .string?.replace(/^beta\.kubernetes\.io\/(?=instance-type)/, "node.kubernetes.io/")
      .replace(/^beta\./, ""),
  );
  if (
    requirements.opaque ||
    requirements.fragments().length > 0 ||
    keys.includes(undefined) ||
    requirements.items().some((item) => item.conditional)
  ) {
    migration.block(
      "A NodePool has no default os, arch, capacity type or instance category, and a template hides which you set. Write them out.",
      requirements,
    );
    return;
  }
  const missing = DEFAULT_REQUIREMENTS.filter(({ unless }) => !unless.some((key) => keys.includes(key))).map(
    ({ unless: _, ...requirement }) => requirement,
  );
  if (missing.length === 0) return;
  const step = "write out the requirements that were defaults";
  if (requirements.isList) {
    migration.change(requirements, step, ...missing.map((requirement) => requirements.append(requirement)));
  } else {
    migration.remove(requirements, step);
    migration.change(
      requirements,
      step,
      migration.resource.at("spec", "template", "spec", "requirements").set(missing),
    );
  }
}

function referToClass(migration: Migration, destination: Field): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  const [reference, provider, kubelet] = [spec.at("providerRef"), spec.at("provider"), spec.at("kubeletConfiguration")];
  let name = reference.at("name").value;
  if (
    reference.exists &&
    !provider.exists &&
    name &&
    ["AWSNodeTemplate", undefined].includes(reference.at("kind").text)
  ) {
    name = moveKubelet(migration) ?? name;
    migration.remove(reference, "replace providerRef with nodeClassRef");
  } else if (canBecomeClass(provider) && !reference.exists && isWrittenOut(provider) && isWrittenOut(kubelet)) {
    name = resource.at("metadata", "name").value ?? "";
    const { apiVersion: _, kind: __, ...settings } = provider.value as Record<string, Value>;
    // It is written as the old kind, which the next round migrates.
    const template = {
      apiVersion: "karpenter.k8s.aws/v1alpha1",
      kind: "AWSNodeTemplate",
      metadata: { name },
      spec: {
        ...settings,
        ...(kubelet.isMap && { kubelet: withoutRuntime(migration, kubelet.value as Record<string, Value>) }),
      },
    };
    const comments = provider
      .entries()
      .map((from) => ({ path: ["spec", String(from.key)], from }))
      .filter(({ path }) => String(path[1]) in settings);
    migration.change(
      provider,
      "move spec.provider to an EC2NodeClass",
      resource.addObject(template, { comments }),
      provider.remove(),
    );
    migration.remove(kubelet, "move spec.provider to an EC2NodeClass");
  } else {
    migration.block(
      "A NodePool needs a node class. Name an AWSNodeTemplate in providerRef, or give spec.provider both its selectors and no launchTemplate.",
      reference.exists ? reference : spec,
    );
    return;
  }
  migration.edits.push(destination.set({ ...AWS_CLASS, name }));
}

function canBecomeClass(provider: Field): boolean {
  return (
    provider.at("subnetSelector").isMap &&
    provider.at("securityGroupSelector").isMap &&
    !provider.at("launchTemplate").exists
  );
}

/** A Provisioner neither expired nor consolidated nodes unless it was told to, and a NodePool does both. */
function migrateDisruption(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const [expiry, emptiness, consolidation] = [
    spec.at("ttlSecondsUntilExpired"),
    spec.at("ttlSecondsAfterEmpty"),
    spec.at("consolidation"),
  ];
  const enabled = consolidation.at("enabled");
  const hidden =
    [expiry, emptiness, consolidation, enabled].find((field) => field.conditional) ??
    [expiry, emptiness].find((field) => field.isMap || field.isList) ??
    [consolidation, enabled].find((field) => field.opaque) ??
    consolidation.entries().find(({ key }) => key !== "enabled");
  if (hidden) {
    migration.block(
      "Write this as expireAfter and spec.disruption. A NodePool expires and consolidates nodes by default.",
      hidden,
    );
    return;
  }
  const step = "keep when nodes expire and are consolidated";
  const moveSeconds = (seconds: Field, destination: Field) => {
    if (seconds.state === "absent") {
      migration.remove(seconds, step);
      migration.change(spec, step, destination.set("Never"));
    } else {
      migration.change(seconds, step, seconds.set(duration(seconds)), seconds.moveTo(destination));
    }
  };
  moveSeconds(expiry, spec.at("template", "spec", "expireAfter"));
  const disruption = spec.at("disruption");
  migration.edits.push(
    disruption.at("consolidationPolicy").set(enabled.boolean ? "WhenEmptyOrUnderutilized" : "WhenEmpty"),
  );
  if (enabled.boolean) {
    migration.edits.push(disruption.at("consolidateAfter").set("0s"));
    migration.remove(emptiness, step);
  } else {
    moveSeconds(emptiness, disruption.at("consolidateAfter"));
  }
  migration.remove(consolidation, step);
}

function duration({ number, value }: Field): string {
  if (number && number % 3600 === 0) return `${number / 3600}h`;
  return `${value}s`;
}
