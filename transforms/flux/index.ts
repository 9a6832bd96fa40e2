import { defineTransform, type Field, Migration, Operator } from "../../src/plugin/index.ts";
import { migrateFields } from "./fields.ts";
import { isFlux1, migrateFlux1Release } from "./flux-1.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { rules } from "./rules.ts";
import { GROUP_SUFFIX, isCurrent, NEWEST, versionChange } from "./versions.ts";

const operator = new Operator({
  name: "Flux",
  release: NEWEST,
  reference: "https://fluxcd.io/flux/components/",
  outline,
  rules,
});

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
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition"],
  concerns: (apiVersion) => apiVersion.includes(GROUP_SUFFIX) || isFlux1(apiVersion),
  isOld: ({ apiVersion = "", kind = "" }) =>
    isFlux1(apiVersion) || versionChange(apiVersion, kind, NEWEST) !== undefined,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const release = context.options.release ?? NEWEST;
    const olderRelease = release !== NEWEST;
    if (isFlux1(apiVersion)) return operator.report(migrateFlux1Release(resource, context, release), { olderRelease });
    const change = versionChange(apiVersion, kind, release);
    const goal = change ?? { cause: `This ${kind} was written for an older Flux.`, check: "old-field" };
    const migration = new Migration(resource, context, goal);
    for (const reference of references(resource.at("spec"))) {
      const version = reference.at("apiVersion");
      const target = reference.at("kind").string ?? "";
      const to = versionChange(version.string ?? "", target, release)?.to;
      if (!to || operator.oldDefinition(context, { apiVersion: to, kind: target })) continue;
      migration.change(version, `refer to each ${target} as ${to}`, version.set(to));
    }
    if (change || isCurrent(apiVersion, kind, release)) migrateFields(migration);
    operator.report(migration, { olderRelease });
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
