// Runs the transforms over a built object, to learn what it should become, where its fields go and what is wrong with it.

import { fixText } from "../../../engine/fix.ts";
import { objectsByKind } from "../../../engine/gathered.ts";
import { objectIdOf } from "../../../engine/sections.ts";
import type { Settings, Source, TracedFinding } from "../../../engine/types.ts";
import type { Edit, Path, Resource, Value } from "../../../plugin/index.ts";
import { remembered } from "../../../text/remembered.ts";
import type { Operation } from "../../../yaml/edit/operations.ts";
import { equal, get, isList, listAt, startsWith } from "../../../yaml/values.ts";
import type { Build } from "../build/index.ts";
import { isLive, type LiveObject } from "../build/objects.ts";
import { idOf } from "../read/snippets.ts";

interface Preview {
  /** Undefined if a fix removes the object. */
  readonly value: Value | undefined;
  /** The value with only the fixes of the transforms that move it to another version. */
  moved(): Value | undefined;
  /** The objects that fixes add beside it. */
  readonly added: readonly Value[];
  readonly findings: readonly TracedFinding[];
  /** The field of the given value that a finding points at. */
  pathOf(finding: TracedFinding): Path;
  /** Where a field ends up. A copied one has several places. */
  follow(path: Path): Path[];
}

/** With a build, the transforms see its objects in place of the manifests that it is made of. */
export type Previewer = (value: Value, build?: Build) => Preview;

/** The object is previewed as the only item of a List, which unlike a JSON document can gain and lose objects. */
const ITEM: Path = ["items", 0];
const PREVIEWED = "the built object";
const PREVIEWED_ID = objectIdOf(PREVIEWED, 0, ITEM);

export function createPreviewer(chosen: Settings, treeFiles: ReadonlyMap<string, unknown>): Previewer {
  const transforms = chosen.transforms.filter(({ substitutes }) => !substitutes);
  const settings: Settings = { ...chosen, transforms, variables: undefined, dormant: [], isKnown: undefined };
  const shared = new Map<string, Preview>();
  const perBuild = new WeakMap<
    Build,
    { previews: Map<string, Preview>; objects: (kind: string) => readonly Resource[] }
  >();

  return (value, build) => {
    const text = JSON.stringify(listOf([value]), undefined, 1);
    const own =
      build &&
      remembered(perBuild, build, () => ({ previews: new Map(), objects: objectsOf(build, settings, treeFiles) }));
    const known = own?.previews.get(text) ?? shared.get(text);
    if (known) return known;
    let readsOthers = false;
    const objects = (kind: string) => {
      readsOthers = true;
      return (own?.objects ?? settings.objects)?.(kind) ?? [];
    };
    // A transform finds the object among the others by its id.
    let listed: string | undefined;
    const idFor = (id: string) => {
      if (!own || id !== PREVIEWED_ID) return id;
      const kind = String(get(value, "kind"));
      listed ??= objects(kind)[placeOf(value, ofKind(build, kind))]?.id;
      return listed ?? id;
    };
    const preview = previewOf(value, text, { ...settings, objects }, idFor);
    (readsOthers ? own?.previews : shared)?.set(text, preview);
    return preview;
  };
}

function listOf(items: readonly Value[]): Value {
  return { apiVersion: "v1", kind: "List", items };
}

function ofKind({ objects }: Build, kind: string): LiveObject[] {
  return objects.filter(isLive).filter(({ value }) => get(value, "kind") === kind);
}

function placeOf(value: Value, objects: readonly LiveObject[]): number {
  const same = objects.findIndex((each) => each.value === value);
  return same >= 0 ? same : objects.findIndex((each) => equal(each.value, value));
}

function objectsOf(build: Build, settings: Settings, treeFiles: ReadonlyMap<string, unknown>) {
  const known = new Map<string, readonly Resource[]>();
  const gather = (kind: string) => {
    const elsewhere = () => settings.objects?.(kind).filter(({ file }) => !treeFiles.has(file)) ?? [];
    const built = ofKind(build, kind);
    const text = JSON.stringify(listOf(built.map(({ value }) => value)), undefined, 1);
    let written: Map<string, Resource> | undefined;
    const originOf = ({ path }: Resource) => {
      written ??= new Map(settings.objects?.(kind).map((each) => [each.id, each]));
      return written.get(idOf((built[path[1] as number] as LiveObject).origin));
    };
    return objectsByKind([{ file: `the build's ${kind} objects`, text, originOf }], settings, elsewhere)(kind);
  };
  return (kind: string) => remembered(known, kind, () => gather(kind));
}

function previewOf(value: Value, text: string, settings: Settings, idFor: Source["idFor"]): Preview {
  const edits: Edit[] = [];
  const accept: Settings["accept"] = (proposal) => {
    edits.push(...proposal.edits);
    return true;
  };
  const result = fixText({ text, file: PREVIEWED, idFor }, { ...settings, accept });
  const items = result.changes.length > 0 ? listAt(JSON.parse(result.text), "items") : [value];
  const isRemoved = edits.some(({ op, path }) => op === "removeObject" && startsWith(path, ITEM));
  const follow = (path: Path) =>
    (edits as Operation[]).reduce((paths, edit) => paths.flatMap((each) => followEdit(each, edit)), [
      [...ITEM, ...path],
    ] as Path[]);
  const movers = new Set(result.findings.flatMap(({ movesTo, transform }) => (movesTo ? [transform] : [])));
  const onlyMoves = result.findings.every(({ applied, transform }) => !applied || movers.has(transform));
  const transforms = settings.transforms.filter(({ name }) => movers.has(name));
  const fixed = isRemoved ? undefined : items[0];
  let afterMove = onlyMoves ? fixed : undefined;
  return {
    value: fixed,
    moved() {
      afterMove ??= previewOf(value, text, { ...settings, transforms }, idFor).value;
      return afterMove;
    },
    added: items.slice(isRemoved ? 0 : 1),
    findings: result.findings,
    pathOf: ({ line }) => (pathsByLine(listOf([value]), [])[line - 1] ?? []).slice(ITEM.length),
    follow: (path) => follow(path).map((each) => each.slice(ITEM.length)),
  };
}

function followEdit(path: Path, edit: Operation): Path[] {
  if (!startsWith(path, edit.path)) return [path];
  const rest = path.slice(edit.path.length);
  if (edit.op === "rename") return [[...edit.path.with(-1, edit.key), ...rest]];
  if (edit.op === "move") return [[...edit.to, ...rest]];
  return edit.op === "copy" ? [path, [...edit.to, ...rest]] : [path];
}

/** The field on each line of a value's indented JSON. */
function pathsByLine(value: Value, path: Path): Path[] {
  const children = typeof value === "object" && value !== null ? Object.entries(value) : [];
  const inner = children.flatMap(([key, child]) => pathsByLine(child, [...path, isList(value) ? Number(key) : key]));
  return inner.length > 0 ? [path, ...inner, path] : [path];
}
