import { editDistance } from "../../src/plugin/edit-distance.ts";
import type { Api, Cluster, Context, Field, Resource } from "../../src/plugin/index.ts";
import { diagnose, servedApis } from "./diagnose.ts";
import { measureFit } from "./shape.ts";

/** Deep enough to tell the versions of a kind apart: `spec.metrics[].resource.target`. */
const VERSION_DEPTH = 6;
const check = "object";

export function checkObject(resource: Resource, { cluster, report }: Context): void {
  const { apiVersion, kind } = resource;
  if (kind === undefined || (apiVersion !== undefined && cluster.api(apiVersion, kind))) return;
  const field = resource.at("apiVersion");
  const fault = diagnose(field, kind, cluster);
  if (!fault || !isNamed(resource)) return;

  const misspelt = fault.type === "absent" ? misspeltKey(resource, kind, cluster) : undefined;
  if (misspelt) {
    const message = `This object has ${misspelt.key} in place of apiVersion, so kubectl refuses it. Rename the key.`;
    report(misspelt, message, { check, at: "key", safe: [misspelt.rename("apiVersion")] });
    return;
  }

  const fits = (depth: number) =>
    cluster.apis(kind).map((api) => measureFit(resource.value, cluster.schema(api.apiVersion, kind), depth));
  const resembles = fits(2).some(({ declared, undeclared }) => undeclared <= declared);
  if (fault.type === "absent") {
    // Patches and other tools' files also have a `kind`: only a whole, evident object needs an apiVersion.
    if (resource.partial || !resembles || fits(1).every(({ undeclared }) => undeclared > 0)) return;
  } else if (!resembles) {
    if (fault.type === "foreign") return;
    report(
      field,
      `${fault.cause}, and the fields are not those of the built-in ${kind}. Write the apiVersion that defines them.`,
      { check, severity: "warning" },
    );
    return;
  }

  const api = bestFit(resource, servedApis(kind, cluster, fault.version), cluster);

  if (!api) {
    const message = `${fault.cause}, and ${cluster.release} serves no ${kind}. Remove the object, or change --target.`;
    report(field, message, { check });
    return;
  }
  const edits = [field.set(api.apiVersion, { before: "kind" })];
  const message = `${fault.cause}. Use ${api.apiVersion}`;
  const doubtful = { check, severity: "warning", unsafe: edits } as const;
  if (fault.type === "foreign") report(field, `${message} if this is the built-in ${kind}.`, doubtful);
  else if (fault.type === "version")
    report(field, `${message}, unless the cluster is newer than ${cluster.release}.`, doubtful);
  else report(field, `${message}.`, { check, safe: edits });
}

/** Such as `piVersion`, which a paste into an editor leaves. Another case or separator is a fault of syntax. */
function misspeltKey(resource: Resource, kind: string, cluster: Cluster): Field | undefined {
  return resource.entries().find(({ key, string }) => {
    const letters = String(key)
      .toLowerCase()
      .replace(/[^a-z]/g, "");
    return !!string && !!cluster.api(string, kind) && [1, 2].includes(editDistance(letters, "apiversion"));
  });
}

function isNamed(resource: Resource): boolean {
  const metadata = resource.at("metadata");
  return metadata.at("name").state !== "absent" || metadata.at("generateName").exists;
}

/** The fields decide between versions: `targetCPUUtilizationPercentage` exists only in autoscaling/v1. */
function bestFit(resource: Resource, apis: Api[], cluster: Cluster): Api | undefined {
  const score = ({ apiVersion, kind }: Api) =>
    measureFit(resource.built.value, cluster.schema(apiVersion, kind), VERSION_DEPTH).declared;
  return apis.toSorted((a, b) => score(b) - score(a))[0];
}
