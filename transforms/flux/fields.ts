import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";
import { migrateAutomation } from "./automation.ts";
import { mergePatchLists } from "./patches.ts";

export function migrateFields(migration: PackMigration): void {
  const { spec, resource } = migration;
  switch (resource.kind) {
    case "GitRepository":
      migration.dropUnused(spec.at("gitImplementation"));
      migration.dropUnused(spec.at("accessFrom"));
      timeoutInMinutes(migration);
      break;
    case "Bucket":
      migration.dropUnused(spec.at("accessFrom"));
      timeoutInMinutes(migration);
      break;
    case "HelmRepository":
      timeoutInMinutes(migration);
      break;
    case "HelmChart":
      migration.dropUnused(spec.at("accessFrom"));
      mergeValuesFile(migration, spec);
      break;
    case "HelmRelease":
      mergeValuesFile(migration, spec.at("chart", "spec"));
      for (const renderer of migration.members(spec.at("postRenderers"))) {
        mergePatchLists(migration, renderer.at("kustomize"));
      }
      break;
    case "Kustomization":
      migration.dropUnused(spec.at("validation"));
      if (spec.at("serviceAccount").exists) {
        migration.block(spec.at("serviceAccount"), "name an account of this object's namespace in serviceAccountName");
      }
      mergePatchLists(migration, spec);
      break;
    case "ImageRepository":
      timeoutInMinutes(migration);
      if (
        resource.apiVersion?.includes("alpha") &&
        !resource.partial &&
        resource.built.at("spec", "interval").state === "absent"
      ) {
        migration.block(spec.at("interval"), "interval is now required; say how often to scan");
      }
      break;
    case "ImageUpdateAutomation":
      migrateAutomation(migration);
  }
}

/** The current schemas take no hours in a timeout. */
function timeoutInMinutes(migration: PackMigration): void {
  const timeout = migration.spec.at("timeout");
  const [, hours, minutes = 0, rest = ""] = /^([\d.]+)h(?:([\d.]+)m(?!s))?(.*)$/.exec(timeout.string ?? "") ?? [];
  const total = Number(hours) * 60 + Number(minutes);
  if (!Number.isNaN(total)) migration.change(timeout, "timeout is in minutes", timeout.set(`${total}m${rest}`));
}

/** The controller put `valuesFile` first, so that `valuesFiles` overrode it. */
function mergeValuesFile(migration: PackMigration, chart: Field): void {
  const file = chart.at("valuesFile");
  const files = chart.at("valuesFiles");
  if (!migration.has(file)) return;
  if (!file.value) {
    if (migration.resource.partial) migration.block(file, "this patch clears valuesFile; set valuesFiles in its place");
    else migration.dropUnused(file);
    return;
  }
  if (isOpaque(files) || files.fragments().length > 0 || (files.exists && (file.conditional || files.conditional))) {
    migration.block(file, "a template writes valuesFiles; make valuesFile its first item by hand");
    return;
  }
  if (migration.overlaid(files)) migration.risk(file, "a patch replaces all of valuesFiles, so check the built list");
  const rest = files.items().map((item, index) => item.moveTo(file.at(index + 1)));
  const edits = [
    file.set([file.value]),
    ...rest,
    ...(files.exists ? [files.remove()] : []),
    file.rename("valuesFiles"),
  ];
  migration.change(file, "valuesFile becomes the first of valuesFiles", ...edits);
}
