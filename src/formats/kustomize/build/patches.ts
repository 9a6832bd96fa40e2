// Finds the objects of a strategic-merge or JSON patch, and patches them.
import type { Value } from "../../../plugin/index.ts";
import { equal, get, put, stringAt } from "../../../yaml/values.ts";
import type { JsonPatch, MergePatch } from "../model.ts";
import { applyJsonPatch } from "./json-patch.ts";
import {
  type BuiltObject,
  changed,
  FAILED,
  hasHadName,
  isLive,
  type LiveObject,
  nameOf,
  noted,
  withNameRemembered,
  withUnmodelled,
} from "./objects.ts";
import { allows, selects } from "./selectors.ts";
import { applyMergePatch, unmodelledDirective } from "./strategic-merge.ts";

export function applyPatch(objects: readonly BuiltObject[], action: MergePatch | JsonPatch): BuiltObject[] {
  const { target, patch } = action;
  const live = objects.filter(isLive);
  const named = new Set<BuiltObject>(
    target ? live.filter((object) => isTargeted(target.value, object)) : namedByPatch(live, patch.value),
  );
  return objects.map((object) => {
    if (!named.has(object) || !isLive(object)) return object;
    const fits = target
      ? selects(target.value, object.value)
      : stringAt(patch.value, "apiVersion") === stringAt(object.value, "apiVersion");
    if (!fits) return noted(object, action, "skipped");
    const remembers = action.type === "json" ? action.remembersName : action.mayRename || action.mayChangeKind;
    const start = remembers ? withNameRemembered(object) : object;
    if (action.type === "json") return changed(start, action, (value) => jsonPatched(value, patch.value, start));
    const directive = unmodelledDirective(patch.value);
    const patched = changed(start, action, (value) => applyMergePatch(value, action));
    return withUnmodelled(patched, directive && `the directive ${directive} in ${patch.file}`);
  });
}

/** Kustomize keeps former names in annotations of its own, so a patch then finds a map there. */
function jsonPatched(value: Value, patch: Value, { formerName }: LiveObject): Value | typeof FAILED {
  const path = ["metadata", "annotations"];
  const patched = applyJsonPatch(formerName && !get(value, ...path) ? put(value, path, {}) : value, patch);
  if (!patched) return FAILED;
  return equal(get(patched, ...path), {}) ? put(patched, path, undefined) : patched;
}

/** A target knows an object by its first name and by its current one. */
function isTargeted(target: Value, object: LiveObject): boolean {
  const current = nameOf(object.value);
  const names = [current, object.firstName ?? current];
  return (
    allows(target, "kind", current.kind) &&
    names.some(({ name }) => allows(target, "name", name)) &&
    names.some(({ namespace }) => allows(target, "namespace", namespace))
  );
}

/** Older releases of Kustomize did not mind the namespace, so that counts only where it tells objects apart. */
function namedByPatch(objects: readonly LiveObject[], patch: Value): LiveObject[] {
  const wanted = nameOf(patch);
  const named = objects.filter(
    (object) =>
      stringAt(object.value, "kind") === wanted.kind && hasHadName(object, ({ name }) => name === wanted.name),
  );
  const exact = named.filter((object) =>
    hasHadName(object, ({ name, namespace }) => name === wanted.name && namespace === wanted.namespace),
  );
  return exact.length > 0 ? exact : named;
}
