import { type Api, type Context, defineTransform, type Resource } from "../../src/plugin/index.ts";
import { checkAuditPolicy } from "./audit-policy.ts";
import { FAMILIES } from "./families.ts";
import { inWords } from "./fields.ts";
import { Migration } from "./migration.ts";
import { remedyWithoutSuccessor } from "./no-successor.ts";
import { page } from "./page.ts";

export default defineTransform({
  name: "removed-api",
  description: "Move objects from removed and deprecated API versions to ones that the target serves.",
  options: {
    defaults: {
      description: "Where a default changed: write out the old one, or take the new one and list what will differ.",
      choices: ["old", "new"],
      default: "old",
    },
    selector: {
      description:
        "The labels of a new selector: all of the pod's, as a live object has, or only those that carry no version.",
      choices: ["all", "stable"],
      default: "all",
    },
  },
  page,
  resource(resource, context) {
    const { apiVersion, kind } = resource;
    if (apiVersion === undefined || kind === undefined) return;
    const { cluster } = context;
    const api = cluster.api(apiVersion, kind);
    if (!api) return checkAuditPolicy(resource, context);

    if (!cluster.atLeast(api.introduced)) return reportTooNew(resource, api, context);
    const removed = api.removed !== undefined && cluster.atLeast(api.removed);
    const deprecated = api.deprecated !== undefined && cluster.atLeast(api.deprecated);
    if (!removed && !deprecated) return repair(resource, api, context);

    const cause = removed ? `${apiVersion} was removed in ${api.removed}` : deprecation(api);
    const severity = removed ? "error" : "warning";
    const successor = cluster.successor(api);
    if (successor && successor.apiVersion !== apiVersion) {
      const migration = new Migration(resource, api, successor, context);
      const version = resource.at("apiVersion");
      migration.change(version, `move to ${successor.apiVersion}`, version.set(successor.apiVersion));
      FAMILIES.get(kind)?.(migration);
      report(migration, cause, severity);
    } else {
      context.report(resource.at("apiVersion"), `${cause}: ${remedyWithoutSuccessor(resource, api, cluster)}`, {
        severity,
      });
    }
  },
});

function deprecation({ apiVersion, kind, deprecated, removed }: Api): string {
  return `${apiVersion} ${kind} is deprecated since ${deprecated}${removed ? ` and goes in ${removed}` : ""}`;
}

function reportTooNew(resource: Resource, api: Api, { cluster, report }: Context): void {
  const older = cluster.apis(api.kind).findLast(({ apiVersion, kind }) => cluster.serves(apiVersion, kind));
  const remedy = `${older ? `write it as ${older.apiVersion}, or ` : ""}raise --target if the cluster is newer`;
  const message = `${cluster.release} does not serve ${api.apiVersion} ${api.kind}, which arrives in ${api.introduced}`;
  report(resource.at("apiVersion"), `${message}: ${remedy}`, { severity: "error" });
}

/** Finishes a migration that stopped at the `apiVersion`. */
function repair(resource: Resource, api: Api, context: Context): void {
  const family = FAMILIES.get(api.kind);
  if (!family) return;
  const migration = new Migration(resource, api, api, context);
  family(migration);
  report(migration, `this is ${api.apiVersion} in the form of an older version`, "error");
}

function report(migration: Migration, cause: string, severity: "error" | "warning"): void {
  const { context, edits, warnings, steps, doubts, obstacles } = migration;
  if (!migration.cause) return;
  const message = `${cause}: ${[inWords(steps), ...obstacles, ...doubts].filter(Boolean).join("; ")}`;
  const fix = obstacles.size > 0 ? {} : doubts.size > 0 ? { unsafe: edits, warnings } : { safe: edits, warnings };
  context.report(migration.cause, message, { severity, ...fix, ...(migration.repairing && { at: "key" }) });
}
