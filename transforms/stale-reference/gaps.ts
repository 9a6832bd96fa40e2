import type { Api, Cluster, Context, Value } from "../../src/plugin/index.ts";
import { isBuiltIn } from "../shared/references.ts";
import { listOf, mapOf } from "../shared/values.ts";
import { covers, namesVersion, type Rule } from "./rule.ts";

/** Something that a rule covered on an old cluster, and that no rule covers on the target. */
export interface Gap {
  /** As a rule writes it: `deployments` or `deployments/scale`. */
  readonly resource: string;
  readonly old: Api;
  readonly successor: Api | undefined;
}

/** RBAC has no `deployments/*`, so its wildcard has to be spelt out. */
const SUBRESOURCES = new Map([
  ["deployments", ["scale", "status"]],
  ["replicasets", ["scale", "status"]],
  ["daemonsets", ["status"]],
  ["ingresses", ["status"]],
]);

/** By the rules that lose them. Those that are `left` are served, though their successor is in another group. */
type Removed = Record<Rule["dialect"] | "left", readonly Api[]>;

const removedByCluster = new WeakMap<Cluster, Removed>();

/** The one kind that a target can serve in both its old group and its new one. */
export const MOVING_KIND = "Ingress";

/** Whether a rule, as a plain value, names both the group and the resource of an API that is gone. Few do. */
export function mayHaveGaps(
  rule: Value,
  dialect: Rule["dialect"],
  abandoned: readonly Api[],
  cluster: Cluster,
): boolean {
  const groups = listOf(mapOf(rule).apiGroups);
  const resources = listOf(mapOf(rule).resources);
  const anyGroup = groups.includes("*");
  const isNamed = ({ group, resource }: Api) =>
    (anyGroup || groups.includes(group)) &&
    resources.some((name) => typeof name === "string" && (name.startsWith(resource) || name.startsWith("*")));
  return removedApis(cluster)[dialect].some(isNamed) || abandoned.some(isNamed);
}

export function findGaps(rule: Rule, rules: readonly Rule[], abandoned: readonly Api[], cluster: Cluster): Gap[] {
  const named = [...removedApis(cluster)[rule.dialect], ...abandoned].filter((api) => namesVersion(rule, api));
  if (named.length === 0) return [];
  const gaps = new Map<string, Gap>();
  for (const [name, written] of rule.resources) {
    for (const old of named) {
      if (name !== "*" && name !== old.resource) continue;
      const successor = cluster.successor(old);
      // A wildcard does not ask for a kind that is gone, or for one that left the group before the oldest target.
      if (name === "*" && (!successor || Number(old.removed?.split(".")[1]) < 16)) continue;
      const served = cluster
        .apis(old.kind)
        .filter((api) => cluster.serves(api.apiVersion, api.kind) && !abandoned.includes(api));
      for (const subresource of subresources(rule, name, written, old)) {
        const resource = subresource ? `${old.resource}/${subresource}` : old.resource;
        if (!covers(rules, rule, served, subresource)) gaps.set(resource, { resource, old, successor });
      }
    }
  }
  return [...gaps.values()];
}

function subresources(rule: Rule, name: string, written: string, api: Api): string[] {
  if (name !== "*" || written === "") return [written];
  if (rule.dialect === "admission") return written === "*" ? ["", "*"] : [written];
  const known = SUBRESOURCES.get(api.resource) ?? [];
  return written === "*" ? ["", ...known] : known.filter((subresource) => subresource === written);
}

/** APIs that the target still serves, but that the run's objects leave for another group, or have left. */
export function abandonedApis({ cluster, objects }: Context): readonly Api[] {
  const { left } = removedApis(cluster);
  return left.length > 0 && objects(MOVING_KIND).some((object) => isBuiltIn(object, cluster)) ? left : [];
}

/** RBAC names no versions, so it loses only a kind that has left its group altogether. */
function removedApis(cluster: Cluster): Removed {
  let apis = removedByCluster.get(cluster);
  if (!apis) {
    const admission = cluster.apis().filter((api) => api.removed !== undefined && cluster.atLeast(api.removed));
    const stays = ({ kind, group }: Api) =>
      kind !== MOVING_KIND &&
      cluster.apis(kind).some((api) => api.group === group && cluster.serves(api.apiVersion, kind));
    const isLeft = (api: Api) =>
      cluster.serves(api.apiVersion, api.kind) && cluster.successor(api)?.group !== api.group;
    apis = { admission, rbac: admission.filter((api) => !stays(api)), left: cluster.apis(MOVING_KIND).filter(isLeft) };
    removedByCluster.set(cluster, apis);
  }
  return apis;
}
