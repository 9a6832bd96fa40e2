// The kubelet's settings moved from the pool to the node class, which several pools may share.
import {
  type Context,
  type Field,
  isWrittenOut,
  type Migration,
  nearest,
  type Resource,
  type Value,
} from "../../src/plugin/index.ts";

export function nodeClassesOf(pool: Resource, name: Field, context: Context): Resource[] {
  const kind = pool.kind === "Provisioner" ? "AWSNodeTemplate" : "EC2NodeClass";
  const named = context
    .objects(kind)
    .filter((each) => !each.partial && name.exists && each.at("metadata", "name").value === name.value);
  return nearest(pool, named);
}

function partsOf(pool: Resource): { kubelet: Field; className: Field } {
  const node = pool.at("spec", "template", "spec");
  return pool.kind === "Provisioner"
    ? { kubelet: pool.at("spec", "kubeletConfiguration"), className: pool.at("spec", "providerRef", "name") }
    : { kubelet: node.at("kubelet"), className: node.at("nodeClassRef", "name") };
}

/** The settings that an old node class takes over: those of its pools, if they all have the same. */
export function sharedKubelet(nodeClass: Resource, context: Context): Field | undefined {
  if (nodeClass.apiVersion?.endsWith("/v1") || nodeClass.at("spec", "kubelet").state !== "absent") return undefined;
  const pools = context
    .objects(nodeClass.kind === "AWSNodeTemplate" ? "Provisioner" : "NodePool")
    .filter((pool) => !pool.partial && partsOf(pool).className.value === nodeClass.at("metadata", "name").value);
  const kubelets = pools
    .filter((pool) => nodeClassesOf(pool, partsOf(pool).className, context).some(({ id }) => id === nodeClass.id))
    .map((pool) => partsOf(pool).kubelet);
  const [first] = kubelets;
  const isSame = (kubelet: Field) =>
    isWrittenOut(kubelet) && JSON.stringify(kubelet.value) === JSON.stringify(first?.value);
  return first?.isMap && kubelets.every(isSame) ? first : undefined;
}

/** Settings must not leave a pool for a class that stays behind. */
function canMigrate(nodeClass: Resource): boolean {
  const spec = nodeClass.at("spec");
  const hasImages = spec.at("amiSelector").exists || spec.at("amiSelectorTerms").exists;
  const family = spec.at("amiFamily");
  return !spec.at("launchTemplate").exists && (hasImages || (!family.opaque && family.string !== "Custom"));
}

/** Takes the settings out of a pool. Returns the name of the class that it gets for itself, if it needs one. */
export function moveKubelet(migration: Migration, kubelet: Field, className: Field): Value | undefined {
  const { resource, context } = migration;
  if (!migration.has(kubelet)) return undefined;
  const [nodeClass, ...others] = nodeClassesOf(resource, className, context);
  const step = "move the kubelet's settings to the node class";
  const isSettled =
    nodeClass && JSON.stringify(nodeClass.at("spec", "kubelet").value) === JSON.stringify(kubelet.value);
  if (isSettled || kubelet.state === "absent" || JSON.stringify(kubelet.value) === "{}") {
    migration.remove(kubelet);
    return undefined;
  }
  if (
    !nodeClass ||
    !canMigrate(nodeClass) ||
    others.length > 0 ||
    !kubelet.isMap ||
    !isWrittenOut(kubelet) ||
    migration.isPatched(kubelet)
  ) {
    migration.block(
      "The kubelet's settings now belong to the node class. Move them to spec.kubelet of the EC2NodeClass, or run on a folder that holds both.",
      kubelet,
    );
    return undefined;
  }
  if (sharedKubelet(nodeClass, context)) {
    migration.remove(kubelet, step);
    migration.risk("Check that the node class was migrated too, and now has these kubelet settings.");
    return undefined;
  }

  const name = `${className.value}-${resource.at("metadata", "name").value}`;
  const { apiVersion = "", kind = "" } = nodeClass;
  if (
    resource.at("metadata", "name").text === undefined ||
    !nodeClass.at("spec").isMap ||
    !isWrittenOut(nodeClass.at("spec"))
  ) {
    migration.block(
      "Pools with different kubelet settings cannot share a node class. Give this one an EC2NodeClass of its own.",
      kubelet,
    );
    return undefined;
  }
  const spec = { ...(nodeClass.at("spec").value as object), kubelet: kubelet.value ?? {} };
  migration.change(kubelet, step, resource.addObject({ apiVersion, kind, metadata: { name }, spec }), kubelet.remove());
  migration.risk(
    "This pool gets its own copy of the node class, with its kubelet settings. Karpenter will replace its nodes.",
  );
  return name;
}
