// Objects that transforms read beside the one that they are fixing.
import type { Field, Resource } from "../plugin/index.ts";
import { hasMask } from "../template/masks.ts";
import { ReadError } from "../yaml/errors.ts";
import { ropeOf } from "../yaml/index.ts";
import { readVariants } from "../yaml/read/variants.ts";
import { Reading } from "./reading.ts";
import { maskedText, sectionsOf } from "./sections.ts";
import type { Settings, Source } from "./types.ts";

const KIND = /kind["']?:[ \t]*["']?([A-Z]\w*?)(?:List)?\b/g;

/** The kinds that a text may hold objects of. It is found without parsing, so references count too. */
export function kindsIn(text: string): Set<string> {
  const kinds = new Set<string>();
  KIND.lastIndex = 0;
  for (let match = KIND.exec(text); match; match = KIND.exec(text)) kinds.add(match[1] as string);
  return kinds;
}

/** Reads the objects of a kind when it is first asked for. `others` gives the objects that follow them. */
export function objectsByKind(
  sources: readonly Source[],
  settings: Settings,
  others = settings.given,
): (kind: string) => readonly Resource[] {
  let known: Map<string, readonly Resource[]> | undefined;
  return (kind) => {
    known ??= new Map();
    const objects = known.get(kind) ?? [
      ...sources.flatMap((source) => (source.text.includes(kind) ? objectsIn(source, settings, kind) : [])),
      ...(others?.(kind) ?? []),
    ];
    known.set(kind, objects);
    return objects;
  };
}

/** Finds the live object by kind, name and namespace. An object without a namespace must have only one namesake. */
export function liveLookup(sources: readonly Source[], settings: Settings): NonNullable<Settings["live"]> {
  const ofKind = objectsByKind(sources, { cluster: settings.cluster, transforms: [] });
  const byName = new Map<string, Map<string | undefined, Resource[]>>();
  return ({ kind, built }) => {
    const [name, namespace] = [built.at("metadata", "name").string, built.at("metadata", "namespace")];
    if (kind === undefined || name === undefined) return undefined;
    if (!byName.has(kind)) {
      const index = new Map<string | undefined, Resource[]>();
      for (const each of ofKind(kind)) index.set(each.name, [...(index.get(each.name) ?? []), each]);
      byName.set(kind, index);
    }
    const [match, other] = (byName.get(kind)?.get(name) ?? []).filter(
      (each) => namespace.string === undefined || each.at("metadata", "namespace").string === namespace.string,
    );
    return other ? undefined : match;
  };
}

/** The root of each document in a string of YAML. Undefined if one of them cannot be read. */
export function parseFields(text: string, settings: Settings): Field[] | undefined {
  const readings = [...readingsOf({ file: "", text }, settings)];
  return readings.every((each) => each !== undefined) ? readings.map(({ root }) => root) : undefined;
}

function objectsIn(source: Source, settings: Settings, kind: string): Resource[] {
  const mentionsKind = (text: string) => text.includes(kind) && kindsIn(text).has(kind.replace(/List$/, ""));
  return [...readingsOf(source, settings, mentionsKind)]
    .flatMap((reading) => reading?.resources ?? [])
    .filter((resource) => resource.kind === kind);
}

/** A template is read along its first branches. What cannot be read is reported when its own file is fixed. */
function* readingsOf(source: Source, settings: Settings, isWanted?: (text: string) => boolean) {
  const { file, text, format } = source;
  const regions = format?.findYaml?.(text, settings.cluster).regions;
  for (const section of sectionsOf(source, regions)) {
    const original = text.slice(section.start, section.end);
    if (isWanted && (!isWanted(original) || hasMask(original))) continue;
    const template = section.syntax === "helm" ? (source.template ?? settings.templateOf?.(file, text)) : undefined;
    const rope = ropeOf(maskedText(text, section));
    try {
      const [document] = readVariants(rope.text, template?.decide).documents;
      yield document && new Reading(document, rope, { source, settings, section, template, objects: undefined });
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      yield undefined;
    }
  }
}
