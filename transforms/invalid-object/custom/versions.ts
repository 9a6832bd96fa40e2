// An object at a version that its CRD does not serve, or has deprecated.

import type { Context, Resource } from "../../../src/plugin/index.ts";
import { inWords } from "../../shared/words.ts";
import { type Definition, maturity, type Version } from "./definitions.ts";
import { isAppliedWith, isOfAnotherChart, patcherOf } from "./trust.ts";
import { sentence } from "./wording.ts";

/** `fits` tells whether a version takes the object as it stands, and keeps all of it. */
export function reportVersion(
  resource: Resource,
  definitions: readonly Definition[],
  fits: (version: Version) => boolean,
  context: Context,
): void {
  const field = resource.at("apiVersion");
  // A chart that asks the cluster writes the version only where it is served.
  if (field.conditional || resource.source.includes("APIVersions.Has")) return;
  const [group, name = ""] = (resource.apiVersion ?? "").split("/");
  const served = definitions.flatMap(({ versions }) => versions.filter((version) => version.served));
  const current = served.find((version) => version.name === name);
  const choices = served
    .filter((version) => version.name !== name && !(current && version.deprecated))
    .sort((a, b) => Number(a.deprecated) - Number(b.deprecated) || maturity(b.name) - maturity(a.name));
  const names = inWords([...new Set(choices.map((version) => version.name))], "or");
  const crd = `The ${resource.kind} CRD`;

  const isLater = definitions.every(({ versions }) => versions.every((each) => isBefore(each.name, name)));
  if (isLater && !definitions.some((definition) => isAppliedWith(definition.resource, resource))) {
    const message = `${crd} in ${definitions[0]?.resource.file} is older than ${name}, and does not serve it. Upgrade that file, or delete it if it is no longer applied.`;
    context.report(field, message, { check: "custom-version", severity: "warning", once: true });
    context.notChecked("no CRD");
    return;
  }

  const destination = choices.find(fits);
  const remedy = destination
    ? `Move to ${group}/${destination.name}, whose schema this object fits.`
    : choices.length > 0
      ? `Move to ${names}, and check the object's fields against that version.`
      : "Upgrade the CRD.";
  const isForeign = definitions.every((each) => isOfAnotherChart(each.resource, resource));
  const isCertain =
    !current && !resource.incomplete && !isForeign && !definitions.some((each) => patcherOf(each.resource, context));
  context.report(field, `${crd} ${current ? "has deprecated" : "does not serve"} ${name}. ${remedy}`, {
    check: "custom-version",
    severity: isCertain ? "error" : current && choices.length === 0 ? "note" : "warning",
    notes: [
      ...(current?.deprecationWarning ? [`The CRD says: ${sentence(current.deprecationWarning)}`] : []),
      ...(isForeign
        ? [`The CRD is in ${definitions[0]?.resource.file}. An earlier release of that chart may serve ${name}.`]
        : []),
    ],
    unsafe: destination && [field.set(`${group}/${destination.name}`)],
  });
}

/** In the order that an operator releases them, where v2alpha1 follows v1. */
function isBefore(version: string, other: string): boolean {
  const major = (name: string) => Number.parseInt(name.slice(1), 10);
  return major(version) < major(other) || (major(version) === major(other) && maturity(version) < maturity(other));
}
