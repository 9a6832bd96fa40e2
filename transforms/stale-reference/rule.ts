import type { Api, Field } from "../../src/plugin/index.ts";

/** An RBAC rule or an admission rule. Each covers every combination of its lists. */
export interface Rule {
  readonly field: Field;
  readonly dialect: "rbac" | "admission";
  readonly groups: readonly string[];
  readonly versions: readonly string[];
  /** Each is a resource and a subresource, which is empty for the resource itself. Either may be `*`. */
  readonly resources: readonly (readonly [string, string])[];
  /** Verbs or operations. */
  readonly actions: readonly string[];
  readonly names: readonly string[];
  readonly scope: string;
}

export function readRule(field: Field, dialect: Rule["dialect"]): Rule {
  const rbac = dialect === "rbac";
  const list = (key: string) =>
    field
      .at(key)
      .items()
      .map((item) => item.text ?? "");
  return {
    field,
    dialect,
    groups: list("apiGroups"),
    versions: rbac ? ["*"] : list("apiVersions"),
    resources: list("resources").map((entry) => {
      // A lone `*` takes in subresources in RBAC, and not in admission.
      if (!entry.includes("/")) return [entry, rbac && entry === "*" ? "*" : ""];
      const [resource = "", subresource = ""] = entry.split("/");
      return [resource, subresource];
    }),
    actions: list(rbac ? "verbs" : "operations"),
    names: list("resourceNames"),
    scope: field.at("scope").text ?? "*",
  };
}

export function namesVersion(rule: Rule, api: Api): boolean {
  return admits(rule.groups, api.group) && admits(rule.versions, api.version);
}

/** Whether `rules` do for one of `apis` all that `old` did for its subresource. */
export function covers(rules: readonly Rule[], old: Rule, apis: readonly Api[], subresource: string): boolean {
  const able = rules.filter(
    (rule) =>
      apis.some(
        (api) =>
          namesVersion(rule, api) &&
          rule.resources.some(([name, sub]) => admits([name], api.resource) && admits([sub], subresource)),
      ) &&
      admits([rule.scope], old.scope) &&
      (rule.names.length === 0 || (old.names.length > 0 && old.names.every((name) => rule.names.includes(name)))),
  );
  return able.length > 0 && old.actions.every((action) => able.some((rule) => admits(rule.actions, action)));
}

function admits(list: readonly string[], value: string): boolean {
  return list.includes(value) || list.includes("*");
}
