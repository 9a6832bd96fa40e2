import { retirement } from "../kube/retirement.ts";
import type { Cluster } from "../plugin/index.ts";
import type { Notice } from "./format.ts";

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
    const message = `${problem}, but ${obstacle}. Migrate it by hand.`;
    return [{ offset, topic: "retired-version", severity: "warning", message }];
  });
}
