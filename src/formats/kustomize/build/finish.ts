// The steps that Kustomize takes only at the end of a whole build: name hashes, name references and vars.
import type { Value } from "../../../plugin/index.ts";
import { listAt, mapAt, put } from "../../../yaml/values.ts";
import type { Kustomization } from "../model.ts";
import { settingOf } from "../read/snippets.ts";
import { type Accumulation, withReference } from "./accumulate.ts";
import { specsIn } from "./field-specs.ts";
import { referenceResolver } from "./name-references.ts";
import {
  type BuiltObject,
  changed,
  isLive,
  type LiveObject,
  nameOf,
  withNameRemembered,
  withUnmodelled,
} from "./objects.ts";
import { varResolver } from "./vars.ts";

/** Stands for the hash that Kustomize adds to a generated name. */
const HASH_SUFFIX = "-0000000000";
const MANAGED_BY = ["metadata", "labels", "app.kubernetes.io/managed-by"];

export function finisher({ root }: Kustomization, accumulation: Accumulation): (object: BuiltObject) => BuiltObject {
  const { fieldSpecs, mergedSpecs, vars, unseen } = accumulation;
  const live = accumulation.objects.filter(isLive);
  const resolveNames = referenceResolver(live.map(withHash), specsIn("nameReference", fieldSpecs));
  const named = (object: LiveObject) => resolveNames(withHash(object));
  const resolveVars = varResolver(live, vars, specsIn("varReference", fieldSpecs, mergedSpecs), named);
  const references = fieldSpecs.flatMap((spec) => spec.references ?? []);
  const addsLabel = listAt(settingOf(root.value, "buildMetadata")).includes("managedByLabel");

  return (start) => {
    if (!isLive(start)) return start;
    let object = references.reduce(withReference, resolveVars(named(start)));
    if (unseen?.mayConfigure && JSON.stringify(object.value).includes("$("))
      object = withUnmodelled(object, `the vars that ${unseen.description} may bring`);
    return changed(object, undefined, (value) =>
      withTextAnnotations(addsLabel ? put(value, MANAGED_BY, "kustomize") : value),
    );
  };
}

function withTextAnnotations(object: Value): Value {
  const others = Object.entries(mapAt(object, "metadata", "annotations")).filter(
    ([, value]) => typeof value !== "string",
  );
  return others.reduce(
    (result, [key, value]) => put(result, ["metadata", "annotations", key], String(value ?? "")),
    object,
  );
}

function withHash(object: LiveObject): LiveObject {
  if (!object.addsHash) return object;
  const change = (value: Value) => put(value, ["metadata", "name"], nameOf(value).name + HASH_SUFFIX);
  return changed(withNameRemembered(object), undefined, change) as LiveObject;
}
