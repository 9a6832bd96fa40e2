import type { Context } from "../../src/plugin/index.ts";
import { REPAIR_RISKS, type Reference } from "../shared/references.ts";

export function checkReference({ field: reference, kind, use }: Reference, { cluster, report }: Context): void {
  const field = reference.at("apiVersion");
  const scales = use === "autoscaler";
  const check = scales ? "scale-target" : "reference";
  // Every scalable kind left its old versions along with Deployment, so a computed kind does not matter.
  const api = cluster.api(field.string ?? "", kind ?? (scales ? "Deployment" : ""));
  if (!api) return;
  const removed = api.removed !== undefined && cluster.atLeast(api.removed);
  if (!removed && !(api.deprecated !== undefined && cluster.atLeast(api.deprecated))) return;

  const cause = `${api.apiVersion} ${removed ? `was removed in ${api.removed}` : `is deprecated since ${api.deprecated}`}`;
  const successor = cluster.successor(api);
  if (!successor) {
    report(field, `${cause}, and ${api.kind} has no later version. Remove the reference.`, { check });
    return;
  }
  if (successor.apiVersion === api.apiVersion) return;

  // The autoscaler looks its target up by group and kind alone, so an old version of the right group still works.
  const lost = scales && removed && successor.group !== api.group;
  const effect = lost ? `, so the autoscaler never finds its ${kind ?? "target"}` : "";
  const risk = REPAIR_RISKS[use];
  const edits = [field.set(successor.apiVersion)];
  report(field, `${cause}${effect}. Refer to ${successor.apiVersion}.${risk ? ` ${risk}` : ""}`, {
    check,
    severity: lost ? "error" : "warning",
    ...(risk ? { unsafe: edits } : { safe: edits }),
  });
}
