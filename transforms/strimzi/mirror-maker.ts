import { type Field, isWrittenOut, type Migration } from "../../src/plugin/index.ts";
import { migrateConnector, migrateWorkers, moveIdentity } from "./clients.ts";
import { blockOauth } from "./component.ts";

export function migrateMirrorMaker(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const mirrors = migration.members(spec.at("mirrors"));
  migrateWorkers(migration, "mirror-maker");
  for (const cluster of [
    ...spec.at("clusters").items(),
    spec.at("target"),
    ...mirrors.map((mirror) => mirror.at("source")),
  ]) {
    blockOauth(migration, cluster.at("authentication"));
  }
  for (const mirror of mirrors) {
    for (const key of ["sourceConnector", "checkpointConnector"]) migrateConnector(migration, mirror.at(key));
    for (const what of ["topics", "groups"]) {
      const [old, current] = [mirror.at(`${what}BlacklistPattern`), mirror.at(`${what}ExcludePattern`)];
      if (current.exists) migration.remove(old);
      else migration.moveTo(old, current, { step: `rename ${old.key} to ${current.key}` });
    }
    if (mirror.at("heartbeatConnector").exists) {
      migration.remove(mirror.at("heartbeatConnector"), "remove heartbeatConnector");
      migration.risk(
        "v1 has no heartbeatConnector. If you rely on heartbeats, run that connector as a KafkaConnector.",
      );
    }
  }
  inlineClusters(migration, mirrors);
}

/** Clusters were listed once and named by alias. Now the target and each mirror's source are written in place. */
function inlineClusters(migration: Migration, mirrors: readonly Field[]): void {
  const spec = migration.resource.at("spec");
  const [clusters, connectCluster] = [spec.at("clusters"), spec.at("connectCluster")];
  const aliases = mirrors.flatMap((mirror) => [mirror.at("sourceCluster"), mirror.at("targetCluster")]);
  const [first] = [clusters, connectCluster, ...aliases].filter((field) => field.exists);
  if (!first) return;

  const named = (alias: Field) =>
    clusters.items().find((cluster) => alias.exists && cluster.at("alias").value === alias.value);
  const target = spec.at("target").exists ? undefined : named(connectCluster);
  const withoutSource = mirrors.filter((mirror) => !mirror.at("source").exists);
  const sources = withoutSource.map((mirror) => named(mirror.at("sourceCluster")));
  const isPlain =
    [clusters, spec.at("mirrors")].every(
      (list) => !list.opaque && list.fragments().length === 0 && !migration.isPatched(list),
    ) && clusters.items().every((cluster) => !cluster.conditional);
  // A cluster that is needed again is copied, and only its last user takes the original.
  const isShared = (source: Field | undefined, index: number) =>
    source && [target, ...sources.slice(index + 1)].some((other) => other?.key === source.key);
  if (
    !isPlain ||
    sources.includes(undefined) ||
    (!target && !spec.at("target").exists) ||
    sources.some(
      (source, index) => isShared(source, index) && (source?.key === target?.key || !isWrittenOut(source as Field)),
    )
  ) {
    migration.block(
      "spec.clusters was removed. Write the Connect cluster in spec.target, and each mirror's cluster in its source.",
      first,
    );
    return;
  }
  const targetAlias = (target ?? spec.at("target")).at("alias").value;
  const stray = mirrors
    .map((mirror) => mirror.at("targetCluster"))
    .find((alias) => alias.exists && alias.value !== targetAlias);
  if (stray)
    migration.block(
      "Every mirror's target must now be the Connect cluster. Move this mirror to a KafkaMirrorMaker2 of its own.",
      stray,
    );

  const step = "replace clusters with target and each mirror's source";
  for (const [index, mirror] of withoutSource.entries()) {
    const source = sources[index] as Field;
    const placement = { before: "sourceCluster" };
    migration.change(
      mirror,
      step,
      isShared(source, index)
        ? source.copyTo(mirror.at("source"), placement)
        : source.moveTo(mirror.at("source"), placement),
    );
  }
  if (target) {
    moveIdentity(migration, target, "mirrormaker2-cluster");
    migration.change(target, step, target.moveTo(spec.at("target"), { before: "clusters" }));
  }
  for (const field of [clusters, connectCluster, ...aliases]) migration.remove(field, step);
}
