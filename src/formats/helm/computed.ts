// An `apiVersion` that a chart computes. It is changed where it is written, and only if all that uses it moves alike.
import { retirement } from "../../engine/retired.ts";
import type { Cluster, Resource } from "../../plugin/index.ts";
import { lineStart } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import { editDocuments, readValues } from "../../yaml/index.ts";
import type { Helpers } from "./chart.ts";
import { Evaluator, type Holder } from "./evaluate.ts";
import { definedName, flatten, type Piece, parseTemplate } from "./parse.ts";

export interface Template {
  readonly file: string;
  readonly text: string;
  readonly helpers: Helpers;
}

/** One object's computed version. */
export interface Use {
  readonly file: string;
  readonly kind: string;
  /** Where the actions are in the template. */
  readonly offset: number;
  /** More than one if the values choose, and none if it cannot be worked out. */
  readonly versions: readonly string[];
  readonly holders: readonly Holder[];
  movedTo?: string;
}

const VERSION = /(?<![\w./-])(?:[a-z][\w.]*\/)?v\d\w*(?![\w/])/g;
const VERSION_KEY = /\bapiVersion["']?:[ \t]*["']?/;

/** `taken` holds the offsets of this template's other uses, which may be spelt the same. */
export function useOf(
  resource: Resource,
  { file, text, helpers }: Template,
  taken: ReadonlySet<number>,
): Use | undefined {
  const { state, text: written } = resource.at("apiVersion");
  const { kind } = resource;
  if (state !== "unknown" || !written?.includes("{{") || kind === undefined) return undefined;
  const offset = [...text.matchAll(new RegExp(`^["']?${VERSION_KEY.source}`, "gm"))]
    .map((key) => key.index + key[0].length)
    .find((start) => text.startsWith(written, start) && !taken.has(start));
  if (offset === undefined) return undefined;

  const all = parseTemplate(text);
  const inside = flatten(all).filter(({ start, end }) => start >= offset && end <= offset + written.length);
  const evaluator = new Evaluator(helpers, { file, pieces: all });
  const versions = evaluator.render(parseTemplate(written))?.map((version) => version.replace(/^(["'])(.*)\1$/, "$2"));
  return { file, kind, offset, versions: versions ?? [], holders: [{ file, pieces: inside }, ...evaluator.holders] };
}

/** The holders that something other than an `apiVersion` reads, such as a condition, which a change could upset. */
export function otherwiseConsulted(templates: readonly Template[]): Set<Holder> {
  const consulted = new Set<Holder>();
  for (const { file, text, helpers } of templates) {
    const all = parseTemplate(text);
    for (const piece of flatten(all.filter((each) => definedName(each) === undefined))) {
      if (piece.type === "text" || VERSION_KEY.test(text.slice(lineStart(text, piece.start), piece.start))) continue;
      const evaluator = new Evaluator(helpers, { file, pieces: all });
      if (piece.type === "block")
        for (const { head } of piece.branches) evaluator.evaluate(head.replace(/^(?:else\s+)?\w+/, ""));
      else if (piece.writes) evaluator.render([piece]);
      for (const holder of evaluator.consulted) consulted.add(holder);
    }
  }
  return consulted;
}

/**
 * Puts the new version in place of each removed one. That includes the branches for older clusters, since the object
 * now has the new version's fields, and since `helm template` without a cluster may take them.
 */
export function rewrite(
  holder: Holder,
  text: string,
  { kind, versions, movedTo = "" }: Use,
  cluster: Cluster,
): Splice[] {
  const isOld = (version: string) => versions.includes(version) || retirement(cluster, version, kind) !== undefined;
  // With the group written out, as in `batch/{{ .Values.version }}`, a holder has only the version.
  const group = movedTo.slice(0, movedTo.lastIndexOf("/") + 1);
  const isInGroup = versions.every((version) => version.startsWith(group));
  const replacing = (version: string) => {
    if (version.includes("/")) return isOld(version) ? movedTo : undefined;
    return isInGroup && isOld(group + version) ? movedTo.slice(group.length) : undefined;
  };
  if ("path" in holder) {
    const value = "value" in holder ? replacing(String(holder.value)) : undefined;
    if (value === undefined) return [];
    const document = readValues(text).findIndex((value) => value !== null);
    return editDocuments(text, new Map([[document, [{ op: "set", path: holder.path, value }]]]));
  }
  const written = new Set<Piece>(flatten(holder.pieces).filter(({ type }) => type !== "block"));
  return [...written].flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(VERSION)]
      .filter(({ index }) => !/(?:Has|eq|ne)\s+"$|\/\*/.test(text.slice(start, start + index)))
      .flatMap(({ 0: version, index }) => {
        const moved = replacing(version);
        return moved ? { start: start + index, end: start + index + version.length, text: moved } : [];
      }),
  );
}
