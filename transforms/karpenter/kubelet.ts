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

/** Where Karpenter's conversion webhook keeps a pool's settings, as JSON. Only 1.0 reads it. */
const ANNOTATION = "compatibility.karpenter.sh/v1beta1-kubelet-conversion";

type Settings = Record<string, Value>;

export function kubeletAnnotation(pool: Resource): Field {
  return pool.at("metadata", "annotations", ANNOTATION);
}

/** The classes that a pool may name. An earlier run may have migrated only one of the two, so either kind counts. */
export function nodeClassesOf(pool: Resource, context: Context): Resource[] {
  const name = classNameOf(pool);
  const named = (kind: string) =>
    context
      .objects(kind)
      .filter((each) => !each.partial && name.exists && each.at("metadata", "name").value === name.value);
  const [own, other] =
    pool.kind === "Provisioner" ? ["AWSNodeTemplate", "EC2NodeClass"] : ["EC2NodeClass", "AWSNodeTemplate"];
  const found = named(own);
  return nearest(pool, found.length > 0 ? found : named(other));
}

function classNameOf(pool: Resource): Field {
  return pool.kind === "Provisioner"
    ? pool.at("spec", "providerRef", "name")
    : pool.at("spec", "template", "spec", "nodeClassRef", "name");
}

/** Where a pool has its settings, if it has any. */
function kubeletOf(pool: Resource): Field {
  if (pool.kind === "Provisioner") return pool.at("spec", "kubeletConfiguration");
  const isCurrent = pool.apiVersion === "karpenter.sh/v1";
  return isCurrent ? kubeletAnnotation(pool) : pool.at("spec", "template", "spec", "kubelet");
}

/** Undefined if there are none, or if they cannot be copied. */
function settingsIn(kubelet: Field, context: Context): Settings | undefined {
  const map = kubelet.key === ANNOTATION ? context.parse(kubelet.string ?? "")?.[0] : kubelet;
  return map?.isMap && isWrittenOut(kubelet) ? (map.value as Settings) : undefined;
}

/** The webhook writes the keys in an order of its own. */
function isSame(a: Value | undefined, b: Value | undefined): boolean {
  const sorted = (_: string, value: unknown) =>
    value && typeof value === "object" ? Object.fromEntries(Object.entries(value).sort()) : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}

/** v1 has no choice of runtime. */
export function withoutRuntime(migration: Migration, { containerRuntime, ...settings }: Settings): Settings {
  if (containerRuntime && containerRuntime !== "containerd") migration.risk("Nodes now always run containerd.");
  return settings;
}

/** The settings that a node class takes over: those of its pools, if they all have the same. */
function sharedSettings(nodeClass: Resource, context: Context): Settings | undefined {
  if (nodeClass.at("spec", "kubelet").state !== "absent") return undefined;
  const [first, ...others] = [...context.objects("Provisioner"), ...context.objects("NodePool")]
    .filter((pool) => !pool.partial && classNameOf(pool).value === nodeClass.at("metadata", "name").value)
    .filter((pool) => nodeClassesOf(pool, context).some(({ id }) => id === nodeClass.id))
    .map((pool) => settingsIn(kubeletOf(pool), context));
  return first && Object.keys(first).length > 0 && others.every((other) => isSame(other, first)) ? first : undefined;
}

/** The node class's half of the move. */
export function takeOverKubelet(migration: Migration): void {
  const { resource, context } = migration;
  const own = resource.at("spec", "kubelet");
  if (resource.partial || own.state !== "absent") return;
  const written = [...context.objects("AWSNodeTemplate"), ...context.objects("EC2NodeClass")].find(
    ({ id }) => id === resource.id,
  );
  const settings = written && sharedSettings(written, context);
  if (!settings) return;
  migration.change(
    own,
    "take over the kubelet's settings from its pools",
    own.set(withoutRuntime(migration, settings)),
  );
  migration.risk("Check that no pool outside these files uses this node class with other kubelet settings.");
}

