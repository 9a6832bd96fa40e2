// What `.Capabilities` tells a chart in each of the places where it may be rendered.
import type { Cluster } from "../../plugin/index.ts";
import { Dict, format, type GoValue, type Origin, Text, Unknown } from "./go/values.ts";

/**
 * `vendor` is a cluster whose version has a suffix, as on EKS and GKE. `offline` is `helm template` without a cluster.
 * `anywhere` is any cluster of any release.
 */
export type Setting = "install" | "vendor" | "offline" | "anywhere";

export function kubeVersion({ release }: Cluster, setting: Setting): string {
  return setting === "vendor" ? `v${release}.1-eks-1` : `v${release}.0`;
}

/** Undefined for a group that is not built in. */
export function hasApi(cluster: Cluster, setting: Setting, name: string): boolean | undefined {
  const kind = /\/([A-Z]\w*)$/.exec(name)?.[1];
  const apiVersion = kind ? name.slice(0, -kind.length - 1) : name;
  const apis = cluster.apis(kind).filter((api) => api.apiVersion === apiVersion);
  if (apis.length === 0) return cluster.apis().some(({ group }) => name.startsWith(`${group}/`)) ? false : undefined;
  // Helm's own list has no kinds, and has the removed versions too.
  if (setting === "offline") return kind === undefined && !name.startsWith("apiregistration");
  return apis.some((api) => cluster.serves(apiVersion, api.kind));
}

/** `other` is the answer about groups that are not built in. */
export function capabilities(
  cluster: Cluster,
  setting: Setting,
  other: GoValue,
  onAsked?: (origins: readonly Origin[]) => void,
): GoValue {
  if (setting === "anywhere") return new Unknown("the cluster");
  const version = kubeVersion(cluster, setting);
  const [major = "", minor = ""] = cluster.release.split(".");
  const has = (name: GoValue) => {
    if (name instanceof Text) onAsked?.(name.origins);
    return hasApi(cluster, setting, format(name)) ?? other;
  };
  const parts = {
    Version: version,
    GitVersion: version,
    Major: major,
    Minor: minor + (setting === "vendor" ? "+" : ""),
  };
  return partly({
    KubeVersion: Object.assign(partly(parts), { printed: version }),
    APIVersions: partly({ Has: has }),
  });
}

/** One of Helm's objects, of which only these fields are modelled. */
export function partly(fields: Readonly<Record<string, GoValue>>): Dict {
  return Object.assign(new Dict(Object.entries(fields)), { isPartial: true });
}
