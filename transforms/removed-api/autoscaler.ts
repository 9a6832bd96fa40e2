import type { Field } from "../../src/plugin/index.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isEmpty, sameValue } from "./fields.ts";

const STEP = "rewrite each metric with the fields metric and target";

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

export function migrateAutoscaler(migration: ApiMigration): void {
  const { resource, from, to } = migration;
  if (to.version !== "v2" && to.version !== "v2beta2") return;
  const spec = resource.at("spec");
  const hadOldMetrics = from.version === "v2beta1";
  const metrics = hadOldMetrics ? migration.itemsOf(spec.at("metrics")) : spec.at("metrics").items();
  for (const metric of metrics) {
    for (const [key, targets] of Object.entries(TARGETS)) {
      if (hadOldMetrics) migration.members(metric.at(key));
      if (metric.at(key).isMap) migrateSource(migration, metric.at(key), targets);
    }
  }
  migrateCpuPercentage(migration, spec, metrics);
  if (!hadOldMetrics) return;

  // An exported object reports its metrics in the old form too. A server ignores them, but kubectl checks them.
  const reported = resource.at("status", "currentMetrics");
  if (!isEmpty(reported) && migration.has(reported))
    migration.change(reported, "remove status.currentMetrics", reported.remove());
}

function migrateSource(migration: ApiMigration, source: Field, targets: readonly Target[]): void {
  const target = source.at("target");
  const targetIsReference = source.key === "object" && target.at("kind").exists;
  if (targetIsReference) migration.moveTo(target, source.at("describedObject"), { step: STEP });
  migration.moveTo(source.at("metricName"), source.at("metric", "name"), { step: STEP });
  migration.moveTo(source.at("selector"), source.at("metric", "selector"), { step: STEP });
  migration.moveTo(source.at("metricSelector"), source.at("metric", "selector"), { step: STEP });

  const written = targets.filter(([oldKey]) => migration.has(source.at(oldKey)));
  const set = written.filter(([oldKey]) => source.at(oldKey).state !== "absent");
  if (set.length > 1 && set.some(([oldKey]) => source.at(oldKey).conditional)) {
    migration.block("The template chooses between several targets, so write target.type beside each of them.", source);
  }
  for (const [oldKey, , newKey] of written) migration.moveTo(source.at(oldKey), target.at(newKey), { step: STEP });
  const [first] = set;
  if (first && !target.at("type").exists) {
    const before = written.find((candidate) => set.includes(candidate))?.[2];
    migration.change(source, STEP, target.at("type").set(first[1], { before }));
  }
}

/** The one target of autoscaling/v1, which is also left behind when the version is raised by hand. */
function migrateCpuPercentage(migration: ApiMigration, spec: Field, metrics: readonly Field[]): void {
  const percentage = spec.at("targetCPUUtilizationPercentage");
  if (!migration.has(percentage)) return;
  const cpu = metrics.map((metric) => metric.at("resource")).find((source) => source.at("name").string === "cpu");
  const stated = cpu?.at("target", "averageUtilization").value ?? cpu?.at("targetAverageUtilization").value;
  if (percentage.state === "absent" || sameValue(stated, percentage.value)) {
    migration.remove(percentage);
    return;
  }
  if (cpu) {
    migration.block("targetCPUUtilizationPercentage and the cpu metric disagree, so remove one of them.", percentage);
    return;
  }

  const list = spec.at("metrics");
  if (metrics.length === 0 && !isEmpty(list)) {
    migration.block(
      "Add targetCPUUtilizationPercentage to the list spec.metrics by hand, as a cpu metric.",
      percentage,
    );
    return;
  }
  const metric = { type: "Resource", resource: { name: "cpu", target: { type: "Utilization" } } };
  migration.change(
    percentage,
    "turn targetCPUUtilizationPercentage into a cpu metric",
    metrics.length > 0 ? list.append(metric) : list.set([metric], { after: "targetCPUUtilizationPercentage" }),
    percentage.moveTo(list.at(metrics.length, "resource", "target", "averageUtilization")),
  );
  // With no metrics at all, a server aims for 80% CPU.
  const wasIgnored = !migration.repairing && migration.from.version !== "v1";
  if (wasIgnored && (metrics.length > 0 || percentage.number !== 80)) {
    migration.risk(`${migration.from.apiVersion} ignored targetCPUUtilizationPercentage, which will now take effect.`);
  }
}
