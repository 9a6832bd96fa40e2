import type { Context, Resource } from "../../src/plugin/index.ts";
import { REPAIR_RISKS, type Reference } from "../shared/references.ts";
import { diagnose, servedApis } from "./diagnose.ts";

export function checkReference(reference: Reference, resource: Resource, { cluster, report }: Context): void {
  const { kind, use } = reference;
  const field = reference.field.at("apiVersion");
  if (kind === undefined || (field.state === "absent" && (reference.optional || resource.partial))) return;

  const scales = use === "autoscaler";
  const check = scales ? "scale-target" : "reference";
  const groupless = field.state === "absent" || /^\/?[^/]*$/.test(field.string ?? "a/b");
  if (scales && groupless && cluster.apis(kind).length === 0) {
    const cause = "The target's apiVersion has no group, so the autoscaler never scales.";
    report(field, `${cause} Copy the apiVersion from the target's own manifest.`, { check, severity: "error" });
    return;
  }

  const fault = diagnose(field, kind, cluster);
  const api = fault && servedApis(kind, cluster, fault.version)[0];
  if (!fault || !api) return;
  // No apiVersion means the core group, except in an owner reference, where the server demands one.
  if (fault.type === "absent" && api.group === "" && use !== "owner") return;

  // The autoscaler looks its target up by group and kind alone.
  const lost = scales && (groupless ? api.group !== "" : !field.string?.startsWith(`${api.group}/`));
  const refused = use === "owner" && fault.type === "absent";
  const risk = fault.type === "foreign" ? `First check that this means the built-in ${kind}.` : REPAIR_RISKS[use];
  const effect = lost ? `, so the autoscaler never finds its ${kind}` : "";
  const edits = [field.set(api.apiVersion, { before: "kind" })];
  report(field, `${fault.cause}${effect}. Use ${api.apiVersion}.${risk ? ` ${risk}` : ""}`, {
    check,
    severity: (lost && fault.type !== "foreign") || refused ? "error" : "warning",
    ...(risk ? { unsafe: edits } : { safe: edits }),
  });
}
