// At the end of a build, a field that names another object by a former name is given its current one.

import type { Value } from "../../../plugin/index.ts";
import { remembered } from "../../../text/remembered.ts";
import { get, isList, isMap, listAt, stringAt } from "../../../yaml/values.ts";
import type { ConfiguredSpec, FieldSpec } from "../model.ts";
import { updateFields } from "./field-specs.ts";
import { changed, FAILED, formerNames, isClusterScoped, type LiveObject, nameOf, stepsOf } from "./objects.ts";
import { isOfType, typeOf } from "./selectors.ts";

export function referenceResolver(
  objects: readonly LiveObject[],
  specs: readonly ConfiguredSpec[],
): (object: LiveObject) => LiveObject {
  const indexes = new Map<string, Map<string, LiveObject[]>>();
  const formerlyNamed = (referent: FieldSpec, name: string) => {
    const index = remembered(indexes, referent.kind, () => byFormerName(objects, referent.kind));
    return index.get(name)?.filter(({ value }) => isOfType(referent, typeOf(value))) ?? [];
  };

  return (object) => {
    const found = new Set<LiveObject>();
    const change = (referrer: Value) => {
      let isAmbiguous = false;
      const resolve = (field: Value, spec: ConfiguredSpec): Value => {
        if (isList(field)) {
          const items = field.map((item) => resolve(item, spec));
          return items.some((item, index) => item !== field[index]) ? items : field;
        }
        const named = formerlyNamed(spec.referent as FieldSpec, String(isMap(field) ? field.name : field));
        const candidates = closest(visibleFrom(referrer, spec, field, named), object);
        for (const candidate of candidates) found.add(candidate);
        isAmbiguous ||= new Set(candidates.map(({ value }) => nameOf(value).name)).size > 1;
        const [referent] = candidates;
        if (!referent) return field;
        const { name } = nameOf(referent.value);
        const namespace = stringAt(referent.value, "metadata", "namespace");
        return isMap(field) ? { ...field, name, ...(namespace && { namespace }) } : name;
      };
      const resolved = updateFields(referrer, specs, (field, spec) => field && resolve(field, spec));
      return isAmbiguous ? FAILED : resolved;
    };
    const result = changed(object, undefined, change) as LiveObject;
    const reads = [...found].map(({ origin }) => origin);
    return { ...result, lastStep: result.lastStep && { ...result.lastStep, reads } };
  };
}

/** Each name in the fields of an object that Kustomize takes for references, such as `ServiceAccount web`. */
export function namesReferredTo(object: Value, specs: readonly ConfiguredSpec[]): Set<string> {
  const names = new Set<string>();
  updateFields(object, specs, (field, { referent }) => {
    for (const each of [field ?? []].flat()) names.add(`${referent?.kind} ${get(each, "name") ?? each}`);
    return field;
  });
  return names;
}

function byFormerName(objects: readonly LiveObject[], kind: string): Map<string, LiveObject[]> {
  const index = new Map<string, LiveObject[]>();
  for (const object of objects) {
    if (!object.formerName || (kind && get(object.value, "kind") !== kind)) continue;
    for (const name of new Set(formerNames(object).map((each) => each.name)))
      remembered(index, name, () => []).push(object);
  }
  return index;
}

function visibleFrom(referrer: Value, { path }: FieldSpec, field: Value, named: LiveObject[]): LiveObject[] {
  if (named.length === 0) return named;
  const own = nameOf(referrer);
  const subjectNamespaces = listAt(referrer, "subjects").map((subject) => get(subject, "namespace"));
  const visible = named.filter(({ value }) => {
    const { kind, namespace } = nameOf(value);
    if (path.endsWith("roleRef/name") && (stringAt(referrer, "roleRef", "kind") ?? kind) !== kind) return false;
    if (isClusterScoped(own.kind) || isClusterScoped(kind) || namespace === own.namespace) return true;
    return kind === "ServiceAccount" && subjectNamespaces.includes(namespace);
  });
  const wanted = stringAt(field, "namespace");
  if (wanted === undefined) return visible;
  const fromThere = visible.filter(({ firstName }) => firstName?.namespace === wanted);
  return fromThere.length > 0 ? fromThere : visible.filter(({ value }) => nameOf(value).namespace === wanted);
}

/** Of several copies of one base, a reference means the copy that was given the same prefixes and suffixes. */
function closest(candidates: LiveObject[], referrer: LiveObject): LiveObject[] {
  const shares = (candidate: LiveObject, allowsNone: boolean) =>
    (["prefix", "suffix"] as const).every((affix) => {
      const [theirs = [], ours = []] = [candidate, referrer].map((object) => affixesOf(object, affix));
      const length = Math.min(theirs.length, ours.length);
      if (length === 0) return allowsNone || theirs.length === ours.length;
      return String(theirs.slice(-length)) === String(ours.slice(-length));
    });
  let left = candidates;
  for (const allowsNone of [true, false]) if (left.length > 1) left = left.filter((each) => shares(each, allowsNone));
  return left;
}

function affixesOf(object: LiveObject, affix: "prefix" | "suffix"): Value[] {
  return stepsOf(object).flatMap(({ action }) =>
    action?.type === "setter" && action.sets === affix ? [action.setting.value] : [],
  );
}
