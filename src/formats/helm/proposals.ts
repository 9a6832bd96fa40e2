import type { Proposal } from "../../engine/types.ts";

/** An `accept` that applies no fix, and lists those that were offered. */
export function declineInto(offered: Proposal[]): (proposal: Proposal) => boolean {
  return (proposal) => {
    offered.push(proposal);
    return false;
  };
}
