import {
  type Api,
  type Cluster,
  type Context,
  defineTransform,
  type Resource,
  type Severity,
} from "../../src/plugin/index.ts";
import { ApiMigration } from "./api-migration.ts";
import { isOldAuditPolicy, migrateAuditPolicy } from "./audit-policy.ts";
import { hasNewerFields, raiseAutoscaler } from "./autoscaler-v1.ts";
import { checks } from "./checks.ts";
import { FAMILIES } from "./families.ts";
import { remedyWithoutSuccessor } from "./no-successor.ts";
import { page } from "./page.ts";
import { migrateUnmatchedKeys } from "./unmatched-keys.ts";

export default defineTransform({
  name: "removed-api",
  description: "Move objects from removed and deprecated API versions to ones that the target serves.",
  options: {
    defaults: {
      description:
        "Where a default changed: write out the old one, only if it affects a rollout or a request, or take the new one.",
      choices: ["old", "rollout", "new"],
      default: "old",
      flag: "value",
    },
    selector: {
      description:
        "The labels of a new selector: all of the pod's, as the old server chose, or only those that hold no version.",
      choices: ["all", "stable"],
      default: "all",
      flag: "value",
    },
  },
  page,
  checks,
  concerns(apiVersion, kind, cluster) {
    const api = cluster.api(apiVersion, kind);
    if (!api) return isOldAuditPolicy(apiVersion, kind);
    return FAMILIES.has(kind) || !cluster.serves(apiVersion, kind) || reasonToLeave(api, cluster) !== undefined;
  },
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const { cluster } = context;
    const api = cluster.api(apiVersion, kind);
    if (!api) return isOldAuditPolicy(apiVersion, kind) ? migrateAuditPolicy(resource, context) : undefined;
    if (!cluster.atLeast(api.introduced)) return reportTooNew(resource, api, context);

    // From then on, the pod-security transform replaces the policy.
    if (kind === "PodSecurityPolicy" && cluster.atLeast("1.25")) return;

    const reason = reasonToLeave(api, cluster);
    if (!reason)
      return hasNewerFields(resource) ? raiseAutoscaler(resource, api, context) : repair(resource, api, context);
    const successor = cluster.successor(api);
    if (!successor || successor.apiVersion === apiVersion) {
      const message = `${reason.cause} ${remedyWithoutSuccessor(api, cluster)}`;
      const severity = api.removed === undefined ? "note" : reason.severity;
      return context.report(resource.at("apiVersion"), message, { check: "no-successor", severity });
    }

    const [check = "version", migrate] = FAMILIES.get(kind) ?? [];
    const migration = new ApiMigration(resource, context, api, successor, { check, ...reason });
    migrate?.(migration);
    migrateUnmatchedKeys(migration);
    migration.report();
  },
});

function reasonToLeave(api: Api, cluster: Cluster): { cause: string; severity: Severity } | undefined {
  const { apiVersion, kind, deprecated, removed } = api;
  if (removed && cluster.atLeast(removed))
    return { cause: `${apiVersion} was removed in ${removed}.`, severity: "error" };
  if (deprecated && cluster.atLeast(deprecated)) {
    const end = removed ? `, and will be removed in ${removed}` : "";
    return { cause: `${apiVersion} ${kind} is deprecated since ${deprecated}${end}.`, severity: "warning" };
  }
  if (!cluster.serves(apiVersion, kind) && cluster.successor(api)) {
    return { cause: `${apiVersion} is not served unless the cluster enables it.`, severity: "warning" };
  }
  return undefined;
}

function reportTooNew(resource: Resource, api: Api, { cluster, report }: Context): void {
  if (cluster.assumed) {
    const message = `${api.apiVersion} ${api.kind} needs Kubernetes ${api.introduced} or later. Give --target to check it against your cluster's release.`;
    report(resource.at("apiVersion"), message, { check: "newer-api", severity: "note" });
    return;
  }
  // An alpha may have been there behind a flag before the first release that the catalogue saw it in.
  if (api.version.includes("alpha")) return;
  const older = cluster.successor(api);
  const cause = `${api.apiVersion} ${api.kind} needs Kubernetes ${api.introduced}, but the target is ${cluster.release}.`;
  const remedy = `${older ? `Use ${older.apiVersion}, or raise` : "Raise"} --target if the cluster is newer.`;
  report(resource.at("apiVersion"), `${cause} ${remedy}`, { check: "newer-api" });
}

/** Finishes a migration that stopped at the `apiVersion`. */
function repair(resource: Resource, api: Api, context: Context): void {
  const [check, migrate] = FAMILIES.get(api.kind) ?? [];
  if (!migrate) return;
  // What v1 refuses in a definition is as often a slip in a new schema as a left-over from v1beta1.
  const cause =
    check === "crd"
      ? `${api.apiVersion} does not accept this definition as it is written.`
      : `This ${api.kind} says ${api.apiVersion}, but is written as for an older version.`;
  const migration = new ApiMigration(resource, context, api, api, { cause, check, severity: "error" });
  migrate(migration);
  migration.report();
}
