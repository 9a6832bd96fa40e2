// The edits that keep targets, JSON patches and field paths aimed at objects that have changed.

import type { Path, Value } from "../../../plugin/index.ts";
import { remembered } from "../../../text/remembered.ts";
import type { Operation } from "../../../yaml/edit/operations.ts";
import {
  equal,
  get,
  isList,
  isMap,
  listAt,
  mapAt,
  sharedEnds,
  sharedLength,
  startsWith,
  stringAt,
} from "../../../yaml/values.ts";
import { pathsTo, respell } from "../build/field-paths.ts";
import { applyOperation, pathOf, pointerTo } from "../build/json-patch.ts";
import { retarget } from "../build/selectors.ts";
import type { Reference } from "../model.ts";
import { idOf, type Snippet } from "../read/snippets.ts";
import type { Baseline } from "./baseline.ts";
import type { Previewer } from "./preview.ts";

export interface Adjustment {
  readonly snippet: Snippet;
  /** Their paths start at the snippet. */
  readonly edits: readonly Operation[];
  readonly message: string;
  /** The ids of the manifests whose fixes call for it. */
  readonly causes: readonly string[];
  /** Default: the check that fixed the first of them. */
  readonly check?: string;
}

/** `fixed` holds the manifests that have changed, by id. */
export function adjustments({ steps, preview }: Baseline, fixed: ReadonlyMap<string, Value>): Adjustment[] {
  const found = new Map<string, Adjustment>();
  const selections = new Map<string, { target: Snippet; objects: Value[]; causes: string[] }>();
  for (const [{ action, outcome, before, after = before }, origin] of fixed.size > 0 ? steps : []) {
    if (!action || !("target" in action) || outcome !== "applied") continue;
    const id = idOf(origin);
    const manifest = fixed.get(id);
    const versionOf = (object: Value | undefined) => stringAt(object, "apiVersion");
    const hasMoved =
      manifest && versionOf(manifest) !== versionOf(origin.value) && versionOf(before) === versionOf(origin.value);
    if (action.target) {
      const { target } = action;
      const selection = remembered(selections, idOf(target), () => ({ target, objects: [], causes: [] }));
      selection.objects.push(hasMoved ? manifest : before);
      if (hasMoved) selection.causes.push(id);
    }
    const snippet = action.type === "json" ? action.patch : action.type === "reference" ? action.fields : undefined;
    if (!manifest || !snippet || found.has(idOf(snippet))) continue;
    const isReference = action.type === "reference";
    // A replacement may create its field, so that is looked for in the object afterwards.
    const edits = isReference
      ? fieldEdits(snippet.value, action, after, preview)
      : patchEdits(snippet.value, before, preview);
    const change = `The ${stringAt(manifest, "kind")} in ${origin.file} ${hasMoved ? `moves to ${versionOf(manifest)}` : "changes"}`;
    const message = `${change}. Update this ${isReference ? "field path" : "patch"} to match its new fields.`;
    if (edits.length > 0) found.set(idOf(snippet), { snippet, edits, message, causes: [id] });
  }
  const retargeted = [...selections.values()].flatMap(({ target, objects, causes }): Adjustment[] => {
    const moved = fixed.get(causes[0] ?? "");
    const edits = moved ? editsBetween(target.value, retarget(target.value, objects), []) : [];
    const message = `The ${stringAt(moved, "kind")} that this selects moves to ${stringAt(moved, "apiVersion")}. Select that version.`;
    return edits.length > 0 ? [{ snippet: target, edits, message, causes }] : [];
  });
  return [...found.values(), ...retargeted];
}

function patchEdits(patch: Value, object: Value, preview: Previewer): Operation[] {
  const edits: Operation[] = [];
  let before = object;
  for (const [index, operation] of listAt(patch).entries()) {
    const after = applyOperation(before, operation) ?? before;
    const [first = operation, ...copies] = translated(operation, before, after, preview);
    const path = pathOf(before, operation, "path");
    const inner = (old: Path) =>
      preview(after)
        .follow([...path, ...old])[0]
        ?.slice(depthOf(first)) ?? old;
    edits.push(...editsBetween(operation, first, [index], inner));
    edits.push(...copies.map((value): Operation => ({ op: "append", path: [], value })));
    before = after;
  }
  return edits;
}

function depthOf(operation: Value): number {
  return (stringAt(operation, "path") ?? "").split("/").length - 1;
}

