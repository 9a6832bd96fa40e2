// The edits that keep targets, JSON patches and field paths aimed at objects that have changed.
import type { Path, Value } from "../../plugin/index.ts";
import type { Operation } from "../../yaml/edit/operations.ts";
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
} from "../../yaml/values.ts";
import type { Trace } from "./build.ts";
import { expand, respell } from "./field-paths.ts";
import { applyOperation, pathOf, pointerTo } from "./json-patch.ts";
import { type Content, isAimed, type Piece, type Reference } from "./model.ts";
import type { Preview } from "./preview.ts";
import { retarget } from "./selectors.ts";

/** The paths of its edits start at the piece. */
export interface Adjustment {
  readonly edits: readonly Operation[];
  readonly message: string;
}

/** `content` gives the manifests after their fixes. */
export function adjustments(traces: readonly Trace[], content: Content, preview: Preview): Map<Piece, Adjustment> {
  const found = new Map<Piece, Adjustment>();
  const selected = new Map<Piece, Value[]>();
  const adjust = (piece: Piece, edits: Operation[], message: string) => {
    if (edits.length > 0 && !found.has(piece)) found.set(piece, { edits, message });
  };
  for (const { origin, steps } of traces) {
    const fixed = content(origin);
    const hasChanged = !equal(fixed, origin.value);
    const moved = `the ${stringAt(fixed, "kind")} in ${origin.file} is now ${stringAt(fixed, "apiVersion")}`;
    for (const { action, before, result } of steps) {
      if (!isAimed(action) || result !== "applied") continue;
      if (action.target) selected.set(action.target, [...(selected.get(action.target) ?? []), fixed]);
      if (!hasChanged) continue;
      if (action.type === "json")
        adjust(
          action.patch,
          patchEdits(action.patch.value, before, preview),
          `${moved}: patch its fields as that has them`,
        );
      if (action.type === "reference" && action.fields)
        adjust(
          action.fields,
          fieldEdits(action.fields.value, action, before, preview),
          `${moved}: name the field as that has it`,
        );
    }
  }
  for (const [target, objects] of selected) {
    const message = `this selects an object that is now ${stringAt(objects[0], "apiVersion")}: select it there`;
    adjust(target, editsBetween(target.value, retarget(target.value, objects), []), message);
  }
  return found;
}

function patchEdits(patch: Value, object: Value, preview: Preview): Operation[] {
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
function translated(operation: Value, before: Value, after: Value, preview: Preview): Value[] {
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

function fieldEdits(fields: Value, { separator }: Reference, object: Value, preview: Preview): Operation[] {
  const respelt = (field: Value): Value => {
    if (typeof field !== "string") return field;
    const migrated = preview(object);
    const from = expand(object, field, separator).find((path) => get(object, ...path) !== undefined);
    const to = from && migrated.follow(from).find((path) => get(migrated.value, ...path) !== undefined);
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
      (isMove ? moves : removals).push(
        isMove ? { op: "move", path: full, to: [...root, ...target] } : { op: "remove", path: full },
      );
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
