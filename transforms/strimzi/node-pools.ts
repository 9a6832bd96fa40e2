// A Kafka's nodes are now described only by its KafkaNodePools, and ZooKeeper has given way to KRaft controllers.
import {
  type Context,
  type Field,
  isWrittenOut,
  type Migration,
  nearest,
  type Resource,
} from "../../src/plugin/index.ts";
import { removeIgnored, removeWithdrawn } from "./component.ts";

const CLUSTER_LABEL = "strimzi.io/cluster";

export function migrateNodePool(migration: Migration): void {
  const { resource, context } = migration;
  const storage = resource.at("spec", "storage");
  for (const volume of [storage, ...storage.at("volumes").items()])
    removeWithdrawn(
      migration,
      volume,
      "overrides",
      "New volumes no longer get a storage class of their own for each broker. Use a pool for each class.",
    );

  // A pool without resources of its own had the Kafka's.
  const own = resource.at("spec", "resources");
  const inherited = kafkasOf(resource, context).map((kafka) => kafka.at("spec", "kafka", "resources"));
  const [first] = inherited;
  if (!first?.exists || resource.partial || migration.built(own).state !== "absent") return;
  if (!isWrittenOut(first) || inherited.some(({ value }) => JSON.stringify(value) !== JSON.stringify(first.value))) {
    migration.block(
      "A pool no longer inherits spec.kafka.resources from its Kafka. Give it resources of its own.",
      own,
    );
  } else {
    migration.change(own, "copy the resources that it inherited from its Kafka", own.set(first.value ?? {}));
  }
}

export function moveToNodePools(migration: Migration): void {
  const { resource, context } = migration;
  const [kafka, zookeeper] = [resource.at("spec", "kafka"), resource.at("spec", "zookeeper")];
  const annotation = (name: string) =>
    migration.built(resource.at("metadata", "annotations", `strimzi.io/${name}`)).text;
  const pools = context
    .objects("KafkaNodePool")
    .filter(
      (pool) =>
        !pool.partial && pool.at("metadata", "labels", CLUSTER_LABEL).value === resource.at("metadata", "name").value,
    )
    .filter((pool) => kafkasOf(pool, context).some(({ id }) => id === resource.id));
  const kraft = annotation("kraft");
  if (kraft === "migration" || kraft === "rollback") {
    migration.block(
      "This cluster is moving between ZooKeeper and KRaft. Finish that under Strimzi 0.45 first.",
      resource.at("metadata", "annotations", "strimzi.io/kraft"),
    );
    return;
  }

  if (zookeeper.exists && kraft !== "enabled") {
    migration.risk("A running cluster must first move from ZooKeeper to KRaft, under Strimzi 0.45.");
    migration.note("Applied to a cluster that still uses ZooKeeper, this would start it without its topics' metadata.");
  }

  const brokerFields = ["replicas", "storage", "resources"]
    .map((key) => kafka.at(key))
    .filter((field) => migration.has(field));
  if (annotation("node-pools") === "enabled" || pools.length > 0) {
    removeIgnored(migration, kafka, "replicas", "storage");
    if (annotation("node-pools") !== "enabled" && (kafka.at("replicas").exists || kafka.at("storage").exists)) {
      migration.risk("Check that the KafkaNodePools have the replicas and storage that this Kafka had.");
    }
    removeResources(migration, kafka.at("resources"), pools);
  } else if (brokerFields.length > 0) {
    // Under the name `kafka`, the pool's pods and volumes keep the names that they had.
    addPool(migration, "kafka", "broker", kafka, ["replicas", "storage", "resources"]);
    for (const field of brokerFields) migration.edits.push(field.remove());
  }

  if (!zookeeper.exists) return;
  migration.remove(zookeeper);
  if (kraft === "enabled") return;
  const hasControllers = pools.some((pool) =>
    pool
      .at("spec", "roles")
      .items()
      .some(({ string }) => string === "controller"),
  );
  if (!hasControllers)
    addPool(migration, "controller", "controller", zookeeper, ["replicas", "storage", "resources", "jvmOptions"]);
}

