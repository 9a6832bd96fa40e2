// Connect's `externalConfiguration` gave way to the pod template, which mounts volumes only under /mnt.
import { type Field, isWrittenOut, type Migration } from "../../src/plugin/index.ts";

const OLD_MOUNTS = "/opt/kafka/external-configuration";
const MOUNTS = "/mnt/external-configuration";
const VOLUME_NAME = /^[a-z0-9]([-a-z0-9]{0,52}[a-z0-9])?$/;

export function moveExternalConfiguration(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const external = spec.at("externalConfiguration");
  if (!migration.has(external)) return;
  const container = spec.at("template", "connectContainer");
  const [env, mounts, podVolumes] = [
    container.at("env"),
    container.at("volumeMounts"),
    spec.at("template", "pod", "volumes"),
  ];
  const volumes = external.at("volumes");
  const isWhole = (list: Field) =>
    list.state === "absent" || (list.isList && isWrittenOut(list) && !migration.isPatched(list));
  const canMove =
    external.isMap &&
    external.fragments().length === 0 &&
    external.entries().every(({ key }) => key === "env" || key === "volumes") &&
    ![external, env].some((field) => migration.isPatched(field)) &&
    (!env.exists || [env, external.at("env")].every(isWhole)) &&
    (!volumes.exists || [volumes, mounts, podVolumes].every(isWhole)) &&
    volumes.items().every((volume) => VOLUME_NAME.test(volume.at("name").string ?? ""));
  if (!canMove) {
    migration.block(
      "externalConfiguration was removed. Put its env and volumes under spec.template. Volumes are mounted under /mnt there, so change the paths that use them.",
      external,
    );
    return;
  }

  const step = "move externalConfiguration under spec.template";
  const moveItems = (from: Field, to: Field) => {
    if (!to.isList) return migration.moveTo(from, to, { step });
    const moves = from.items().map((item, index) => item.moveTo(to.at(to.items().length + index)));
    migration.change(from, step, ...moves);
  };
  moveItems(external.at("env"), env);
  for (const name of volumes.items().map((volume) => volume.at("name"))) {
    // Strimzi gave them this prefix, which keeps them apart from its own volumes.
    const mount = { name: `ext-conf-${name.string}`, mountPath: `${MOUNTS}/${name.string}` };
    migration.change(name, step, name.set(mount.name), mounts.append(mount));
  }
  if (volumes.items().length > 0) {
    moveItems(volumes, podVolumes);
    migration.risk(
      `The volumes move from ${OLD_MOUNTS} to ${MOUNTS}. Change that path in connectors that are not among these files.`,
    );
    followMounts(migration, spec.at("config"));
  }
  migration.remove(external, step);
}

/** Changes the paths in a `config` that lead into those volumes. */
export function followMounts(migration: Migration, config: Field): void {
  for (const setting of config.entries()) {
    const starts = [...(setting.text ?? "").matchAll(new RegExp(OLD_MOUNTS, "g"))].map(({ index }) => index);
    if (starts.length === 0) continue;
    const replacements = starts.map((start) => ({ start, end: start + OLD_MOUNTS.length, text: MOUNTS }));
    migration.change(setting, `read files from ${MOUNTS}`, setting.replace(replacements));
    migration.risk(`Check that the Connect cluster mounts its volumes under ${MOUNTS}.`);
  }
}