/** Settings must not leave a pool for a class that stays behind. */
function canMigrate(nodeClass: Resource): boolean {
  const spec = nodeClass.at("spec");
  if (!spec.isMap || spec.fragments().length > 0) return false;
  if (nodeClass.kind === "AWSNodeTemplate") {
    const isUsable = (key: string) => spec.at(key).entries().length > 0 && isWrittenOut(spec.at(key));
    const isPatched = !isSame(nodeClass.built.at("spec").value, spec.value);
    if (isPatched || spec.at("launchTemplate").exists || !["subnetSelector", "securityGroupSelector"].every(isUsable))
      return false;
  }
  const hasImages = spec.at("amiSelector").exists || spec.at("amiSelectorTerms").exists;
  const family = spec.at("amiFamily");
  return hasImages || (!family.opaque && !family.conditional && family.string !== "Custom");
}

function isLeftAlone(nodeClass: Resource, context: Context): boolean {
  return nodeClass.apiVersion?.endsWith("/v1")
    ? context.isLeftAlone(nodeClass.at("spec", "kubelet"), "kubelet")
    : context.isLeftAlone(nodeClass.at("apiVersion"), "version");
}

/** The pool's half of the move. Returns the name of the class that it gets for itself, if it needs one. */
export function moveKubelet(migration: Migration): Value | undefined {
  const { resource, context } = migration;
  const kubelet = kubeletOf(resource);
  if (!migration.has(kubelet)) return undefined;
  const isAlone = kubelet.key === ANNOTATION && kubelet.parent?.entries().length === 1 && isWrittenOut(kubelet.parent);
  const removal = (isAlone ? (kubelet.parent ?? kubelet) : kubelet).remove();
  const [nodeClass, ...others] = nodeClassesOf(resource, context);
  const settings = migration.isPatched(kubelet) ? undefined : settingsIn(kubelet, context);
  const isSettled = settings && others.length === 0 && isSame(nodeClass?.at("spec", "kubelet").value ?? {}, settings);
  if (isSettled || (kubelet.state === "absent" && !resource.partial)) {
    migration.change(kubelet, "remove the kubelet's settings, which the node class has too", removal);
    return undefined;
  }
  if (settings && !nodeClass && keepInAnnotation(migration, kubelet, settings)) return undefined;
  if (!settings || !nodeClass || others.length > 0 || !canMigrate(nodeClass)) {
    const remedy = nodeClass || !settings ? "and remove them here" : "or run on a folder that holds both";
    migration.block(`Move this pool's kubelet settings to spec.kubelet of its EC2NodeClass, ${remedy}.`, kubelet);
    return undefined;
  }
  const step = "move the kubelet's settings to the node class";
  if (sharedSettings(nodeClass, context)) {
    if (isLeftAlone(nodeClass, context)) {
      migration.block(
        "Its node class must take over its kubelet settings, and an ignore comment, an override or the baseline keeps that class as it is. Migrate both together.",
      );
    }
    migration.change(kubelet, step, removal);
    migration.risk("Apply the node class first, and check that it now has these kubelet settings.");
    return undefined;
  }

  if (resource.at("metadata", "name").text === undefined || !isWrittenOut(nodeClass.at("spec"))) {
    migration.block(
      "Pools with different kubelet settings cannot share a node class. Give this one an EC2NodeClass of its own.",
      kubelet,
    );
    return undefined;
  }
  const name = `${classNameOf(resource).value}-${resource.at("metadata", "name").value}`;
  const { apiVersion = "", kind = "" } = nodeClass;
  const spec = { ...(nodeClass.built.at("spec").value as object), kubelet: withoutRuntime(migration, settings) };
  migration.change(kubelet, step, resource.addObject({ apiVersion, kind, metadata: { name }, spec }), removal);
  migration.risk(
    "This pool gets its own copy of the node class, with its kubelet settings. Karpenter will replace its nodes.",
  );
  return name;
}

/** Does what Karpenter's conversion webhook does, which never sees the node class either. Returns whether it could. */
function keepInAnnotation(migration: Migration, kubelet: Field, settings: Settings): boolean {
  const annotation = kubeletAnnotation(migration.resource);
  const isLiteral = (field: Field): boolean => !field.opaque && [...field.items(), ...field.entries()].every(isLiteral);
  if (annotation.state !== "absent" || !isLiteral(kubelet)) return false;
  migration.risk(
    "For lack of the node class, the kubelet's settings go to an annotation that only Karpenter 1.0 reads. Karpenter 1.1 does not start while a pool has it.",
  );
  const json = JSON.stringify(withoutRuntime(migration, settings));
  migration.change(kubelet, "keep the kubelet's settings in an annotation", annotation.set(json), kubelet.remove());
  return true;
}
