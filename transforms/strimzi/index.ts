import { defineTransform, Migration, Operator } from "../../src/plugin/index.ts";
import { migrateBridge, migrateConnect, migrateConnector } from "./clients.ts";
import { migrateKafka } from "./kafka.ts";
import { migrateMirrorMaker } from "./mirror-maker.ts";
import { migrateNodePool } from "./node-pools.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { rules } from "./rules.ts";

const GROUP = "kafka.strimzi.io/";
const CURRENT = `${GROUP}v1`;
const OLD = new Set(["v1alpha1", "v1beta1", "v1beta2"].map((version) => GROUP + version));

const KINDS = new Map<string, (migration: Migration) => void>([
  ["Kafka", migrateKafka],
  ["KafkaBridge", migrateBridge],
  ["KafkaConnect", migrateConnect],
  ["KafkaConnector", (migration) => migrateConnector(migration, migration.resource.at("spec"))],
  ["KafkaMirrorMaker2", migrateMirrorMaker],
  ["KafkaNodePool", migrateNodePool],
  ["KafkaRebalance", requireSpec],
  ["KafkaTopic", requireSpec],
  ["KafkaUser", migrateUser],
]);

const REMOVED_KINDS = new Map([
  ["KafkaConnectS2I", "was removed in Strimzi 0.25. Rewrite this as a KafkaConnect, with its plugins under spec.build"],
  ["KafkaMirrorMaker", "was removed in Strimzi 0.46. Rewrite this as a KafkaMirrorMaker2"],
]);

const operator = new Operator({
  name: "Strimzi",
  release: "1.2",
  reference: "https://strimzi.io/docs/operators/latest/configuring",
  outline,
  rules,
});

export default defineTransform({
  name: "strimzi",
  description: "Move Strimzi's Kafka resources to kafka.strimzi.io/v1.",
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition", "Kafka", "KafkaNodePool"],
  concerns: (apiVersion) => apiVersion.startsWith(GROUP),
  isOld: ({ apiVersion = "" }) => OLD.has(apiVersion),
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const removal = REMOVED_KINDS.get(kind);
    if (removal) {
      const severity = operator.isServed(context, resource) ? "warning" : "error";
      context.report(resource.at("kind"), `${kind} ${removal}.`, { check: "removed-kind", severity });
      return;
    }
    const migrate = OLD.has(apiVersion) ? KINDS.get(kind) : undefined;
    const cause = `${apiVersion} is not served by Strimzi 1.0 and later.`;
    const migration = new Migration(resource, context, { cause, to: migrate && CURRENT, check: "version" });
    migrate?.(migration);
    operator.report(migration);
  },
});

function requireSpec(migration: Migration): void {
  const spec = migration.resource.at("spec");
  if (migration.resource.partial || migration.built(spec).state !== "absent") return;
  migration.change(spec, "add the empty spec that is now required", spec.set({}));
}

function migrateUser(migration: Migration): void {
  requireSpec(migration);
  for (const rule of migration.members(migration.resource.at("spec", "authorization", "acls"))) {
    const [operation, operations] = [rule.at("operation"), rule.at("operations")];
    if (!migration.has(operation)) continue;
    if (operations.exists)
      migration.block("This rule has both operation and operations. Keep only operations.", operation);
    else migration.change(operation, "make each operation a list named operations", operation.moveTo(operations.at(0)));
  }
}
