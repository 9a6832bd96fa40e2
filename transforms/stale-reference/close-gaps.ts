import type { Api, Edit, Field, Value } from "../../src/plugin/index.ts";
import type { Gap } from "./gaps.ts";
import type { Rule } from "./rule.ts";

/** The group, or for an admission rule the group and version, in which a gap's resource is now. */
export function destination(rule: Rule, { successor }: Gap): string {
  return (rule.dialect === "rbac" ? successor?.group : successor?.apiVersion) ?? "";
}

/** Edits that cover the gaps and nothing else. Undefined when a template hides part of the rule. */
export function closeGaps(rule: Rule, gaps: readonly Gap[]): Edit[] | undefined {
  return rewrite(rule, gaps) ?? addRules(rule, gaps);
}

/** A rule covers every group with every resource, so it can change in place only if all its resources made one move. */
function rewrite(rule: Rule, gaps: readonly Gap[]): Edit[] | undefined {
  const { old, successor } = gaps[0] ?? {};
  if (!old || !successor || !isLiteral(rule.field.at("resources"))) return undefined;
  const oneMove = gaps.every(
    (gap) => gap.old.group === old.group && gap.successor?.apiVersion === successor.apiVersion,
  );
  const whole = rule.resources.length === gaps.length && rule.resources.every(([name]) => name !== "*");
  if (!oneMove || !whole) return undefined;

  const groups = rule.field.at("apiGroups");
  const group = groups.items().find((item) => item.string === old.group);
  if (!group) return undefined;
  const regroup = old.group === successor.group ? [] : [group.set(successor.group)];
  if (rule.versions.includes("*") || rule.versions.includes(successor.version)) return regroup;

  const versions = rule.field.at("apiVersions");
  const [version, ...others] = versions.items();
  const alone = rule.groups.length === 1 && others.length === 0 && isLiteral(groups) && isLiteral(versions);
  return version && alone ? [...regroup, version.set(successor.version)] : undefined;
}

export function addRules(rule: Rule, gaps: readonly Gap[]): Edit[] | undefined {
  const list = rule.field.parent;
  // The new rule would stand outside the old one's conditions.
  if (!list || !isLiteral(rule.field)) return undefined;
  const places = new Map<string, { api: Api; resources: string[] }>();
  for (const gap of gaps) {
    if (!gap.successor) continue;
    const place = places.get(destination(rule, gap)) ?? { api: gap.successor, resources: [] };
    place.resources.push(gap.resource);
    places.set(destination(rule, gap), place);
  }
  return [...places.values()].map(({ api, resources }) =>
    list.append({
      ...(rule.field.value as Record<string, Value>),
      apiGroups: [api.group],
      ...(!rule.versions.includes("*") && { apiVersions: [api.version] }),
      resources,
    }),
  );
}

/** Nothing in the field depends on a template: unlike `isWrittenOut`, this allows no placeholder in a value. */
function isLiteral(field: Field): boolean {
  if (field.state === "unknown" || field.conditional || field.fragments().length > 0) return false;
  return [...field.items(), ...field.entries()].every(isLiteral);
}
