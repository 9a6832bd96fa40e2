import type { Context, Resource } from "../../src/plugin/index.ts";

export function isRole(apiVersion: string, kind: string): boolean {
  return (kind === "Role" || kind === "ClusterRole") && apiVersion.startsWith("rbac.authorization.k8s.io/");
}

/**
 * Extends a role's rules from an operator's old API group to the groups that took its resources over. The old group
 * stays, because the operator's old release needs it until the upgrade. The pack has a check named `rbac`.
 */
export function grantRenamedGroup(
  role: Resource,
  { report }: Context,
  old: string,
  groupsOf: (resource: string) => readonly string[],
): void {
  const rules = role.at("rules").items();
  const groupLists = rules.map((rule) => rule.at("apiGroups").items());
  const named = new Set(groupLists.flat().map((group) => group.string));
  if (!named.has(old)) return;
  for (const [index, rule] of rules.entries()) {
    const group = groupLists[index]?.find(({ string }) => string === old);
    if (!group) continue;
    const resources = rule.at("resources").items();
    const needed = new Set((resources.length > 0 ? resources.map((r) => r.string ?? "*") : ["*"]).flatMap(groupsOf));
    // A role that names the new group anywhere has been migrated, perhaps to narrower rights on purpose.
    const missing = [...needed].filter((successor) => !named.has(successor));
    if (missing.length === 0) continue;
    report(
      group,
      `The resources of ${old} moved to ${missing.join(" and ")}. Add that to the apiGroups of this rule.`,
      {
        check: "rbac",
        safe: missing.map((successor) => rule.at("apiGroups").append(successor)),
      },
    );
  }
}
