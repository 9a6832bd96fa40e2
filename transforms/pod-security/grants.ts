// Removes the RBAC that did nothing but let pods use the run's policies.
import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { leavingPolicies } from "./leaving.ts";

export function removeGrants(role: Resource, context: Context): void {
  const grants = role
    .at("rules")
    .items()
    .filter((rule) => isGrant(rule, context));
  const [first] = grants;
  if (!first || role.partial) return;
  if (isOnlyGrants(role, context)) {
    const message = "This role only grants the use of a PodSecurityPolicy, which no longer exists. Delete it.";
    context.report(first, message, { check: "grant", unsafe: [role.removeObject()] });
  } else {
    const message = "This rule only grants the use of a PodSecurityPolicy, which no longer exists. Remove it.";
    context.report(first, message, { check: "grant", unsafe: grants.map((rule) => rule.remove()) });
  }
}

export function removeBinding(binding: Resource, context: Context): void {
  const reference = binding.at("roleRef");
  const [kind, name] = [reference.at("kind").string, reference.at("name").text];
  if (binding.partial || !name || (kind !== "Role" && kind !== "ClusterRole")) return;
  const namespaceOf = (object: Resource) => (kind === "Role" ? object.at("metadata", "namespace").text : undefined);
  const roles = context
    .objects(kind)
    .filter((role) => role.at("metadata", "name").text === name && namespaceOf(role) === namespaceOf(binding));
  if (roles.length === 0 || !roles.every((role) => !role.partial && isOnlyGrants(role, context))) return;
  const message =
    "This binds a role that only grants the use of a PodSecurityPolicy, which no longer exists. Delete it.";
  context.report(reference.at("name"), message, { check: "grant", unsafe: [binding.removeObject()] });
}

/** Also once it is built, since a patch may add other rules. So may the other branch of a condition. */
function isOnlyGrants(role: Resource, context: Context): boolean {
  return [role, role.built].every((object) =>
    isAll(object.at("rules"), (rule) => !rule.conditional && isGrant(rule, context)),
  );
}

function isGrant(rule: Field, context: Context): boolean {
  if (!isAll(rule.at("resources"), ({ string }) => string === "podsecuritypolicies")) return false;
  if (!isAll(rule.at("verbs"), ({ string }) => string === "use")) return false;
  const names = rule
    .at("resourceNames")
    .items()
    .map(({ text }) => text);
  const leaving = leavingPolicies(context);
  const isGranted = (policy: Resource) => names.length === 0 || names.includes(policy.at("metadata", "name").text);
  const granted = context.objects("PodSecurityPolicy").filter(isGranted);
  return granted.length > 0 && granted.every((policy) => leaving.includes(policy));
}

function isAll(list: Field, test: (item: Field) => boolean): boolean {
  return list.items().length > 0 && list.items().every(test) && list.fragments().length === 0;
}
