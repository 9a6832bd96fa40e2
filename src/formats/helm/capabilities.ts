// What `.Capabilities` tells a chart in each of the places where it may be rendered.
import type { Cluster } from "../../plugin/index.ts";
import { Dict, format, type GoValue, type Origin, Text, Unknown } from "./go/values.ts";

/**
 * Where a chart is rendered:
 * - `install`: on the target cluster.
 * - `vendor`: on the target with a suffix to its version, as on EKS and GKE.
 * - `offline`: by `helm template`, without a cluster.
 * - `anywhere`: on any cluster of any release.
 */
export type Scenario = "install" | "vendor" | "offline" | "anywhere";

export function kubeVersion({ release }: Cluster, scenario: Scenario): string {
  return scenario === "vendor" ? `v${release}.1-eks-1` : `v${release}.0`;
}

/** Undefined for a group that is not built in. */
export function hasApi(cluster: Cluster, scenario: Scenario, name: string): boolean | undefined {
  const kind = /\/([A-Z]\w*)$/.exec(name)?.[1];
  const apiVersion = kind ? name.slice(0, -kind.length - 1) : name;
  const apis = cluster.apis(kind).filter((api) => api.apiVersion === apiVersion);
  if (apis.length === 0) return cluster.apis().some(({ group }) => name.startsWith(`${group}/`)) ? false : undefined;
  // Helm's own list has no kinds, and has the removed versions too.
  if (scenario === "offline") return kind === undefined && !name.startsWith("apiregistration");
  return apis.some((api) => cluster.serves(apiVersion, api.kind));
}

/** `other` is what `Has` answers for a group that is not built in. `onAsked` is told where each name is written. */
export function capabilities(
  cluster: Cluster,
  scenario: Scenario,
  other: GoValue,
  onAsked?: (origins: readonly Origin[]) => void,
): GoValue {
  if (scenario === "anywhere") return new Unknown("the cluster");
  const version = kubeVersion(cluster, scenario);
  const [major = "", minor = ""] = cluster.release.split(".");
  const has = (name: GoValue) => {
    if (name instanceof Text) onAsked?.(name.origins);
    return hasApi(cluster, scenario, format(name)) ?? other;
  };
  const parts = {
    Version: version,
    GitVersion: version,
    Major: major,
    Minor: minor + (scenario === "vendor" ? "+" : ""),
  };
  return Dict.partial({
    KubeVersion: Object.assign(Dict.partial(parts), { printed: version }),
    APIVersions: Dict.partial({ Has: has }),
  });
}
