// Where Kustomize writes labels and namespaces. Some places depend on the API group, so a migration can add to them.
import type { Path, Value } from "../../plugin/index.ts";
import { get, mapAt, put, stringAt } from "../../yaml/values.ts";
import { expand } from "./field-paths.ts";
import type { Rename, Stamp } from "./model.ts";

const WORKLOAD = /\/(Deployment|ReplicaSet|DaemonSet|StatefulSet)$/;

const PLACEMENT = [
  ...["podAffinity", "podAntiAffinity"].flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ]),
  "topologySpreadConstraints",
].map((term) => `spec/template/spec/${term}/labelSelector`);

/** By `apiVersion/kind`, the selectors that gain the labels if they have `matchLabels` already. */
const SELECTORS: [RegExp, string[]][] = [
  [/^apps\/.*\/(Deployment|StatefulSet)$/, PLACEMENT],
  [/^policy\/.*\/PodDisruptionBudget$/, ["spec/selector"]],
  [
    /^networking\.k8s\.io\/.*\/NetworkPolicy$/,
    ["spec/podSelector", "spec/ingress/from/podSelector", "spec/egress/to/podSelector"],
  ],
];

const CONVERSION_NAMESPACE = "spec/conversion/webhook/clientConfig/service/namespace";

export function applyStamp(object: Value, { type, pairs, selectors, templates }: Stamp): Value {
  const id = `${stringAt(object, "apiVersion")}/${stringAt(object, "kind")}`;
  const paths: Path[] = [["metadata", type]];
  if (templates && WORKLOAD.test(id)) paths.push(["spec", "template", "metadata", "labels"]);
  if (selectors && WORKLOAD.test(id)) paths.push(["spec", "selector", "matchLabels"]);
  for (const [kinds, fields] of selectors ? SELECTORS : []) {
    if (kinds.test(id)) paths.push(...fields.flatMap((field) => present(object, `${field}/matchLabels`)));
  }
  return paths.reduce((result, path) => put(result, path, { ...mapAt(result, ...path), ...pairs }), object);
}

/** The object's own name and namespace are left as they are, since no migration reads them. */
export function applyNamespace(object: Value, { namespace, namespaceFields }: Rename): Value {
  if (!namespace || stringAt(object, "kind") !== "CustomResourceDefinition") return object;
  const paths = [CONVERSION_NAMESPACE, ...namespaceFields].flatMap((field) => present(object, field));
  return paths.reduce<Value>((result, path) => put(result, path, namespace), object);
}

function present(object: Value, field: string): Path[] {
  return expand(object, field, "/").filter((path) => get(object, ...path) !== undefined);
}
