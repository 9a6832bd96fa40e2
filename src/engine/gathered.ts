// Objects that transforms read beside the one that they are fixing.
import type { Context, Field, Resource } from "../plugin/index.ts";
import { hasMask } from "../template/masks.ts";
import { remembered } from "../text/remembered.ts";
import { ReadError } from "../yaml/errors.ts";
import { ropeOf } from "../yaml/index.ts";
import { readVariants } from "../yaml/read/variants.ts";
import { Reading } from "./reading.ts";
import { maskedText, type Section, sectionsOf } from "./sections.ts";
import type { Settings, Source } from "./types.ts";

type Objects = Context["objects"];

const KIND = /kind["']?:[ \t]*["']?([A-Z]\w*?)(?:List)?\b/g;

/** The kinds that a text may hold objects of. It is found without parsing, so references count too. */
export function kindsIn(text: string): Set<string> {
  const kinds = new Set<string>();
  KIND.lastIndex = 0;
  for (let match = KIND.exec(text); match; match = KIND.exec(text)) kinds.add(match[1] as string);
  return kinds;
}

/** A document that may hold objects of some kind. It is parsed when they are first asked for. */
interface Candidate {
  readonly kinds: ReadonlySet<string>;
  readonly read: () => Reading | undefined;
  objects?: readonly Resource[];
}

/** Reads the objects of a kind when it is first asked for. `others` gives the objects that follow them. */
export function objectsByKind(sources: readonly Source[], settings: Settings, others = settings.given): Objects {
  let known: Map<string, readonly Resource[]> | undefined;
  let candidates: Map<string, Candidate[]> | undefined;
  return (kind, about) => {
    known ??= new Map();
    return remembered(known, `${kind} ${about}`, () => {
      candidates ??= new Map();
      const all = remembered(candidates, kind, () => sources.flatMap((source) => candidatesIn(source, settings, kind)));
      // `kindsIn` sees only kinds of the usual spelling.
      const [wanted] = about === undefined ? [] : kindsIn(`kind: ${about}`);
      const objects = all.flatMap((each) => {
        if (wanted !== undefined && !each.kinds.has(wanted)) return [];
        each.objects ??= each.read()?.resources.filter((resource) => resource.kind === kind) ?? [];
        return each.objects;
      });
      return [...objects, ...(others?.(kind, about) ?? [])];
    });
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
  const source = { file: "", text };
  const readings = sectionsOf(source).map((section) => readingOf(source, section, settings));
  return readings.every((each) => each !== undefined) ? readings.map(({ root }) => root) : undefined;
}

function candidatesIn(source: Source, settings: Settings, kind: string): Candidate[] {
  const { text, format } = source;
  if (!text.includes(kind)) return [];
  return sectionsOf(source, format?.findYaml?.(text, settings.cluster).regions).flatMap((section) => {
    const original = text.slice(section.start, section.end);
    const kinds = original.includes(kind) && !hasMask(original) ? kindsIn(original) : undefined;
    return kinds?.has(kind.replace(/List$/, "")) ? { kinds, read: () => readingOf(source, section, settings) } : [];
  });
}

/** A template is read along its first branches. What cannot be read is reported when its own file is fixed. */
function readingOf(source: Source, section: Section, settings: Settings): Reading | undefined {
  const { file, text } = source;
  const template = section.syntax === "helm" ? (source.template ?? settings.templateOf?.(file, text)) : undefined;
  const rope = ropeOf(maskedText(text, section));
  try {
    const [document] = readVariants(rope.text, template?.decide).documents;
    return document && new Reading(document, rope, { source, settings, section, template, objects: undefined });
  } catch (error) {
    if (error instanceof ReadError) return undefined;
    throw error;
  }
}
