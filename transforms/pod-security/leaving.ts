import type { Context, Resource } from "../../src/plugin/index.ts";

const leavingOf = new WeakMap<readonly Resource[], Resource[]>();

/** The run's policies, less those that the user keeps: their RBAC must stay with them. */
export function leavingPolicies(context: Context): Resource[] {
  const all = context.objects("PodSecurityPolicy");
  const leaving = leavingOf.get(all) ?? all.filter((policy) => !context.isLeftAlone(policy.at("apiVersion"), "policy"));
  leavingOf.set(all, leaving);
  return leaving;
}
