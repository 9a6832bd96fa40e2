// autoscaling/v1 is still served, so an autoscaler leaves it only when it has fields that v1 cannot hold.
import type { Api, Context, Resource } from "../../src/plugin/index.ts";
import { dependsOnBranch } from "../shared/schema-walk.ts";
import { inWords } from "../shared/words.ts";
import { ApiMigration } from "./api-migration.ts";
import { migrateAutoscaler } from "./autoscaler.ts";
import { isEmpty } from "./fields.ts";

/** Under v1, the server keeps the newer settings in annotations, which it drops under v2. */
const SETTINGS = /^autoscaling\.alpha\.kubernetes\.io\/(metrics|behavior)$/;

function newerFields(resource: Resource): string[] {
  return ["metrics", "behavior"].filter((key) => {
    const field = resource.built.at("spec", key);
    return field.exists && !isEmpty(field) && !dependsOnBranch(resource.at("spec", key), resource);
  });
}

export function hasNewerFields(resource: Resource): boolean {
  const isV1 = resource.apiVersion === "autoscaling/v1" && resource.kind === "HorizontalPodAutoscaler";
  return isV1 && !resource.partial && newerFields(resource).length > 0;
}

export function raiseAutoscaler(resource: Resource, from: Api, context: Context): void {
  const { cluster } = context;
  const to = cluster.api(
    cluster.serves("autoscaling/v2", from.kind) ? "autoscaling/v2" : "autoscaling/v2beta2",
    from.kind,
  );
  if (!to) return;
  const cause = `autoscaling/v1 has no ${inWords(newerFields(resource).map((key) => `spec.${key}`))}.`;
  const migration = new ApiMigration(resource, context, from, to, { cause, check: "autoscaler-v1" });
  migration.risk("Those settings were ignored, and will now take effect.");
  for (const { key } of resource.at("metadata", "annotations").entries()) {
    if (SETTINGS.test(String(key)))
      migration.block(`${to.apiVersion} ignores the annotation ${key}, so move its settings into spec first.`);
  }
  migrateAutoscaler(migration);
  migration.remove(resource.at("status", "currentCPUUtilizationPercentage"));
  migration.report();
}
