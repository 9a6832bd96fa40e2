// Merges the OpenAPI documents of all releases into the notation that src/kube/schemas.ts reads.
import { minorOf } from "../../src/kube/release.ts";
import type { Definition, Survey } from "./survey.ts";

export interface Types {
  /** The type of each "apiVersion kind". */
  readonly roots: Record<string, string>;
  readonly types: Record<string, string>;
}

interface Sighting {
  readonly survey: Survey;
  readonly node: Definition;
}

/** The surveys are in order, oldest first. */
export function mergeTypes(surveys: readonly Survey[]): Types {
  const roots = new Map<string, string>();
  const types = new Map<string, string>();
  const fullNames = new Map<string, string>();

  function objectType(fullName: string): string {
    const id = fullName.split(".").slice(-3).join(".");
    if ((fullNames.get(id) ?? fullName) !== fullName) throw new Error(`two types are called ${id}`);
    if (fullNames.has(id)) return id;
    fullNames.set(id, fullName);
    const having = surveys.filter((survey) => survey.definitions[fullName]?.properties);
    const fields = new Map<string, Sighting[]>();
    for (const survey of having) {
      for (const [key, node] of Object.entries(survey.definitions[fullName]?.properties ?? {})) {
        fields.set(key, [...(fields.get(key) ?? []), { survey, node }]);
      }
    }
    const entries = [...fields].map(([key, sightings]) => `${key}:${fieldType(sightings)}${span(sightings, having)}`);
    types.set(id, entries.sort().join(","));
    return id;
  }

  /** The newest shape, with every enum value that any release had. */
  function fieldType(sightings: readonly Sighting[]): string {
    const values = new Set(sightings.flatMap(({ node }) => node.enum ?? node.items?.enum ?? []));
    if ([...values].some((value) => /[,|@]/.test(value))) throw new Error(`cannot write the enum ${[...values]}`);
    const { survey, node } = sightings.at(-1) as Sighting;
    // Some releases published closed lists for fields that take any string, and later ones withdrew them.
    return typeOf(node, survey, (node.enum ?? node.items?.enum) ? [...values].sort() : []);
  }

  function typeOf(node: Definition, survey: Survey, values: readonly string[]): string {
    if (node.$ref) {
      const fullName = node.$ref.replace("#/definitions/", "");
      if (fullName.endsWith(".resource.Quantity")) return "quantity";
      const target = survey.definitions[fullName] ?? {};
      return target.properties ? objectType(fullName) : typeOf(target, survey, values);
    }
    if (node.items) return `[]${typeOf(node.items, survey, values)}`;
    if (node.additionalProperties) return `{}${typeOf(node.additionalProperties, survey, [])}`;
    if (node.format === "int-or-string") return "int-or-string";
    if (node.type === "string" && values.length > 0) return `=${values.join("|")}`;
    // An object with no declared fields is raw JSON, such as a RawExtension.
    return node.type === undefined || node.type === "object" ? "any" : node.type;
  }

  for (const survey of surveys) {
    const served = new Set(survey.available.map((api) => `${api.apiVersion} ${api.kind}`));
    for (const [fullName, node] of Object.entries(survey.definitions)) {
      for (const { group, version, kind } of node["x-kubernetes-group-version-kind"] ?? []) {
        const name = `${group ? `${group}/` : ""}${version} ${kind}`;
        if (served.has(name)) roots.set(name, objectType(fullName));
      }
    }
  }
  return { roots: sorted(roots), types: sorted(types) };
}

/** The releases that may have a field. One that was not surveyed gets the benefit of the doubt. */
function span(sightings: readonly Sighting[], having: readonly Survey[]): string {
  const indexes = sightings.map(({ survey }) => having.indexOf(survey));
  const before = having[Math.min(...indexes) - 1];
  const after = having[Math.max(...indexes) + 1];
  if (!before && !after) return "";
  return `@${before ? minorOf(before.release) + 1 : ""}-${after ? minorOf(after.release) - 1 : ""}`;
}

function sorted(map: ReadonlyMap<string, string>): Record<string, string> {
  return Object.fromEntries([...map].sort(([a], [b]) => (a < b ? -1 : 1)));
}
