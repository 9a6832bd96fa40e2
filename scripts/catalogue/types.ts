// Merges the OpenAPI documents of all releases into the notation that src/kube/schemas.ts reads.
import { minorOf } from "../../src/kube/release.ts";
import { type Definition, kindsOf, nameOf, type Survey } from "./survey.ts";

export interface Types {
  /** The type of each "apiVersion kind". */
  readonly roots: Record<string, string>;
  readonly types: Record<string, string>;
}

interface Sighting {
  readonly survey: Survey;
  readonly node: Definition;
  readonly required: boolean;
}

const FORMATS = ["int-or-string", "int32", "byte", "date-time"];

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
      const { properties = {}, required = [] } = survey.definitions[fullName] ?? {};
      for (const [key, node] of Object.entries(properties)) {
        fields.set(key, [...(fields.get(key) ?? []), { survey, node, required: required.includes(key) }]);
      }
    }
    const entries = [...fields.keys()].sort().flatMap((key) => {
      const sightings = fields.get(key) ?? [];
      const name = lastConfirmed(sightings)?.required && sightings.at(-1)?.required ? `${key}!` : key;
      return eras(sightings).map((era) => `${name}:${fieldType(era)}${span(era, having)}`);
    });
    types.set(id, entries.join(","));
    return id;
  }

  /** Parts a field's sightings where a release that has no server yet changes its type. */
  function eras(sightings: readonly Sighting[]): Sighting[][] {
    const shape = ({ node, survey }: Sighting) => typeOf(node, survey, []);
    const result: Sighting[][] = [];
    for (const [index, sighting] of sightings.entries()) {
      const last = sightings[index - 1];
      if (!last || (sighting.survey.derived && shape(sighting) !== shape(last))) result.push([]);
      result.at(-1)?.push(sighting);
    }
    return result;
  }

  function fieldType(sightings: readonly Sighting[]): string {
    const { survey, node } = sightings.at(-1) as Sighting;
    return typeOf(node, survey, enumValues(sightings));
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
    if (node.format && FORMATS.includes(node.format)) return node.format;
    if (node.type === "string" && values.length > 0) return `=${values.join("|")}`;
    // An object with no declared fields is raw JSON, such as a RawExtension.
    return node.type === undefined || node.type === "object" ? "any" : node.type;
  }

  for (const survey of surveys) {
    const served = new Set(survey.available.map(nameOf));
    for (const [fullName, node] of Object.entries(survey.definitions)) {
      for (const name of kindsOf(node).map(nameOf)) {
        if (served.has(name)) roots.set(name, objectType(fullName));
      }
    }
  }
  return { roots: sorted(roots), types: sorted(types) };
}

function lastConfirmed(sightings: readonly Sighting[]): Sighting | undefined {
  return sightings.findLast(({ survey }) => !survey.derived);
}

/** Every value that any release had. One that came after the newest server has the release that brought it. */
function enumValues(sightings: readonly Sighting[]): string[] {
  const valuesOf = (sighting: Sighting | undefined) => sighting?.node.enum ?? sighting?.node.items?.enum;
  const confirmed = lastConfirmed(sightings) ?? sightings[0];
  // Some releases published closed lists for fields that take any string, and later ones withdrew them.
  if (!valuesOf(confirmed) || !valuesOf(sightings.at(-1))) return [];
  const values = new Map<string, string>();
  for (const sighting of sightings) {
    const { derived, release } = sighting.survey;
    for (const value of valuesOf(sighting) ?? []) {
      if (/[,|@^`\\]/.test(value)) throw new Error(`cannot write the enum value ${value}`);
      if (!values.has(value)) values.set(value, derived && sighting !== confirmed ? `^${minorOf(release)}` : "");
    }
  }
  return [...values.keys()].sort().map((value) => value + values.get(value));
}

/** The releases that may have a field. One that was not surveyed, or is not final, gets the benefit of the doubt. */
function span(sightings: readonly Sighting[], having: readonly Survey[]): string {
  const minors = sightings.map(({ survey }) => minorOf(survey.release));
  const before = having.findLast(({ release }) => minorOf(release) < Math.min(...minors));
  const after = having.find(({ release }) => minorOf(release) > Math.max(...minors));
  if (!before && !after) return "";
  return `@${before ? minorOf(before.release) + 1 : ""}-${after ? minorOf(after.release) - 1 : ""}`;
}

function sorted(map: ReadonlyMap<string, string>): Record<string, string> {
  return Object.fromEntries([...map].sort(([a], [b]) => (a < b ? -1 : 1)));
}
