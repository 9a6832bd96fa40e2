// What changed alike in every component that Strimzi runs as pods.
import { type Field, isWrittenOut, type Migration } from "../../src/plugin/index.ts";

/** `name` tells the component's new objects from those of the others. */
export function migrateComponent(migration: Migration, component: Field, name: string): void {
  if (component.opaque) migration.unseen(component);
  for (const key of ["affinity", "tolerations"]) {
    if (component.at(key).exists) migration.moveTo(component.at(key), component.at("template", "pod", key));
  }
  removeIgnored(migration, component, "tlsSidecar", "template.tlsSidecarContainer");
  migrateLogging(migration, component.at("logging"));
  moveMetrics(migration, component, name);
}

/** Removes fields that every release with v1 ignores. */
export function removeIgnored(migration: Migration, owner: Field, ...paths: string[]): void {
  const fields = paths.map((path) => owner.at(...path.split("."))).filter((field) => field.exists);
  for (const field of fields) migration.change(field, `remove ${migration.name(field)}`, field.remove());
}

/** Removes a field that older releases obeyed. `loss` says what the upgrade loses with it. */
export function removeWithdrawn(migration: Migration, owner: Field, path: string, loss: string): void {
  const field = owner.at(...path.split("."));
  if (field.exists && field.state !== "absent") migration.risk(loss);
  removeIgnored(migration, owner, path);
}

export function migrateLogging(migration: Migration, logging: Field): void {
  const name = logging.at("name");
  if (!name.exists) return;
  const reference = logging.at("valueFrom", "configMapKeyRef");
  migration.moveTo(name, reference.at("name"));
  migration.change(name, "name the logging ConfigMap's key", reference.at("key").set("log4j2.properties"));
  migration.risk(
    "Kafka 4 logs with Log4j 2. Check that the logging ConfigMap has the key log4j2.properties, in that syntax.",
  );
}

/** The rules for the JMX exporter moved from the object to a ConfigMap. */
function moveMetrics(migration: Migration, component: Field, name: string): void {
  const { resource } = migration;
  const metrics = component.at("metrics");
  if (!metrics.exists) return;
  if (component.at("metricsConfig").exists || metrics.state === "absent") {
    migration.remove(metrics);
  } else if (
    !metrics.isMap ||
    resource.at("metadata", "name").text === undefined ||
    !isWrittenOut(metrics) ||
    migration.isPatched(metrics)
  ) {
    migration.block("Move these rules to a ConfigMap, and name it in metricsConfig.", metrics);
  } else {
    const namespace = resource.at("metadata", "namespace").value;
    const configMapKeyRef = { name: `${resource.at("metadata", "name").value}-${name}-jmx`, key: "metrics-config.yml" };
    // JSON is YAML, and needs no second printer.
    const data = { [configMapKeyRef.key]: `${JSON.stringify(metrics.value, null, 2)}\n` };
    const metadata = { name: configMapKeyRef.name, ...(namespace && { namespace }) };
    migration.change(
      metrics,
      "move the metrics rules to a ConfigMap",
      resource.addObject({ apiVersion: "v1", kind: "ConfigMap", metadata, data }),
      metrics.set({ type: "jmxPrometheusExporter", valueFrom: { configMapKeyRef } }),
      metrics.rename("metricsConfig"),
    );
    migration.risk("Check that the new ConfigMap keeps its name in your build, and that no other has it.");
  }
}

export function blockOauth(migration: Migration, authentication: Field): void {
  const type = authentication.at("type");
  if (type.opaque || authentication.opaque)
    migration.risk(
      "A placeholder supplies the type of authentication. Check that it is not oauth, which v1 does not have.",
    );
  if (type.string === "oauth")
    migration.block(
      "The authentication type oauth was removed. Use the type custom, with the OAuth settings in its configuration.",
      type,
    );
}
