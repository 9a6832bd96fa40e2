import { type Context, defineTransform, type Resource } from "../../src/plugin/index.ts";
import { removeBinding, removeGrants } from "./grants.ts";
import { leavingPolicies } from "./leaving.ts";
import { ENFORCE, labelNamespace, undefinedNamespaces, WORKLOADS } from "./namespaces.ts";
import { policyDefaults, policyLevel } from "./policy.ts";

const POLICY = "PodSecurityPolicy";
const GUIDE = "https://kubernetes.io/docs/tasks/configure-pod-container/migrate-from-psp/";
const MOST_NAMESPACES_NAMED = 5;

const HANDLERS = new Map([
  [POLICY, removePolicy],
  ["Namespace", labelNamespace],
  ["Role", removeGrants],
  ["ClusterRole", removeGrants],
  ["RoleBinding", removeBinding],
  ["ClusterRoleBinding", removeBinding],
]);

export default defineTransform({
  name: "pod-security",
  description: "Replace PodSecurityPolicy with the labels of Pod Security Admission.",
  checks: {
    policy: {
      description: "Finds a PodSecurityPolicy, which Kubernetes 1.25 removed.",
      details: [
        "The fix deletes the policy. It is unsafe, because Pod Security Admission has only three fixed levels, and writes",
        "no defaults into pods as a policy could. The finding names the defaults that are lost, and the namespaces that",
        "you must label yourself because no file defines them. Run it over the whole repository, so that it sees them all.",
        "A file that is left with no object stays, for you to delete.",
      ].join("\n"),
      source: GUIDE,
      severity: "error",
      cures: ['no matches for kind "PodSecurityPolicy" in version …'],
      formerly: "removed-api",
    },
    namespace: {
      description: "Finds a Namespace that enforces no Pod Security level, in a run that holds a PodSecurityPolicy.",
      details: [
        "The fix labels it with the strictest level that all of its workloads in the run meet. A workload that names no",
        "namespace counts for each Namespace in its folder or above. `kube-system` gets no label, nor does one with no workload.",
        "A policy under a folder such as `examples`, `samples` or `docs` counts only for the Namespaces of its own sample.",
        "",
        "It is unsafe, because pods from elsewhere, such as an operator's, must meet the level too. To see which would not,",
        `run \`kubectl label --dry-run=server --overwrite namespace NAME ${ENFORCE}=LEVEL\`.`,
      ].join("\n"),
      source: "https://kubernetes.io/docs/concepts/security/pod-security-standards/",
      formerly: "removed-api",
    },
    grant: {
      description: "Finds RBAC that only grants the use of a PodSecurityPolicy of the run.",
      details: [
        "The fix removes the rule. A role with no other rule is deleted, with its bindings. It is unsafe, because a",
        "cluster older than 1.25 that still enforces policies would then refuse the pods.",
      ].join("\n"),
      source: GUIDE,
      severity: "note",
      formerly: "removed-api",
    },
  },
  gathers: (has) => (has(POLICY) ? [POLICY, "Namespace", "Role", "ClusterRole", "Kustomization", ...WORKLOADS] : []),
  concerns: (apiVersion, kind, cluster) =>
    HANDLERS.has(kind) && cluster.atLeast("1.25") && cluster.api(apiVersion, kind) !== undefined,
  resource(resource, context) {
    if (resource.kind !== POLICY && leavingPolicies(context).length === 0) return;
    HANDLERS.get(resource.kind ?? "")?.(resource, context);
  },
});

function removePolicy(policy: Resource, context: Context): void {
  const notes = [];
  if (!policy.partial) notes.push(`The level nearest to this policy is ${policyLevel(policy)}.`);
  const defaults = policyDefaults(policy);
  if (defaults.length > 0)
    notes.push(`Pods no longer get these from the policy, so set them yourself: ${defaults.join(", ")}.`);
  const namespaces = undefinedNamespaces(policy, context);
  if (namespaces.length > 0) {
    const more = namespaces.length - MOST_NAMESPACES_NAMED;
    const named = namespaces.slice(0, MOST_NAMESPACES_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
    notes.push(
      `No file here defines these namespaces, so label them yourself with the level that their workloads meet: ${named}.`,
    );
  }
  const message = `PodSecurityPolicy was removed in 1.25. Delete it, and label each namespace with ${ENFORCE} to use Pod Security Admission.`;
  // Kustomize refuses a patch file that has been emptied.
  const unsafe = policy.partial ? undefined : [policy.removeObject()];
  context.report(policy.at("apiVersion"), message, { check: "policy", notes, unsafe });
}
