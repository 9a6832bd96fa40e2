import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { isBuiltIn } from "../shared/references.ts";
import { listOf } from "../shared/values.ts";
import { inWords } from "../shared/words.ts";
import { addRules, closeGaps, destination } from "./close-gaps.ts";
import { abandonedApis, findGaps, type Gap, mayHaveGaps } from "./gaps.ts";
import { type Rule, readRule } from "./rule.ts";

export function checkRules(resource: Resource, context: Context): void {
  const lists = ruleLists(resource);
  if (lists.length === 0 || !isBuiltIn(resource, context.cluster)) return;
  const dialect = resource.kind?.endsWith("Role") ? "rbac" : "admission";
  const abandoned = dialect === "rbac" ? abandonedApis(context) : [];
  for (const list of lists) {
    if (!listOf(list.value).some((rule) => mayHaveGaps(rule, dialect, abandoned, context.cluster))) continue;
    const rules = list.items().map((item) => readRule(item, dialect));
    for (const rule of rules) {
      const gaps = findGaps(rule, rules, abandoned, context.cluster);
      if (gaps.length > 0) reportGaps(rule, gaps, context);
    }
  }
}

function ruleLists(resource: Resource): Field[] {
  switch (resource.kind) {
    case "Role":
    case "ClusterRole":
      return [resource.at("rules")];
    case "MutatingWebhookConfiguration":
    case "ValidatingWebhookConfiguration":
      return resource
        .at("webhooks")
        .items()
        .map((webhook) => webhook.at("rules"));
    case "MutatingAdmissionPolicy":
    case "ValidatingAdmissionPolicy":
      return matching(resource, "matchConstraints");
    case "MutatingAdmissionPolicyBinding":
    case "ValidatingAdmissionPolicyBinding":
      return matching(resource, "matchResources");
    default:
      return [];
  }
}

function matching(policy: Resource, key: string): Field[] {
  return ["resourceRules", "excludeResourceRules"].map((list) => policy.at("spec", key, list));
}

function reportGaps(rule: Rule, gaps: readonly Gap[], { cluster, objects, report }: Context): void {
  const rbac = rule.dialect === "rbac";
  const verb = rbac ? "grants" : "matches";
  const check = rbac ? "rbac-rule" : "admission-rule";
  const field = rule.field.at("apiGroups");

  // The pod-security transform removes this grant along with the policy.
  const onlyUses = rbac && rule.actions.join() === "use";
  if (onlyUses && cluster.atLeast("1.25") && objects("PodSecurityPolicy").length > 0) return;

  const gone = gaps.filter((gap) => !gap.successor);
  if (gone.length > 0) {
    const message = `Kubernetes ${cluster.release} has no ${listed(gone)}. Remove them from this rule.`;
    report(rule.field.at("resources"), message, { check, severity: "note", at: "key" });
  }

  // Pod security admission honoured `use` in either group for as long as it existed.
  const moved = gaps.filter((gap) => gap.successor && !onlyUses);
  if (moved.length === 0) return;
  const from = [...new Set(moved.map(({ old }) => (rbac ? old.group : old.apiVersion)))].join(" and ");
  const to = [...new Set(moved.map((gap) => destination(rule, gap)))].join(" and ");
  // Until the old group is removed, some client may still use it.
  const isServed = moved.some(({ old }) => cluster.serves(old.apiVersion, old.kind));
  const edits = isServed ? addRules(rule, moved) : closeGaps(rule, moved);
  const remedy = edits
    ? `${rbac ? "Grant" : "Match"} them in ${to}.`
    : `Add a rule for them in ${to}, under the same conditions.`;
  const cause = isServed
    ? `This rule grants ${listed(moved)} only in ${from}, but the manifests move them to ${to}.`
    : `This rule no longer ${verb} ${listed(moved)}, which have moved out of ${from}.`;
  const message = `${cause} ${remedy}`;
  report(field, message, { check, at: "key", unsafe: edits });
}

function listed(gaps: readonly Gap[]): string {
  return inWords(new Set(gaps.map(({ old }) => old.resource)));
}
