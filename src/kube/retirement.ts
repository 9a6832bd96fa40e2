import type { Cluster } from "../plugin/index.ts";

/**
 * A sentence without its final period, which says that the target no longer serves this version and what takes its
 * place. Undefined when it is served.
 */
export function retirement(cluster: Cluster, apiVersion: string, kind: string | undefined): string | undefined {
  const apis = cluster.apis(kind).filter((api) => api.apiVersion === apiVersion);
  const [api] = apis;
  // A version that lost its kinds may come back for new ones, which a stock cluster leaves off.
  const isGone = apis.some(({ removed }) => removed !== undefined && cluster.atLeast(removed));
  if (!api || !isGone || apis.some((each) => cluster.serves(apiVersion, each.kind))) return undefined;
  if (kind === undefined) return `${apiVersion} is not served by ${cluster.release}`;
  const successor = cluster.successor(api);
  return `${apiVersion} ${kind} was removed in ${api.removed} (${successor ? `use ${successor.apiVersion}` : "it has no successor"})`;
}
