import type { Cluster } from "../plugin/index.ts";
import type { Notice } from "./format.ts";

/** Says that the target no longer serves this version, and what takes its place. Undefined when it is served. */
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

/** Warns of the removed versions, found line by line, in a text that an obstacle keeps from being migrated. */
export function retirementNotices(text: string, start: number, cluster: Cluster, obstacle: string): Notice[] {
  const keys = [...text.matchAll(/^(?:---|([ \t>-]*)(apiVersion|kind):[ \t]*["']?)([\w./-]*)/gm)];
  return keys.flatMap((match, index): Notice[] => {
    const [whole, indent, key, apiVersion = ""] = match;
    if (key !== "apiVersion") return [];
    const kind = [keys[index + 1], keys[index - 1]].find(
      (other) => other?.[2] === "kind" && other[1]?.length === indent?.length,
    );
    const problem = retirement(cluster, apiVersion, kind?.[3] || undefined);
    if (!problem) return [];
    const offset = start + match.index + whole.length - apiVersion.length;
    const message = `${problem}, and ${obstacle}: migrate it by hand`;
    return [{ offset, topic: "retired-version", severity: "warning", message }];
  });
}
