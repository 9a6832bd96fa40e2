// Works out from a release's Go types what its server would answer, by the rules of Kubernetes' own generators.
import { minorOf } from "../../src/kube/release.ts";
import { type GoConstant, type GoField, type GoType, parseGo } from "./go.ts";
import type { Dates } from "./lifecycle.ts";
import type { Source } from "./source.ts";
import { type Definition, kindsOf, nameOf, type Survey } from "./survey.ts";

const MODULE = "k8s.io/api";
const LIFECYCLE = /\*(\w+)\) APILifecycle(Deprecated|Removed)\(.*\n\s*return 1, (\d+)/g;
const SCALARS: Readonly<Record<string, Definition>> = {
  string: { type: "string" },
  "[]byte": { type: "string", format: "byte" },
  bool: { type: "boolean" },
  int32: { type: "integer", format: "int32" },
  int64: { type: "integer", format: "int64" },
  float64: { type: "number", format: "double" },
  "k8s.io/apimachinery/pkg/apis/meta/v1.StatusReason": { type: "string" },
  "k8s.io/apimachinery/pkg/types.UID": { type: "string" },
  "k8s.io/apimachinery/pkg/types.NodeName": { type: "string" },
};

/**
 * `history` holds the releases before this one, oldest first. What lives outside kubernetes/api (object metadata,
 * CustomResourceDefinition and APIService) is taken to be as in the last of them.
 */
export function derive({ release, packages }: Source, history: readonly Survey[]): Survey {
  const previous = history.at(-1) as Survey;
  const files = [...packages].flatMap(([folder, texts]) => texts.map((text) => parseGo(text, `${MODULE}/${folder}`)));
  const types = new Map(files.flatMap((file) => file.types).map((type) => [type.name, type]));
  const outside = Object.entries(previous.definitions).filter(([name]) => !name.startsWith(`${openApiName(MODULE)}.`));
  const definitions = {
    ...Object.fromEntries(outside),
    ...definitionsOf(
      types,
      files.flatMap((file) => file.constants),
    ),
  };

  const before = new Map(previous.available.map((api) => [nameOf(api), api]));
  const ever = new Set(history.flatMap((each) => each.available.map(nameOf)));
  const available = outside.flatMap(([, node]) => kindsOf(node).flatMap((api) => before.get(nameOf(api)) ?? []));
  for (const [folder, texts] of packages) {
    const text = texts.join("\n");
    const group = /^const GroupName = "(.*)"/m.exec(text)?.[1] ?? "";
    const version = folder.slice(folder.indexOf("/") + 1);
    const apiVersion = group ? `${group}/${version}` : version;
    const lifecycles = lifecyclesIn(text);
    for (const kind of new Set(Array.from(text.matchAll(/&(\w+)\{\}/g), ([, name]) => name as string))) {
      const type = types.get(`${MODULE}/${folder}.${kind}`);
      const name = nameOf({ apiVersion, kind });
      const dates = lifecycles.get(kind) ?? {};
      // A type outlives its API, so one that a server has dropped does not come back.
      if (!type || !(before.has(name) || (hasClient(type) && !ever.has(name)))) continue;
      if (dates.removed && minorOf(dates.removed) <= minorOf(release)) continue;
      available.push({ apiVersion, kind, resource: before.get(name)?.resource ?? pluralOf(kind), dates });
      const id = openApiName(type.name);
      definitions[id] = { ...definitions[id], "x-kubernetes-group-version-kind": [{ group, version, kind }] };
    }
  }
  // A new alpha or beta API is off by default.
  const wasStock = new Set(previous.stock.map(nameOf));
  const stock = available.filter((api) => /\bv\d+$/.test(api.apiVersion) || wasStock.has(nameOf(api)));
  return { release, derived: true, stock, available, definitions: inUse(definitions) };
}

/** Leaves out the types that no served kind refers to. */
function inUse(definitions: Readonly<Record<string, Definition>>): Record<string, Definition> {
  const used = new Map(Object.entries(definitions).filter(([, node]) => kindsOf(node).length > 0));
  // A Map's iterator also visits the entries that are added on the way.
  for (const node of used.values()) {
    for (const [, name = ""] of JSON.stringify(node).matchAll(/#\/definitions\/([\w.-]+)/g)) {
      if (definitions[name]) used.set(name, definitions[name]);
    }
  }
  return Object.fromEntries(used);
}

function definitionsOf(
  types: ReadonlyMap<string, GoType>,
  constants: readonly GoConstant[],
): Record<string, Definition> {
  function nodeOf(written: string): Definition {
    const type = written.replace(/^\*/, "");
    if (SCALARS[type]) return SCALARS[type];
    if (type.startsWith("[]")) return { type: "array", items: nodeOf(type.slice(2)) };
    if (type.startsWith("map[")) return { type: "object", additionalProperties: nodeOf(type.replace(/^.*?\]/, "")) };
    const named = types.get(type);
    if (named?.isAlias) return nodeOf(named.shape as string);
    if (typeof named?.shape !== "string" || structOf(type)) return { $ref: `#/definitions/${openApiName(type)}` };
    if (!named.markers.some((marker) => /^(?:k8s:)?enum$/.test(marker))) return nodeOf(named.shape);
    return { type: "string", enum: constants.filter((each) => each.type === type).map(textOf) };
  }

  function textOf({ name, value }: GoConstant): string {
    if (value.startsWith('"')) return value.slice(1, -1);
    const other = constants.find((each) => each.name === value);
    if (!other) throw new Error(`cannot work out ${name}`);
    return textOf(other);
  }

  function structOf(type: string): readonly GoField[] | undefined {
    const shape = types.get(type)?.shape;
    return typeof shape === "string" ? structOf(shape) : shape;
  }

  function inlined(field: GoField): readonly GoField[] {
    if (field.key) return [field];
    if (field.type.endsWith(".TypeMeta")) {
      return ["apiVersion", "kind"].map((key) => ({ key, type: "string", omitEmpty: true, markers: [] }));
    }
    const shape = structOf(field.type.replace(/^\*/, ""));
    if (!shape) throw new Error(`cannot inline ${field.type}`);
    return shape.flatMap(inlined);
  }

  const definitions: Record<string, Definition> = {};
  for (const name of types.keys()) {
    const fields = structOf(name)?.flatMap(inlined);
    if (!fields) continue;
    definitions[openApiName(name)] = {
      type: "object",
      required: fields.filter(isRequired).map(({ key }) => key),
      ...(fields.length > 0 && { properties: Object.fromEntries(fields.map(({ key, type }) => [key, nodeOf(type)])) }),
    };
  }
  return definitions;
}

function isRequired({ markers, omitEmpty }: GoField): boolean {
  return markers.includes("required") || !(omitEmpty || markers.some((marker) => /^optional\b/.test(marker)));
}

function hasClient({ markers }: GoType): boolean {
  return markers.includes("genclient") && !markers.includes("genclient:noVerbs");
}

function lifecyclesIn(text: string): Map<string, Dates> {
  const lifecycles = new Map<string, Dates>();
  for (const [, kind = "", event = "", minor] of text.matchAll(LIFECYCLE)) {
    lifecycles.set(kind, { ...lifecycles.get(kind), [event.toLowerCase()]: `1.${minor}` });
  }
  return lifecycles;
}

function openApiName(goName: string): string {
  return goName.replace("k8s.io", "io.k8s").replaceAll("/", ".");
}

function pluralOf(kind: string): string {
  return `${kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, "ie")
    .replace(/(s|x|ch|sh)$/, "$1e")}s`;
}