function removeResources(migration: Migration, resources: Field, pools: readonly Resource[]): void {
  if (!resources.exists) return;
  const heirs = pools.filter((pool) => pool.at("spec", "resources").state === "absent");
  // Only a pool that is still to be migrated gets a copy.
  const cannotInherit = heirs.some(
    (pool) => pool.apiVersion?.endsWith("/v1") || kafkasOf(pool, migration.context).length > 1,
  );
  if (
    pools.length === 0 ||
    cannotInherit ||
    migration.isPatched(resources) ||
    (heirs.length > 0 && !isWrittenOut(resources))
  ) {
    migration.block(
      "spec.kafka.resources was removed. Give each KafkaNodePool resources of its own, and remove it.",
      resources,
    );
    return;
  }
  if (heirs.some((pool) => migration.context.isLeftAlone(pool.at("apiVersion"), "version"))) {
    migration.block(
      "Its node pools must take over spec.kafka.resources, and an ignore comment, an override or the baseline keeps one of them as it is. Migrate them together.",
    );
  }
  migration.remove(resources);
  migration.risk("Check that every KafkaNodePool of this cluster has resources of its own.");
}

function addPool(migration: Migration, name: string, role: string, from: Field, keys: readonly string[]): void {
  const { resource, context } = migration;
  const fields = keys.map((key) => from.at(key)).filter((field) => field.exists);
  const namespace = resource.at("metadata", "namespace").value;
  const isRival = (other: Resource) =>
    other.id !== resource.id &&
    !other.partial &&
    other.at("metadata", "namespace").value === namespace &&
    (other.file === resource.file || (namespace !== undefined && other.name !== resource.name));
  const isTaken =
    context.objects("KafkaNodePool").some((pool) => pool.name === name && isRival(pool)) ||
    context.objects("Kafka").some((other) => isRival(other) && other.at("spec", String(from.key), "replicas").exists);
  const isWhole =
    from.at("replicas").exists &&
    from.at("storage").exists &&
    fields.every((field) => isWrittenOut(field) && !migration.isPatched(field));
  if (isTaken || !isWhole) {
    migration.block(
      `Move the replicas, storage and resources of ${migration.name(from)} to a KafkaNodePool with the role ${role}.`,
      from,
    );
    return;
  }
  const labels = { [CLUSTER_LABEL]: resource.built.at("metadata", "name").value ?? "" };
  const pool = {
    // A pool with storage overrides is written at the old version, so that the next round removes them.
    apiVersion: `kafka.strimzi.io/${JSON.stringify(from.at("storage").value).includes('"overrides"') ? "v1beta2" : "v1"}`,
    kind: "KafkaNodePool",
    metadata: { name, ...(namespace && { namespace }), labels },
    spec: { roles: [role], ...Object.fromEntries(fields.map(({ key, value }) => [key, value])) },
  };
  migration.change(from, `add a KafkaNodePool for the ${role}s`, resource.addObject(pool));
  migration.risk(`Check that no other KafkaNodePool in this namespace is named ${name}.`);
  if (role === "controller")
    migration.note(
      "The controllers get ZooKeeper's replicas, storage, resources and jvmOptions. Its other settings are removed.",
    );
}

/** The Kafkas that a pool may belong to. */
function kafkasOf(pool: Resource, context: Context): Resource[] {
  const cluster = pool.at("metadata", "labels", CLUSTER_LABEL).value;
  const namespaceOf = (resource: Resource) => resource.at("metadata", "namespace").value;
  const isOwner = (kafka: Resource) =>
    !kafka.partial &&
    kafka.apiVersion?.startsWith("kafka.strimzi.io/") &&
    kafka.at("metadata", "name").value === cluster &&
    (!namespaceOf(kafka) || !namespaceOf(pool) || namespaceOf(kafka) === namespaceOf(pool));
  return nearest(pool, context.objects("Kafka").filter(isOwner));
}
