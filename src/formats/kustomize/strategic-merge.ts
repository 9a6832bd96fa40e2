import type { Value } from "../../plugin/index.ts";
import { equal, get, isList, isMap, listAt, mapAt, put, stringAt } from "../../yaml/values.ts";

/** The lists that are merged item by item, and the key that pairs their items. Any other list is replaced. */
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
  ["topologySpreadConstraints", ["topologyKey"]],
  ["volumeDevices", ["devicePath"]],
  ["volumeMounts", ["mountPath"]],
  ["volumes", ["name"]],
  ["webhooks", ["name"]],
  ["ports", ["containerPort", "port"]],
]);

/** The versions with such lists that Kustomize has a schema for. It has none for the workloads' beta versions. */
const WITH_SCHEMA = /^(v1|apps\/v1|(batch|admissionregistration\.k8s\.io)\/v1(beta1)?)$/;

/** Undefined when the patch deletes the object. */
export function applyMergePatch(object: Value, patch: Value): Value | undefined {
  let body = patch;
  for (const path of [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]]) {
    body = put(body, path, get(object, ...path));
  }
  if (WITH_SCHEMA.test(stringAt(object, "apiVersion") ?? "")) return merge(object, body, "", true);
  const replaced = merge(object, body, "", false);
  // A patch that would leave a container without an image is for a Kustomize old enough to have had the schema.
  const containers = ["containers", "initContainers"].flatMap((key) =>
    listAt(replaced, "spec", "template", "spec", key),
  );
  return containers.every((container) => get(container, "image")) ? replaced : merge(object, body, "", true);
}

function merge(base: Value | undefined, patch: Value, key: string, schema: boolean): Value | undefined {
  if (isList(patch)) {
    const keys = schema ? MERGE_KEYS.get(key) : undefined;
    return keys ? mergeLists(listAt(base), patch, keys) : patch;
  }
  if (!isMap(patch)) return patch ?? undefined;
  if (patch.$patch === "delete") return undefined;
  const result = new Map(Object.entries(patch.$patch === "replace" ? {} : mapAt(base)));
  for (const [name, value] of Object.entries(patch)) {
    const merged = name === "$patch" ? undefined : merge(result.get(name), value, name, schema);
    if (merged === undefined) result.delete(name);
    else result.set(name, merged);
  }
  return Object.fromEntries(result);
}

/** The patch's items come first. */
function mergeLists(base: readonly Value[], patch: readonly Value[], keys: readonly string[]): Value {
  const items = patch.filter((item) => !equal(item, { $patch: "replace" }));
  if (items.length < patch.length) return items;
  const paired = (left: Value, right: Value) =>
    keys.length > 0 ? keys.every((key) => get(left, key) === get(right, key)) : left === right;
  const merged = items.map((item) =>
    merge(
      base.find((other) => paired(item, other)),
      item,
      "",
      true,
    ),
  );
  return [
    ...merged.filter((item) => item !== undefined),
    ...base.filter((other) => !items.some((item) => paired(item, other))),
  ];
}
