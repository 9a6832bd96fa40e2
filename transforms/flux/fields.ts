import type { Field, Migration } from "../../src/plugin/index.ts";
import { migrateAutomation } from "./automation.ts";
import { mergePatchLists } from "./patches.ts";

export function migrateFields(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  switch (resource.kind) {
    case "GitRepository":
      migration.remove(spec.at("gitImplementation"));
      migration.remove(spec.at("accessFrom"));
      timeoutInMinutes(migration);
      break;
    case "Bucket":
      migration.remove(spec.at("accessFrom"));
      timeoutInMinutes(migration);
      break;
    case "HelmRepository":
      timeoutInMinutes(migration);
      break;
    case "HelmChart":
      migration.remove(spec.at("accessFrom"));
      mergeValuesFile(migration, spec);
      break;
    case "HelmRelease":
      mergeValuesFile(migration, spec.at("chart", "spec"));
      for (const renderer of migration.members(spec.at("postRenderers"))) {
        mergePatchLists(migration, renderer.at("kustomize"));
      }
      break;
    case "Kustomization":
      migration.remove(spec.at("validation"));
      if (spec.at("serviceAccount").exists) {
        migration.block(
          "serviceAccount was removed. Name an account of this object's namespace in serviceAccountName.",
          spec.at("serviceAccount"),
        );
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
        migration.block(
          "spec.interval is now required. Set it to how often the registry should be scanned.",
          spec.at("interval"),
        );
      }
      break;
    case "ImageUpdateAutomation":
      migrateAutomation(migration);
  }
}

/** The current schemas take no hours in a timeout. */
function timeoutInMinutes(migration: Migration): void {
  const timeout = migration.resource.at("spec", "timeout");
  const [, hours, minutes = 0, rest = ""] = /^([\d.]+)h(?:([\d.]+)m(?!s))?(.*)$/.exec(timeout.string ?? "") ?? [];
  const total = Number(hours) * 60 + Number(minutes);
  if (!Number.isNaN(total)) migration.change(timeout, "write the timeout in minutes", timeout.set(`${total}m${rest}`));
}

/** The controller put `valuesFile` first, so that `valuesFiles` overrode it. */
function mergeValuesFile(migration: Migration, chart: Field): void {
  const file = chart.at("valuesFile");
  const files = chart.at("valuesFiles");
  if (!migration.has(file)) return;
  if (!file.value) {
    if (migration.resource.partial)
      migration.block("This patch clears valuesFile, which was removed. Set valuesFiles in its place.", file);
    else migration.remove(file);
    return;
  }
  if (files.opaque || files.fragments().length > 0 || (files.exists && (file.conditional || files.conditional))) {
    migration.block(
      "valuesFile was removed, and a template writes valuesFiles. Make the file the first item of that list.",
      file,
    );
    return;
  }
  if (migration.isPatched(files))
    migration.risk("A Kustomize patch replaces the whole of valuesFiles, so check the list in the build.");
  const rest = files.items().map((item, index) => item.moveTo(file.at(index + 1)));
  const edits = [
    file.set([file.value]),
    ...rest,
    ...(files.exists ? [files.remove()] : []),
    file.rename("valuesFiles"),
  ];
  migration.change(file, "make valuesFile the first item of valuesFiles", ...edits);
}
