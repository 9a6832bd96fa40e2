import type { Reading } from "../../engine/reading.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster } from "../../plugin/index.ts";
import type { Rope } from "../../text/rope.ts";
import type { Splice } from "../../text/splice.ts";
import { strandsOf } from "../strands.ts";

/**
 * Once an object has moved, the removed versions in the branches for older clusters follow it. They no longer fit its
 * fields, and `helm template` without a cluster may take them.
 */
export function withDeadVersionsMoved(
  rope: Rope,
  { document, resources: [resource] }: Reading,
  cluster: Cluster,
): Rope {
  const { apiVersion, kind } = resource ?? {};
  if (apiVersion === undefined || kind === undefined || !cluster.serves(apiVersion, kind)) return rope;
  const splices: Splice[] = [];
  for (const { start, end, dead } of document.structure.statements) {
    const branch = dead ? rope.text.slice(start, end) : "";
    const found = /(?<=^apiVersion:[ \t]*["']?)[\w./]+/m.exec(branch);
    // A branch with a kind of its own holds a whole object for those clusters.
    if (!found || /^kind:/m.test(branch) || !retirement(cluster, found[0], kind)) continue;
    const at = start + found.index;
    splices.push({ start: at, end: at + found[0].length, text: apiVersion });
  }
  return splices.length === 0 ? rope : rope.edited(strandsOf(rope.text, splices));
}
