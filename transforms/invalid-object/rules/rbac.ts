// pkg/apis/rbac/validation and pkg/apis/authorization/validation.
import { type Node, type Rule, unless } from "../node.ts";
import { pathSegment, subdomain } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import { atLeastOne, choice, exactlyOne, forbidden, inner, when } from "../vocabulary.ts";

const GROUP = "rbac.authorization.k8s.io";
const isClusterWide = (node: Node) => node.root.schema?.name?.startsWith("Cluster");
const ownGroup = choice(GROUP);
const accountName = when(({ isSet }) => isSet, subdomain);
const clusterRole = choice("ClusterRole");
const notWithURLs = forbidden("in a rule that has nonResourceURLs");

function resourcesOrURLs(rule: Node): void {
  const { apiGroups, resources, nonResourceURLs } = rule.value as Record<string, unknown[] | undefined>;
  if (apiGroups?.length && resources?.length && !nonResourceURLs) return;
  const urls = rule.at("nonResourceURLs");
  if (!urls.isSet)
    for (const key of ["apiGroups", "resources"]) rule.child(key).judge(key === "apiGroups" ? hasGroups : isRequired);
  else if (!isClusterWide(rule))
    urls.refuse("conflict", "A Role may not have nonResourceURLs. Move the rule to a ClusterRole.", { at: "key" });
  else for (const key of ["apiGroups", "resources", "resourceNames"]) rule.child(key).judge(notWithURLs);
}

const hasGroups: Rule = (groups) =>
  groups.isSet ||
  groups.refuse(
    "required",
    'This rule has no apiGroups, which the cluster requires. Add them, with "" for the core group.',
  );

function subject(node: Node): void {
  const kind = node.at("kind").text;
  const group = node.at("apiGroup");
  if (kind === "User" || kind === "Group") group.isSet && ownGroup(group);
  if (kind !== "ServiceAccount") return;
  if (group.isSet)
    group.refuse("conflict", "A ServiceAccount is in the core group, so it has no apiGroup. Remove that.", {
      unsafe: (field) => [field.remove()],
    });
  node.child("name").judge(accountName);
  if (isClusterWide(node) && !node.at("namespace").isSet)
    node.refuse("required", "A ServiceAccount in a ClusterRoleBinding needs a namespace. Add the one that it is in.");
}

const attributes = exactlyOne("resourceAttributes", "nonResourceAttributes");

export const reviews = (): Table => ({
  SubjectAccessReview: {},
  SelfSubjectAccessReview: {},
  LocalSubjectAccessReview: { spec: inner("resourceAttributes", (node) => isRequired(node.at("namespace"))) },
  SubjectAccessReviewSpec: { self: [...attributes, atLeastOne("user", "groups")] },
  SelfSubjectAccessReviewSpec: { self: attributes },
});

export const rbac = (): Table => ({
  PolicyRule: { self: resourcesOrURLs },
  AggregationRule: { clusterRoleSelectors: "required" },
  RoleBinding: {},
  ClusterRoleBinding: {},
  RoleRef: {
    apiGroup: ["optional", ownGroup],
    kind: unless(clusterRole.passes, (node) =>
      (isClusterWide(node) ? clusterRole : choice("Role", "ClusterRole"))(node),
    ),
    name: pathSegment,
  },
  Subject: { self: subject, kind: choice("ServiceAccount", "User", "Group") },
});
