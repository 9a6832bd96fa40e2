import { defineTransform, Migration, type MigrationGoal, Operator } from "../../src/plugin/index.ts";
import { reaches } from "../shared/releases.ts";
import { migrateFields } from "./fields.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { rules } from "./rules.ts";

const GROUP = "gateway.networking.k8s.io/";
const DRAFT = "networking.x-k8s.io/v1alpha1";
const NEWEST = "1.6";

/** A version, the release that brought it, and the first release in which neither channel serves it. */
type Version = readonly [name: string, since: string, until?: string];

const CORE: readonly Version[] = [
  ["v1alpha2", "0.4", "0.8"],
  ["v1beta1", "0.5"],
  ["v1", "1.0"],
];
const LAYER_4: readonly Version[] = [
  ["v1alpha2", "0.4"],
  ["v1", "1.6"],
];

/** Each kind's versions, oldest first. */
const VERSIONS = new Map<string, readonly Version[]>([
  ["Gateway", CORE],
  ["GatewayClass", CORE],
  ["HTTPRoute", CORE],
  [
    "GRPCRoute",
    [
      ["v1alpha2", "0.6", "1.2"],
      ["v1", "1.1"],
    ],
  ],
  ["TCPRoute", LAYER_4],
  ["UDPRoute", LAYER_4],
  // Its v1alpha3 is as strict as v1 and came only one release earlier, so nothing is moved to it.
  [
    "TLSRoute",
    [
      ["v1alpha2", "0.4"],
      ["v1alpha3", "1.5"],
      ["v1", "1.5"],
    ],
  ],
  [
    "BackendTLSPolicy",
    [
      ["v1alpha2", "1.0", "1.1"],
      ["v1alpha3", "1.1"],
      ["v1", "1.4"],
    ],
  ],
  // Its v1 gains nothing: v1beta1 is not deprecated, and every release since 0.6 serves it.
  [
    "ReferenceGrant",
    [
      ["v1alpha2", "0.5", "1.2"],
      ["v1beta1", "0.6"],
    ],
  ],
  [
    "ReferencePolicy",
    [
      ["v1alpha2", "0.4", "0.6"],
      ["v1beta1", "0.6"],
    ],
  ],
]);

const DRAFT_KINDS = new Set([
  "BackendPolicy",
  "Gateway",
  "GatewayClass",
  "HTTPRoute",
  "TCPRoute",
  "TLSRoute",
  "UDPRoute",
]);

const operator = new Operator({
  name: "Gateway API",
  release: NEWEST,
  reference: "https://gateway-api.sigs.k8s.io/reference/spec/",
  outline,
  rules,
});

export default defineTransform({
  name: "gateway-api",
  description: "Move Gateway API resources to the versions that have graduated.",
  options: {
    release: {
      description: "The Gateway API release whose CRDs the cluster has. No kind moves to a version that came later.",
      choices: ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", NEWEST],
      default: NEWEST,
    },
  },
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition"],
  concerns: (apiVersion) => apiVersion.startsWith(GROUP) || apiVersion === DRAFT,
  isOld: ({ apiVersion = "", kind = "" }) =>
    removalMessage(apiVersion, kind, NEWEST) !== undefined || goalOf(apiVersion, kind, NEWEST) !== undefined,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const release = context.options.release ?? NEWEST;
    const removed = removalMessage(apiVersion, kind, release);
    if (removed) {
      const severity = operator.isServed(context, resource) ? "warning" : "error";
      context.report(resource.at(apiVersion === DRAFT ? "apiVersion" : "kind"), removed, {
        check: "removed-kind",
        severity,
      });
    }
    if (removed || apiVersion === DRAFT) return;

    const goal = goalOf(apiVersion, kind, release);
    const migration = new Migration(
      resource,
      context,
      goal ?? { cause: `This ${kind} has fields that Gateway API ${release} no longer has.`, check: "old-field" },
    );
    migrateFields(migration, release);
    // The alpha versions of these kinds are still served, with looser rules.
    const lenient = ["TCPRoute", "TLSRoute", "UDPRoute"].includes(kind);
    operator.report(migration, { lenient, olderRelease: release !== NEWEST });
  },
});

/** Undefined unless the kind is gone from the release. */
function removalMessage(apiVersion: string, kind: string, release: string): string | undefined {
  if (apiVersion === DRAFT && DRAFT_KINDS.has(kind)) {
    return `${apiVersion} was removed in Gateway API 0.5. Rewrite this for ${GROUP}v1, where each route names its Gateways in parentRefs.`;
  }
  if (apiVersion.startsWith(GROUP) && kind === "BackendLBPolicy" && reaches(release, "1.3")) {
    return "BackendLBPolicy was removed in Gateway API 1.3. Rewrite this as an XBackendTrafficPolicy.";
  }
  return undefined;
}

/** Undefined unless the release has a later version of the kind. */
function goalOf(apiVersion: string, kind: string, release: string): MigrationGoal | undefined {
  const versions = VERSIONS.get(kind) ?? [];
  const from = versions.find(([name]) => GROUP + name === apiVersion);
  const to = versions.findLast(([, since]) => reaches(release, since));
  if (!from || !to || versions.indexOf(from) >= versions.indexOf(to)) return undefined;
  const [, , until] = from;
  const [name, since] = to;
  const isRefused = until !== undefined && reaches(release, until);
  const cause = `${apiVersion} ${isRefused ? `is not served by Gateway API ${release}` : `was superseded in Gateway API ${since}`}.`;
  return { to: GROUP + name, cause, check: "version", severity: isRefused ? "error" : "warning" };
}
