import type { MigrationGoal } from "../../src/plugin/index.ts";
import { reaches } from "../shared/releases.ts";

export const NEWEST = "2.9";
export const GROUP_SUFFIX = ".toolkit.fluxcd.io/";

/** Each kind's group, its current version, and the Flux release that brought that version. */
const CURRENT = new Map<string, readonly [group: string, version: string, since: string]>([
  ["Alert", ["notification", "v1beta3", "2.2"]],
  ["Bucket", ["source", "v1", "2.4"]],
  ["GitRepository", ["source", "v1", "2.0"]],
  ["HelmChart", ["source", "v1", "2.3"]],
  ["HelmRelease", ["helm", "v2", "2.3"]],
  ["HelmRepository", ["source", "v1", "2.3"]],
  ["ImagePolicy", ["image", "v1", "2.7"]],
  ["ImageRepository", ["image", "v1", "2.7"]],
  ["ImageUpdateAutomation", ["image", "v1", "2.7"]],
  ["Kustomization", ["kustomize", "v1", "2.0"]],
  ["OCIRepository", ["source", "v1", "2.6"]],
  ["Provider", ["notification", "v1beta3", "2.2"]],
  ["Receiver", ["notification", "v1", "2.0"]],
]);

/** Whether this is the kind's current version, and the release has it. */
export function isCurrent(apiVersion: string, kind: string, release: string): boolean {
  const current = CURRENT.get(kind);
  return current !== undefined && apiVersion === current[0] + GROUP_SUFFIX + current[1] && reaches(release, current[2]);
}

/** Undefined unless the version is old and the release has its successor. */
export function versionChange(apiVersion: string, kind: string, release: string): MigrationGoal | undefined {
  const current = CURRENT.get(kind);
  if (!current) return undefined;
  const [group, version, since] = current;
  const prefix = group + GROUP_SUFFIX;
  if (!apiVersion.startsWith(prefix) || !/\/v[12](alpha|beta)[12]$/.test(apiVersion)) return undefined;
  if (!reaches(release, since)) return undefined;

  const to = prefix + version;
  if (apiVersion.includes("alpha"))
    return { to, cause: `${apiVersion} was removed before Flux 2.0.`, check: "version" };
  const lastToGo = group === "image" || group === "notification";
  const removed = apiVersion.endsWith("beta1") ? "2.7" : lastToGo ? "2.9" : "2.8";
  const refused = reaches(release, removed);
  return {
    to,
    cause: `${apiVersion} ${refused ? "was" : "is"} removed in Flux ${removed}.`,
    check: "version",
    severity: refused ? "error" : "warning",
  };
}
