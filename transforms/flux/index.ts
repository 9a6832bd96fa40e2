import { defineTransform, type Field, Migration } from "../../src/plugin/index.ts";
import { migrateFields } from "./fields.ts";
import { checks, page } from "./page.ts";
import { GROUP_SUFFIX, isCurrent, NEWEST, versionChange } from "./versions.ts";

export default defineTransform({
  name: "flux",
  description:
    "Move Flux's sources, Kustomizations, HelmReleases, image and notification resources to their current versions.",
  options: {
    release: {
      description: "The Flux release that the cluster runs. No kind moves to a version that came later.",
      choices: ["2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8", NEWEST],
      default: NEWEST,
    },
  },
  page,
  checks,
  concerns: (apiVersion) => apiVersion.includes(GROUP_SUFFIX),
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    if (!apiVersion.includes(GROUP_SUFFIX)) return;
    const release = context.options.release ?? NEWEST;
    const change = versionChange(apiVersion, kind, release);
    const goal = change ?? { cause: `This ${kind} was written for an older Flux.`, check: "old-field" };
    const migration = new Migration(resource, context, goal);
    for (const reference of references(resource.at("spec"))) {
      const version = reference.at("apiVersion");
      const target = reference.at("kind").string ?? "";
      const to = versionChange(version.string ?? "", target, release)?.to;
      if (to) migration.change(version, `refer to each ${target} as ${to}`, version.set(to));
    }
    if (change || isCurrent(apiVersion, kind, release)) migrateFields(migration);
    migration.report();
  },
});

function references(spec: Field): Field[] {
  const lists = ["healthChecks", "healthCheckExprs", "eventSources", "resources"];
  return [
    spec.at("sourceRef"),
    spec.at("chartRef"),
    spec.at("chart", "spec", "sourceRef"),
    ...lists.flatMap((key) => spec.at(key).items()),
  ];
}
