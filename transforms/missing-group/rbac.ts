import type { Context, Field, Resource, Value } from "../../src/plugin/index.ts";
import { isBuiltIn } from "../shared/references.ts";
import { listOf, mapOf } from "../shared/values.ts";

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
  if (!binds || !isBuiltIn(resource, context.cluster)) return;
  const { roleRef, subjects } = mapOf(resource.value);
  if (hasOtherGroup(roleRef)) checkParty(resource.at("roleRef"), context);
  if (listOf(subjects).some(hasOtherGroup))
    for (const party of resource.at("subjects").items()) checkParty(party, context);
}

function hasOtherGroup(party: Value | undefined): boolean {
  const { kind, apiGroup } = mapOf(party);
  return !!apiGroup && apiGroup !== GROUP_OF_KIND.get(kind as string);
}

function checkParty(party: Field, { report }: Context): void {
  const kind = party.at("kind").string;
  const right = GROUP_OF_KIND.get(kind ?? "");
  const field = party.at("apiGroup");
  // The server fills in an empty group.
  if (right === undefined || !field.string || field.string === right) return;
  const message = `The apiGroup of a ${kind} must be ${right ? right : '""'}, or the cluster refuses the binding. Correct it.`;
  // Another product's group, such as OpenShift's, may have a role of the same name.
  const foreign = field.string.includes(".") && !field.string.split("/")[0]?.endsWith("k8s.io");
  report(field, message, { check: "role-binding", [foreign ? "unsafe" : "safe"]: [field.set(right)] });
}
