import type { Field, Migration, Resource } from "../../src/plugin/index.ts";

const V1BETA4 = "kubeadm.k8s.io/v1beta4";
const ARGUMENTS = [
  ["apiServer", "extraArgs"],
  ["controllerManager", "extraArgs"],
  ["scheduler", "extraArgs"],
  ["etcd", "local", "extraArgs"],
  ["nodeRegistration", "kubeletExtraArgs"],
];
const OLD_TIMEOUT = ["apiServer", "timeoutForControlPlane"];
const NEW_TIMEOUT = ["timeouts", "controlPlaneComponentHealthCheck"] as const;
const DEFAULT_TIMEOUT = /^(?:4m|4m0s|240s)$/;

export function toV1beta4(migration: Migration): void {
  const { resource } = migration;
  for (const path of ARGUMENTS) listArguments(migration, resource.at(...path));
  if (resource.kind === "ClusterConfiguration") giveUpTimeout(migration);
  else takeOverTimeout(migration);
  if (resource.kind === "JoinConfiguration") {
    migration.moveTo(resource.at("discovery", "timeout"), resource.at("timeouts", "discovery"));
  }
}

function listArguments(migration: Migration, flags: Field): void {
  if (!flags.exists || flags.state === "absent" || flags.isList) return;
  if (!flags.isMap || flags.fragments().length > 0) {
    migration.block(`Make ${migration.name(flags)} a list of name and value, which a template now supplies.`, flags);
    return;
  }
  // The list is built beside the map, so that each value can move into it with its comments.
  const key = String(flags.key);
  const list = (flags.parent as Field).at(`${key}List`);
  const entries = flags.entries();
  migration.change(
    flags,
    "write the extra arguments as a list",
    ...entries.flatMap((entry) => (needsQuotes(entry) ? entry.set(entry.text ?? "") : [])),
    list.set(
      entries.map((entry) => ({ name: String(entry.key) })),
      { after: key },
    ),
    ...entries.map((entry, index) => entry.moveTo(list.at(index, "value"))),
    flags.remove(),
    list.rename(key),
  );
}

function needsQuotes(entry: Field): boolean {
  return typeof entry.value !== "string" && !entry.isMap && !entry.isList;
}

/** The InitConfiguration of the same file takes the timeout when it migrates. If there is none, one is added. */
function giveUpTimeout(migration: Migration): void {
  const { resource } = migration;
  const timeout = resource.at(...OLD_TIMEOUT);
  if (!timeout.exists) return;
  const init = neighbour(migration, "InitConfiguration");
  const step = "move the control plane's timeout to the InitConfiguration";
  if (!isCustom(timeout)) {
    migration.remove(timeout, "remove timeoutForControlPlane, which has its default value");
    return;
  }
  if (!init) {
    const object = {
      apiVersion: V1BETA4,
      kind: "InitConfiguration",
      timeouts: { [NEW_TIMEOUT[1]]: timeout.value ?? null },
    };
    migration.change(timeout, step, resource.addObject(object, { comments: [{ path: NEW_TIMEOUT, from: timeout }] }));
  } else if (init.apiVersion === V1BETA4 && !init.at(...NEW_TIMEOUT).exists) {
    migration.block(`First set ${NEW_TIMEOUT.join(".")} in the InitConfiguration to this timeout.`, timeout);
  }
  migration.remove(timeout, step);
}

function takeOverTimeout(migration: Migration): void {
  const timeout = neighbour(migration, "ClusterConfiguration")?.at(...OLD_TIMEOUT);
  if (!timeout || !isCustom(timeout)) return;
  const field = migration.resource.at(...NEW_TIMEOUT);
  migration.change(field, "take over the control plane's timeout", field.setDefault(timeout.value ?? null));
}

function isCustom({ text }: Field): boolean {
  return text !== undefined && !DEFAULT_TIMEOUT.test(text);
}

function neighbour({ resource, context }: Migration, kind: string): Resource | undefined {
  return context
    .objects(kind)
    .find((other) => other.file === resource.file && other.apiVersion?.startsWith("kubeadm."));
}