/** The operations that do to the migrated object what this one did to the old. */
function translated(operation: Value, before: Value, after: Value, preview: Previewer): Value[] {
  const op = stringAt(operation, "op");
  const [was, is] = [preview(before), preview(after)];
  const path = pathOf(before, operation, "path");
  const writes = op === "add" || op === "replace";
  const source = op === "remove" || op === "test" ? was : is;
  const places = source.follow(path).filter((place) => get(source.value, ...place) !== undefined);
  return places.map((followed, index) => {
    let place = followed;
    if (writes) {
      // A port that turns from a number into a name moves to another key, so their parent is what changes.
      const old = get(before, ...path) === undefined ? undefined : was.follow(path)[index];
      if (old) place = place.slice(0, sharedLength(place, old));
      while (place.length > 1 && get(was.value, ...place.slice(0, -1)) === undefined) place = place.slice(0, -1);
    }
    const result: Record<string, Value> = {
      ...mapAt(operation),
      path: pointer(stringAt(operation, "path"), path, place),
    };
    if ("value" in result && op !== "remove") result.value = get(source.value, ...place) ?? null;
    if ("from" in result) {
      const from = pathOf(before, operation, "from");
      result.from = pointer(stringAt(operation, "from"), from, was.follow(from)[0] ?? from);
    }
    return result;
  });
}

/** Keeps the author's `-` and negative indexes, which also suit the other objects that the patch reaches. */
function pointer(written: string | undefined, from: Path, to: Path): string {
  const tokens = (written ?? "").split("/").slice(1);
  const { head, tail } = sharedEnds(from, to);
  const spelt = (some: string[]) => some.map((token) => `/${token}`).join("");
  return (
    spelt(tokens.slice(0, head)) +
    pointerTo(to.slice(head, to.length - tail)) +
    spelt(tokens.slice(tokens.length - tail))
  );
}

function fieldEdits(fields: Value, { role }: Reference, object: Value, preview: Previewer): Operation[] {
  const separator = role === "field spec" ? "/" : ".";
  const respelt = (field: Value): Value => {
    if (typeof field !== "string") return field;
    const [from] = pathsTo(object, field, separator);
    const fixed = from && preview(object);
    const to = from && fixed?.follow(from).find((path) => get(fixed.value, ...path) !== undefined);
    return from && to && !equal(from, to) ? respell(field, separator, from, to) : field;
  };
  return editsBetween(fields, isList(fields) ? fields.map(respelt) : respelt(fields), []);
}

/** `inValue` says where a field under an operation's `value` went, so that it can take its comments along. */
function editsBetween(from: Value, to: Value, root: Path, inValue?: (path: Path) => Path): Operation[] {
  const moves: Operation[] = [];
  const sets: Operation[] = [];
  const removals: Operation[] = [];
  const visit = (old: Value | undefined, fresh: Value | undefined, path: Path): void => {
    if (equal(old, fresh)) return;
    const full = [...root, ...path];
    if (fresh === undefined) {
      const target = inValue && path[0] === "value" ? ["value", ...inValue(path.slice(1))] : path;
      const isMove = target.length > 1 && get(from, ...target) === undefined && equal(get(to, ...target), old);
      if (isMove) moves.push({ op: "move", path: full, to: [...root, ...target] });
      else removals.push({ op: "remove", path: full });
    } else if ((isMap(old) && isMap(fresh)) || (isList(old) && isList(fresh) && old.length === fresh.length)) {
      for (const key of new Set([...Object.keys(old), ...Object.keys(fresh)]))
        visit(get(old, key), get(fresh, key), [...path, isList(old) ? Number(key) : key]);
    } else {
      sets.push({ op: "set", path: full, value: fresh });
    }
  };
  visit(from, to, []);
  return [...moves, ...sets.flatMap((set) => outside(set, moves)), ...removals];
}

/** The parts of a new value that no move brings. */
function outside(set: Operation, moves: readonly Operation[]): Operation[] {
  const arrivals = moves.flatMap((move) => (move.op === "move" && startsWith(move.to, set.path) ? [move.to] : []));
  if (set.op !== "set" || arrivals.length === 0) return [set];
  if (arrivals.some(({ length }) => length === set.path.length)) return [];
  return Object.entries(mapAt(set.value)).flatMap(([key, value]) =>
    outside({ op: "set", path: [...set.path, key], value }, moves),
  );
}
