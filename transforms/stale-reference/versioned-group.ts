import type { Context, Field, Resource, Value } from "../../src/plugin/index.ts";
import { isBuiltIn } from "../shared/references.ts";
import { listOf, mapOf } from "../shared/values.ts";

/** A role's rules name groups without a version, and people write an `apiVersion` there. */
export function checkVersionedGroups(resource: Resource, context: Context): void {
  if ((resource.kind !== "Role" && resource.kind !== "ClusterRole") || !isBuiltIn(resource, context.cluster)) return;
  const hasVersion = (rule: Value) =>
    listOf(mapOf(rule).apiGroups).some((group) => typeof group === "string" && /v\d/.test(group));
  if (!listOf(mapOf(resource.value).rules).some(hasVersion)) return;
  for (const rule of resource.at("rules").items()) {
    for (const group of rule.at("apiGroups").items()) checkRuleGroup(group, context);
  }
}

function checkRuleGroup(field: Field, { report }: Context): void {
  const match = /^(?:([^/]*)\/)?v\d+(?:(?:alpha|beta)\d+)?$/.exec(field.string ?? "");
  if (!match || field.substituted) return;
  const group = match[1] === "core" ? "" : (match[1] ?? "");
  if (field.parent?.items().some((other) => other.string === group)) return;
  const message = `apiGroups takes a group without a version, so this entry grants nothing. Use ${JSON.stringify(group)}.`;
  report(field, message, { check: "versioned-group", unsafe: [field.set(group)] });
}
