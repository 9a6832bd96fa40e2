import type { Field } from "../../src/plugin/index.ts";
import { isEmpty, sameValue } from "./fields.ts";
import type { Migration } from "./migration.ts";

const STEP = "write each metric with metric and target";

type Target = readonly [oldKey: string, type: string, newKey: string];
const UTILIZATION: Target = ["targetAverageUtilization", "Utilization", "averageUtilization"];
const AVERAGE: Target = ["targetAverageValue", "AverageValue", "averageValue"];
const VALUE: Target = ["targetValue", "Value", "value"];

/** The old targets of each source of metrics. Where several are set, the first decides the type. */
const TARGETS: Readonly<Record<string, readonly Target[]>> = {
  resource: [UTILIZATION, AVERAGE],
  containerResource: [UTILIZATION, AVERAGE],
  pods: [AVERAGE],
  object: [["averageValue", "AverageValue", "averageValue"], VALUE],
  external: [VALUE, AVERAGE],
};

export function migrateAutoscaler(migration: Migration): void {
  const { resource, from, to } = migration;
  if (to.version !== "v2" && to.version !== "v2beta2") return;
  const spec = resource.at("spec");
  const hadOldMetrics = from.version === "v2beta1";
  const metrics = hadOldMetrics ? migration.itemsOf(spec.at("metrics"), STEP) : spec.at("metrics").items();
  for (const metric of metrics) {
    for (const [key, targets] of Object.entries(TARGETS)) {
      if (hadOldMetrics) migration.doubtIfOpaque(metric.at(key), STEP);
      if (metric.at(key).isMap) migrateSource(migration, metric.at(key), targets);
    }
  }
  migrateCpuPercentage(migration, spec, metrics);
  if (!hadOldMetrics) return;
  if (!isEmpty(spec.at("behavior")))
    migration.doubt("autoscaling/v2beta1 ignored spec.behavior, which now takes effect");
  // An exported object reports its metrics in the old form too. A server ignores them, but kubectl checks them.
  const reported = resource.at("status", "currentMetrics");
  if (!isEmpty(reported)) migration.drop(reported);
}

function migrateSource(migration: Migration, source: Field, targets: readonly Target[]): void {
  const target = source.at("target");
  const targetIsReference = source.key === "object" && target.at("kind").exists;
  if (targetIsReference) migration.move(target, source.at("describedObject"), STEP);
  migration.move(source.at("metricName"), source.at("metric", "name"), STEP);
  migration.move(source.at("selector"), source.at("metric", "selector"), STEP);
  migration.move(source.at("metricSelector"), source.at("metric", "selector"), STEP);

  const written = targets.filter(([oldKey]) => migration.has(source.at(oldKey)));
  const set = written.filter(([oldKey]) => source.at(oldKey).state !== "absent");
  if (set.length > 1 && set.some(([oldKey]) => source.at(oldKey).conditional)) {
    migration.block(source, "the template chooses between targets, so write target.type beside each");
  }
  for (const [oldKey, , newKey] of written) migration.move(source.at(oldKey), target.at(newKey), STEP);
  const [first] = set;
  if (first && !target.at("type").exists) {
    const before = written.find((candidate) => set.includes(candidate))?.[2];
    migration.change(source, STEP, target.at("type").set(first[1], { before }));
  }
}

/** The one target of autoscaling/v1, left behind when the version was raised by hand. */
function migrateCpuPercentage(migration: Migration, spec: Field, metrics: readonly Field[]): void {
  const percentage = spec.at("targetCPUUtilizationPercentage");
  if (!migration.has(percentage)) return;
  const cpu = metrics.map((metric) => metric.at("resource")).find((source) => source.at("name").string === "cpu");
  const stated = cpu?.at("target", "averageUtilization").value ?? cpu?.at("targetAverageUtilization").value;
  if (percentage.state === "absent" || sameValue(stated, percentage.value)) {
    migration.drop(percentage);
    return;
  }
  if (cpu) {
    migration.block(percentage, "targetCPUUtilizationPercentage and the cpu metric disagree, so remove one");
    return;
  }

  const list = spec.at("metrics");
  const metric = { type: "Resource", resource: { name: "cpu", target: { type: "Utilization" } } };
  migration.change(
    percentage,
    "turn targetCPUUtilizationPercentage into a cpu metric",
    metrics.length > 0 ? list.append(metric) : list.set([metric], { after: "targetCPUUtilizationPercentage" }),
    percentage.moveTo(list.at(metrics.length, "resource", "target", "averageUtilization")),
  );
  // With no metrics at all, a server aims for 80% CPU.
  if (!migration.repairing && (metrics.length > 0 || percentage.number !== 80)) {
    migration.doubt(`${migration.from.apiVersion} ignored that percentage, which now takes effect`);
  }
}
