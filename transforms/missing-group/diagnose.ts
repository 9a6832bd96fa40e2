import type { Api, Cluster, Field } from "../../src/plugin/index.ts";

/** What is wrong with the `apiVersion` of a built-in kind. */
export interface Fault {
  /** `version` is an unknown version of the right group. `foreign` is a group that could be another tool's. */
  readonly type: "absent" | "no-group" | "wrong-group" | "version" | "foreign";
  /** The version that is written, if there is one. */
  readonly version: string | undefined;
  readonly cause: string;
}

const VERSION = /^v\d+((alpha|beta)\d+)?$/;

/** Undefined when the field is right, is not known, or may name a custom resource. */
export function diagnose(field: Field, kind: string, cluster: Cluster): Fault | undefined {
  const apis = cluster.apis(kind);
  // A kind that is not served yet, such as Eviction or Workload, may well be another API's.
  const isEstablished = ({ apiVersion, removed }: Api) =>
    cluster.serves(apiVersion, kind) || (removed !== undefined && cluster.atLeast(removed));
  if (field.state === "unknown" || !apis.some(isEstablished)) return undefined;
  const text = field.state === "absent" ? "" : field.text;
  if (text === undefined) return undefined;
  if (text === "") return { type: "absent", version: undefined, cause: "The apiVersion is missing" };
  // Clients read `/v1` as `v1`.
  if (cluster.api(text.replace(/^\/(?=[^/]*$)/, ""), kind)) return undefined;

  const { group, version } = split(text);
  const shown = field.substituted ? "The apiVersion" : `The apiVersion ${JSON.stringify(text)}`;
  const fault = (type: Fault["type"], cause: string) => ({ type, version, cause: `${shown} ${cause}` });
  const groups = apis.map((api) => api.group);
  if (groups.includes(group)) {
    if (version === undefined) return fault("no-group", "is not of the form group/version");
    if (apis.some((api) => api.group === group && api.version === version)) {
      return fault("wrong-group", "is misspelt");
    }
    // `extensions/v1` is a slip between two groups, since no version will be added to a group that a kind has left.
    const left = apis.every((api) => api.group !== group || api.removed !== undefined);
    return fault(left ? "wrong-group" : "version", `is not a version of ${kind}`);
  }
  if (group === "") return fault("no-group", `names the core group, which has no kind ${kind}`);
  if (cluster.apis().some((api) => api.group === group))
    return fault("wrong-group", `names a group that has no kind ${kind}`);
  if (groups.some((real) => misspells(group, real))) return fault("wrong-group", "names a group that does not exist");
  // The group of a custom resource must have a dot.
  return group.includes(".") ? undefined : fault("foreign", "does not name a Kubernetes API group");
}

/** The versions of a kind that the target serves, the one to prefer first. */
export function servedApis(kind: string, cluster: Cluster, version?: string): Api[] {
  const rank = (api: Api) =>
    (api.deprecated !== undefined && cluster.atLeast(api.deprecated) ? 8 : 0) +
    (api.version === version ? 0 : 4) +
    (cluster.successor(api)?.apiVersion === api.apiVersion ? 0 : 2) +
    (api.group === "" ? 0 : 1);
  return cluster
    .apis(kind)
    .filter((api) => cluster.serves(api.apiVersion, kind))
    .sort((a, b) => rank(a) - rank(b));
}

/** Takes the parts in any order and case: `v1/apps`, `Apps/V1`, `apps/`, `/apps/v1`. */
function split(text: string): { group: string; version: string | undefined } {
  const parts = text
    .toLowerCase()
    .split("/")
    .map((part) => part.trim())
    .filter(Boolean);
  const version = parts.find((part) => VERSION.test(part));
  return { group: parts.find((part) => part !== version) ?? "", version };
}

function misspells(written: string, real: string): boolean {
  if (real === "") return written === "core" || written === "api";
  const [short] = real.split(".");
  return [short, `${short}.k8s.io`, real.replace(".k8s.io", "")].includes(written) || oneSlipApart(written, real);
}

/** One letter is added, dropped, changed or swapped with the next. */
function oneSlipApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  const swapped = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
  return swapped || x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1);
}
