import {
  type Api,
  type Cluster,
  type Context,
  defineTransform,
  type Resource,
  type Severity,
} from "../../src/plugin/index.ts";
import { checkAuditPolicy } from "./audit-policy.ts";
import { FAMILIES } from "./families.ts";
import { inWords } from "./fields.ts";
import { migrateIgnoredKeys } from "./ignored-keys.ts";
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
  checks: {
    "in-text": {
      description: "A removed API version stands in text that cannot be migrated, such as an excerpt or an HCL object.",
      topic: "retired-version",
    },
  },
  resource(resource, context) {
    const { apiVersion, kind } = resource;
    if (apiVersion === undefined || kind === undefined) return;
    const { cluster } = context;
    const api = cluster.api(apiVersion, kind);
    if (!api) return checkAuditPolicy(resource, context);

    if (!cluster.atLeast(api.introduced)) return reportTooNew(resource, api, context);
    const successor = cluster.successor(api);
    const lapse = lapseOf(api, successor, cluster);
    if (!lapse) return repair(resource, api, context);

    const { cause, severity } = lapse;
    const version = resource.at("apiVersion");
    if (successor && successor.apiVersion !== apiVersion) {
      const migration = new Migration(resource, api, successor, context);
      migration.change(version, `move to ${successor.apiVersion}`, version.set(successor.apiVersion));
      FAMILIES.get(kind)?.(migration);
      migrateIgnoredKeys(migration);
      report(migration, cause, severity);
    } else {
      context.report(version, `${cause}: ${remedyWithoutSuccessor(resource, api, cluster)}`, { severity });
    }
  },
});

/** Why an object should leave its version, if it should. */
function lapseOf(
  api: Api,
  successor: Api | undefined,
  cluster: Cluster,
): { cause: string; severity: Severity } | undefined {
  const { apiVersion, kind, deprecated, removed } = api;
  if (removed && cluster.atLeast(removed))
    return { cause: `${apiVersion} was removed in ${removed}`, severity: "error" };
  if (deprecated && cluster.atLeast(deprecated)) {
    const end = removed ? ` and goes in ${removed}` : "";
    return { cause: `${apiVersion} ${kind} is deprecated since ${deprecated}${end}`, severity: "warning" };
  }
  if (successor && !cluster.serves(apiVersion, kind)) {
    return { cause: `${apiVersion} is off unless the cluster switches it on`, severity: "warning" };
  }
  return undefined;
}

function reportTooNew(resource: Resource, api: Api, { cluster, report }: Context): void {
  // An alpha may have been there behind a flag before the first release that the catalogue saw it in.
  if (api.version.includes("alpha")) return;
  const older = cluster.successor(api);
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

function report(migration: Migration, cause: string, severity: Severity): void {
  const { context, edits, warnings, steps, doubts, obstacles } = migration;
  if (!migration.cause) return;
  const message = `${cause}: ${[inWords(steps), ...obstacles, ...doubts].filter(Boolean).join("; ")}`;
  const fix = obstacles.size > 0 ? {} : doubts.size > 0 ? { unsafe: edits, warnings } : { safe: edits, warnings };
  context.report(migration.cause, message, { severity, ...fix, ...(migration.repairing && { at: "key" }) });
}
