import type { Context, Resource } from "../../src/plugin/index.ts";

/** An ignore comment that names no check, or one that covers the removal of a policy. */
const IGNORED = /#\s*manifix-ignore(?:-file)?(?![\w-])(?:(?![ \t]*\[?[a-z\d])|.*\b(?:removed-api|pod-security)\b)/;
const leavingOf = new WeakMap<readonly Resource[], Resource[]>();

/** The run's policies, less those that an ignore comment keeps: their RBAC must stay with them. */
export function leavingPolicies(context: Context): Resource[] {
  const all = context.objects("PodSecurityPolicy");
  const leaving = leavingOf.get(all) ?? all.filter(({ source }) => !IGNORED.test(source));
  leavingOf.set(all, leaving);
  return leaving;
}
