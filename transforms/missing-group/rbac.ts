import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { isBuiltIn } from "../shared/references.ts";

const RBAC = "rbac.authorization.k8s.io";
const GROUP_OF_KIND = new Map([
  ["Role", RBAC],
  ["ClusterRole", RBAC],
  ["User", RBAC],
  ["Group", RBAC],
  ["ServiceAccount", ""],
]);

/** RBAC names groups without a version, and people write an `apiVersion` there. */
export function checkRbacGroups(resource: Resource, context: Context): void {
  const { kind } = resource;
  const binds = kind === "RoleBinding" || kind === "ClusterRoleBinding";
  if ((!binds && kind !== "Role" && kind !== "ClusterRole") || !isBuiltIn(resource, context.cluster)) return;
  if (binds) {
    for (const party of [resource.at("roleRef"), ...resource.at("subjects").items()]) checkParty(party, context);
    return;
  }
  for (const rule of resource.at("rules").items()) {
    for (const group of rule.at("apiGroups").items()) checkRuleGroup(group, context);
  }
}

function checkParty(party: Field, { report }: Context): void {
  const kind = party.at("kind").string;
  const right = GROUP_OF_KIND.get(kind ?? "");
  const field = party.at("apiGroup");
  // The server fills in an empty group.
  if (right === undefined || !field.string || field.string === right) return;
  const message = `the cluster refuses this apiGroup for a ${kind}: use "${right}"`;
  // Another product's group, such as OpenShift's, may have a role of the same name.
  const foreign = field.string.includes(".") && !field.string.split("/")[0]?.endsWith("k8s.io");
  report(field, message, { severity: "error", [foreign ? "unsafe" : "safe"]: [field.set(right)] });
}

function checkRuleGroup(field: Field, { report }: Context): void {
  const match = /^(?:([^/]*)\/)?v\d+(?:(?:alpha|beta)\d+)?$/.exec(field.string ?? "");
  if (!match || field.substituted) return;
  const group = match[1] === "core" ? "" : (match[1] ?? "");
  if (field.parent?.items().some((other) => other.string === group)) return;
  const message = `apiGroups takes a group without a version, so this entry grants nothing: use ${JSON.stringify(group)}`;
  report(field, message, { unsafe: [field.set(group)] });
}
