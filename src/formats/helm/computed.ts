// The `apiVersion` and `kind` that a chart computes for an object.
import type { WrittenResource } from "../../engine/resource.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster, Resource } from "../../plugin/index.ts";
import type { Choices, Exploration } from "./explore.ts";
import type { TemplateFile, TypeLine } from "./template-file.ts";

export interface ObjectType {
  readonly version: string;
  readonly kind: string;
}

/** An object whose `apiVersion` or `kind` is written by an action. */
export interface Computed {
  readonly file: string;
  readonly objectId: string;
  /** Where its `apiVersion` is computed. None if that is spelt out. */
  readonly lines: readonly TypeLine[];
  readonly versions: Choices;
  readonly kinds: Choices;
  /** The types to fix it as, each of which must give the same edits. None if it is left to the check of the rendering. */
  readonly types: readonly ObjectType[];
  /** The version that its fix asks for. */
  movedTo?: string | undefined;
}

export function isComputed(resource: Resource): boolean {
  return ["apiVersion", "kind"].some(
    (key) => resource.at(key).state === "unknown" && resource.at(key).text?.includes("{{"),
  );
}

/** `alternatives` explores the other ways to install the chart, which matter only if the values can choose. */
export function computedType(
  resource: Resource,
  template: TemplateFile,
  explorations: readonly Exploration[],
  alternatives: () => readonly Exploration[],
  cluster: Cluster,
): Computed {
  const { section } = (resource as WrittenResource).reading.around;
  const linesOf = (key: TypeLine["key"]) => {
    const { text = "", state } = resource.at(key);
    const isOwn = (line: TypeLine) =>
      section.start <= line.start && line.start < section.end && line.written.includes(text);
    return state === "unknown" && resource.path.length === 0
      ? template.typeLines.filter((line) => line.key === key && isOwn(line))
      : [];
  };
  const choicesOf = (key: TypeLine["key"], all: readonly Exploration[]): Choices => {
    const { string } = resource.at(key);
    if (string !== undefined) return { texts: [string], origins: [], isOpen: false };
    return united(all.flatMap((exploration) => linesOf(key).map((line) => exploration.choicesOf(line))));
  };
  const kinds = choicesOf("kind", explorations);
  const isRetired = (version: string) => kinds.texts.some((kind) => isOutdated({ version, kind }, cluster));
  let versions = choicesOf("apiVersion", explorations);
  if (versions.isOpen || versions.texts.some(isRetired)) {
    // Installed by itself, a subchart may lack a value or a helper that its parent supplies.
    const others = alternatives().map((each) => choicesOf("apiVersion", [each]));
    versions = united([versions, ...others.filter(({ unknown }) => !unknown)]);
  }
  const types = versions.texts.flatMap((version) => kinds.texts.map((kind) => ({ version, kind })));
  const isSimple = types.length === 1 && !kinds.isOpen;
  const isOld = types.every((type) => isOutdated(type, cluster));
  return {
    file: template.file,
    objectId: resource.id,
    lines: linesOf("apiVersion"),
    versions,
    kinds,
    types: isSimple || isOld ? types : [],
  };
}

function isOutdated({ version, kind }: ObjectType, cluster: Cluster): boolean {
  const deprecated = cluster.api(version, kind)?.deprecated;
  return !!retirement(cluster, version, kind) || (!!deprecated && cluster.atLeast(deprecated));
}

export function united(all: readonly Choices[]): Choices {
  const unknown = all.length === 0 ? "the template" : all.find((each) => each.unknown)?.unknown;
  return {
    texts: unknown ? [] : [...new Set(all.flatMap(({ texts }) => texts))],
    origins: all.flatMap(({ origins }) => origins),
    isOpen: all.some(({ isOpen }) => isOpen),
    ...(unknown && { unknown }),
  };
}
