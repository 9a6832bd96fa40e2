// Strategic-merge patches, as Kustomize applies them.
import type { Path, Value } from "../../../plugin/index.ts";
import { equal, get, isList, isMap, listAt, mapAt, put, stringAt } from "../../../yaml/values.ts";
import type { MergePatch } from "../model.ts";

/** The lists that are merged item by item, and the keys that pair their items. Any other list is replaced. */
const MERGE_KEYS = new Map([
  ["containers", ["name"]],
  ["env", ["name"]],
  ["ephemeralContainers", ["name"]],
  ["finalizers", []],
  ["hostAliases", ["ip"]],
  ["imagePullSecrets", ["name"]],
  ["initContainers", ["name"]],
  ["ownerReferences", ["uid"]],
  ["secrets", ["name"]],
  ["topologySpreadConstraints", ["topologyKey", "whenUnsatisfiable"]],
  ["volumeDevices", ["devicePath"]],
  ["volumeMounts", ["mountPath"]],
  ["volumes", ["name"]],
  ["webhooks", ["name"]],
  ["ports", ["containerPort", "port", "protocol"]],
]);

/** The versions with such lists that Kustomize has a schema for. It has none for the workloads' beta versions. */
const WITH_SCHEMA = /^(v1|apps\/v1|(batch|admissionregistration\.k8s\.io)\/v1(beta1)?)$/;

/** Undefined when the patch deletes the object. */
export function applyMergePatch(object: Value, action: MergePatch): Value | undefined {
  const body = bodyOf(action, object);
  // A ServiceAccount's imagePullSecrets are replaced, unlike a pod's.
  const start = get(body, "imagePullSecrets") ? put(object, ["imagePullSecrets"], undefined) : object;
  if (WITH_SCHEMA.test(stringAt(object, "apiVersion") ?? "")) return merge(start, body, "", true);
  const replaced = merge(start, body, "", false);
  // A patch that would leave a container without an image is for a Kustomize old enough to have had the schema.
  const containers = ["containers", "initContainers"].flatMap((key) =>
    listAt(replaced, "spec", "template", "spec", key),
  );
  return containers.every((container) => get(container, "image")) ? replaced : merge(start, body, "", true);
}

/** The first directive in a patch that the model does not follow. */
export function unmodelledDirective(patch: Value): string | undefined {
  return /"(\$(?:retainKeys|setElementOrder|deleteFromPrimitiveList))[/"]/.exec(JSON.stringify(patch))?.[1];
}

/** The labels and annotations of a patch that are not written as a map of strings. */
export function unquotedMetadata(patch: Value): Path[] {
  return ["labels", "annotations"].flatMap((key) => {
    const pairs = get(patch, "metadata", key);
    if (pairs === null) return [["metadata", key]];
    return Object.entries(mapAt(pairs)).flatMap(([name, value]) =>
      typeof value === "string" ? [] : [["metadata", key, name]],
    );
  });
}

function bodyOf({ patch, mayRename, mayChangeKind, stringifiesLabels }: MergePatch, object: Value): Value {
  const kept: Path[] = [["apiVersion"], ["metadata", "namespace"]];
  if (!mayRename) kept.push(["metadata", "name"]);
  if (!mayChangeKind) kept.push(["kind"]);
  let body = kept.reduce((result, path) => put(result, path, get(object, ...path)), patch.value);
  for (const path of stringifiesLabels ? unquotedMetadata(body) : [])
    body = put(body, path, path.length > 2 ? String(get(body, ...path)) : undefined);
  return body;
}

function merge(base: Value | undefined, patch: Value, key: string, hasSchema: boolean): Value | undefined {
  if (isList(patch)) {
    const keys = hasSchema ? MERGE_KEYS.get(key) : undefined;
    return keys ? mergeLists(listAt(base), patch, keys) : patch;
  }
  if (!isMap(patch)) return patch ?? undefined;
  if (patch.$patch === "delete") return undefined;
  const result = new Map(Object.entries(patch.$patch === "replace" ? {} : mapAt(base)));
  for (const [name, value] of Object.entries(patch)) {
    const merged = name === "$patch" ? undefined : merge(result.get(name), value, name, hasSchema);
    if (merged === undefined) result.delete(name);
    else result.set(name, merged);
  }
  return Object.fromEntries(result);
}

/** The patch's items come first. */
function mergeLists(base: readonly Value[], patch: readonly Value[], keys: readonly string[]): Value | undefined {
  if (patch.some((item) => equal(item, { $patch: "delete" }))) return undefined;
  const items = patch.filter((item) => !equal(item, { $patch: "replace" }));
  if (items.length < patch.length) return items;
  const agree = (left: Value | undefined, right: Value | undefined) =>
    left === undefined || right === undefined || left === right;
  const paired = (left: Value, right: Value) =>
    keys.length > 0 ? keys.every((key) => agree(get(left, key), get(right, key))) : left === right;
  const merged = items.flatMap((item) => {
    const partner = base.find((other) => paired(item, other));
    return [merge(partner, item, "", true)].filter((each) => each !== undefined);
  });
  return [...merged, ...base.filter((other) => !items.some((item) => paired(item, other)))];
}
