import type { Field, Migration } from "../../src/plugin/index.ts";
import { blockOauth, migrateComponent, migrateLogging, removeIgnored, removeWithdrawn } from "./component.ts";
import { moveToNodePools } from "./node-pools.ts";
import { migrateOauth } from "./oauth.ts";

/** Before listeners were a list, each had a fixed name and port. */
const FIXED_LISTENERS = new Map([
  ["plain", 9092],
  ["tls", 9093],
  ["external", 9094],
]);

export function migrateKafka(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const kafka = spec.at("kafka");
  moveToNodePools(migration);
  migrateListeners(migration, kafka.at("listeners"));
  for (const [key, name] of [
    ["kafka", "kafka"],
    ["entityOperator", "operator"],
    ["cruiseControl", "cruise-control"],
  ] as const) {
    migrateComponent(migration, spec.at(key), name);
  }
  removeIgnored(
    migration,
    spec,
    "kafkaExporter.template.service",
    "cruiseControl.brokerCapacity.disk",
    "cruiseControl.brokerCapacity.cpuUtilization",
  );
  removeWithdrawn(
    migration,
    spec,
    "jmxTrans",
    "Strimzi no longer runs JmxTrans. Export those metrics with metricsConfig.",
  );
  removeWithdrawn(
    migration,
    kafka,
    "template.statefulset",
    "There is no StatefulSet any more. Put the labels and annotations that you need in template.podSet.",
  );
  for (const key of ["topicOperator", "userOperator"]) migrateEntityOperator(migration, spec.at("entityOperator", key));
  if (spec.at("topicOperator").exists) {
    migrateEntityOperator(migration, spec.at("topicOperator"));
    migration.moveTo(spec.at("topicOperator"), spec.at("entityOperator", "topicOperator"));
    migration.risk("The Topic Operator then runs in the Entity Operator's pod.");
  }

  const type = kafka.at("authorization", "type");
  migrateOauth(migration, kafka);
  if (type.string === "opa") {
    migration.block(
      "The authorization type opa was removed. Use the type custom, with the plugin in your image and its settings in spec.kafka.config.",
      type,
    );
  }
  for (const service of ["externalBootstrapService", "perPodService"]) {
    for (const key of ["externalTrafficPolicy", "loadBalancerSourceRanges"]) {
      const field = kafka.at("template", service, key);
      if (field.exists) migration.block(`Move ${key} to the configuration of the external listener.`, field);
    }
  }
  if (/^[0-3]\./.test(kafka.at("version").text ?? "")) {
    migration.warn(
      kafka.at("version"),
      "Strimzi 1.0 and later run only Kafka 4. Upgrade Kafka under your current Strimzi first, and then set its version here.",
    );
  }
}

function migrateListeners(migration: Migration, listeners: Field): void {
  for (const listener of migration.members(listeners)) {
    if (listeners.isMap || listener.at("authentication", "type").string !== "oauth")
      blockOauth(migration, listener.at("authentication"));
    const secrets = listener.at("authentication", "secrets");
    if (secrets.exists)
      migration.block(
        "Custom authentication no longer mounts secrets. Add them as volumes under spec.kafka.template.",
        secrets,
      );
  }
  if (listeners.isMap && listeners.entries().length > 0) listFixedListeners(migration, listeners);
}

function listFixedListeners(migration: Migration, listeners: Field): void {
  const kept = ["authentication", "networkPolicyPeers", "tls", "type"];
  const isSimple = (listener: Field) =>
    FIXED_LISTENERS.has(String(listener.key)) &&
    listener.isMap &&
    !listener.conditional &&
    listener.fragments().length === 0 &&
    listener.entries().every(({ key }) => kept.includes(String(key)));
  if (!listeners.entries().every(isSimple) || listeners.fragments().length > 0 || migration.isPatched(listeners)) {
    migration.block(
      "listeners is now a list. Give each a name, port, type and tls, and put its overrides under configuration.",
      listeners,
    );
    return;
  }
  const list = listeners.entries().map((listener) => {
    const name = String(listener.key);
    return {
      name,
      port: FIXED_LISTENERS.get(name) ?? 0,
      type: "internal",
      tls: name !== "plain",
      ...(listener.value as object),
    };
  });
  migration.change(listeners, "make listeners a list", listeners.set(list));
}

function migrateEntityOperator(migration: Migration, operator: Field): void {
  migrateLogging(migration, operator.at("logging"));
  removeIgnored(migration, operator, "zookeeperSessionTimeoutSeconds", "topicMetadataMaxAttempts");
  const seconds = operator.at("reconciliationIntervalSeconds");
  if (!seconds.exists) return;
  if (operator.at("reconciliationIntervalMs").exists || seconds.state === "absent") {
    migration.remove(seconds);
  } else if (seconds.number === undefined) {
    migration.block("Give this interval in milliseconds, as reconciliationIntervalMs.", seconds);
  } else {
    migration.change(
      seconds,
      "give each reconciliation interval in milliseconds",
      seconds.set(seconds.number * 1000),
      seconds.rename("reconciliationIntervalMs"),
    );
  }
}
