// The components that connect to a Kafka cluster: Connect, its connectors, and the HTTP bridge.
import type { Field, Migration } from "../../src/plugin/index.ts";
import { blockOauth, migrateComponent, removeWithdrawn } from "./component.ts";
import { followMounts, moveExternalConfiguration } from "./external-configuration.ts";

/** Settings of a Connect cluster that became fields, each with what its old default adds to the cluster's prefix. */
const IDENTITY = [
  ["group.id", "groupId", ""],
  ["config.storage.topic", "configStorageTopic", "-configs"],
  ["offset.storage.topic", "offsetStorageTopic", "-offsets"],
  ["status.storage.topic", "statusStorageTopic", "-status"],
] as const;

export function migrateConnect(migration: Migration): void {
  const spec = migration.resource.at("spec");
  migrateWorkers(migration, "connect");
  blockOauth(migration, spec.at("authentication"));
  moveIdentity(migration, spec, "connect-cluster");
  const output = spec.at("build", "output");
  if (output.at("additionalKanikoOptions").exists) {
    migration.moveTo(output.at("additionalKanikoOptions"), output.at("additionalBuildOptions"));
    migration.risk("Strimzi now builds with Buildah. Check that it has the options that you gave Kaniko.");
  }
}

/** What KafkaConnect and KafkaMirrorMaker2 share. */
export function migrateWorkers(migration: Migration, name: string): void {
  const spec = migration.resource.at("spec");
  migrateClient(migration, name, 3);
  removeWithdrawn(
    migration,
    spec,
    "template.deployment",
    "There is no Deployment any more. Put the labels and annotations that you need in template.podSet.",
  );
  moveExternalConfiguration(migration);
}

/** Connect finds its connectors and their offsets by these names, so a wrong default would start it empty. */
export function moveIdentity(migration: Migration, owner: Field, prefix: string): void {
  const config = owner.at("config");
  const moved: Field[] = [];
  for (const [key, name, suffix] of IDENTITY) {
    const [setting, field] = [config.at(key), owner.at(name)];
    if (setting.exists && !setting.conditional && !config.conditional) {
      moved.push(setting);
      if (setting.number !== undefined) migration.edits.push(setting.set(setting.text ?? ""));
      if (field.exists) migration.remove(setting);
      else
        migration.moveTo(setting, field, {
          step: "move the group ID and the storage topics out of config",
          before: "config",
        });
      continue;
    }
    if (field.exists || migration.resource.partial) continue;
    if (setting.state !== "absent") {
      migration.block(`A template may set ${key} in config. Give its value in ${name}, which is now required.`, config);
      return;
    }
    migration.change(
      owner,
      "write out the default group ID and storage topics",
      field.set(prefix + suffix, { before: "config" }),
    );
  }
  if (moved.length > 0 && moved.length === config.entries().length && config.fragments().length === 0)
    migration.edits.push(config.remove());
}

export function migrateConnector(migration: Migration, connector: Field): void {
  followMounts(migration, connector.at("config"));
  const [pause, state] = [connector.at("pause"), connector.at("state")];
  if (!migration.has(pause)) return;
  if (pause.opaque || (pause.boolean && state.conditional)) {
    migration.block("pause was removed. Set state to paused or running.", pause);
  } else if (state.exists || (!pause.boolean && !migration.resource.partial)) {
    migration.remove(pause);
  } else {
    migration.change(
      pause,
      "replace pause with state",
      pause.set(pause.boolean ? "paused" : "running"),
      pause.rename("state"),
    );
  }
}

export function migrateBridge(migration: Migration): void {
  const spec = migration.resource.at("spec");
  migrateClient(migration, "bridge", 1);
  blockOauth(migration, spec.at("authentication"));
  const metrics = spec.at("enableMetrics");
  if (!migration.has(metrics)) return;
  if (metrics.boolean === false || spec.at("metricsConfig").exists) {
    migration.remove(metrics);
  } else if (metrics.boolean) {
    migration.change(
      metrics,
      "replace enableMetrics with metricsConfig",
      metrics.set({ type: "strimziMetricsReporter" }),
      metrics.rename("metricsConfig"),
    );
    migration.risk("The Strimzi Metrics Reporter names its metrics differently, so check your dashboards and alerts.");
  } else {
    migration.block("enableMetrics was removed. Set metricsConfig in its place.", metrics);
  }
}

function migrateClient(migration: Migration, name: string, defaultReplicas: number): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  migrateComponent(migration, spec, name);
  if (spec.at("tracing", "type").string === "jaeger")
    removeWithdrawn(migration, spec, "tracing", "Jaeger tracing is gone. To keep traces, use the type opentelemetry.");
  const replicas = spec.at("replicas");
  if (resource.partial) return;
  if (migration.lacks(replicas)) {
    migration.change(
      spec,
      `set replicas to the old default of ${defaultReplicas}`,
      replicas.setDefault(defaultReplicas),
    );
  } else if (!replicas.exists) {
    migration.unseen(replicas);
  }
}
