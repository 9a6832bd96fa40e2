// Weighs an Ingress's draft against the Ingresses that get no routes. That can make it unsafe, or rule it out.
import type { Ingress } from "../nginx/ingress.ts";
import { Reasons } from "../reasons.ts";
import type { Run } from "../run.ts";
import { draftOf } from "./draft.ts";
import { isConverted } from "./existing.ts";
import { existingParents } from "./listeners.ts";
import { overlapsOf, rivalsUnder } from "./overlaps.ts";
import { guardOf } from "./protections.ts";

/** Another Ingress that must get its routes too, and what differs until it has them. */
interface Reliance {
  readonly other: Ingress;
  readonly difference: string;
}

export function verdictOf(ingress: Ingress, run: Run): Reasons {
  return run.once(verdictOf, ingress, () => {
    const reasons = new Reasons().include(ownReasons(ingress, run));
    if (reasons.stops.length > 0) return reasons;
    const seen = new Set([ingress.id]);
    const unmet = reliancesOf(ingress, run).find(({ other }) => !isSafe(other, run, seen));
    if (unmet) reasons.differ(`Until Ingress ${unmet.other.name} has routes too, ${unmet.difference}.`);
    return reasons;
  });
}

function ownReasons(ingress: Ingress, run: Run): Reasons {
  return run.once(ownReasons, ingress, () => {
    const reasons = new Reasons().include(draftOf(ingress, run).reasons);
    if (reasons.stops.length > 0) return reasons;
    const exposure = overlapsOf(ingress, run).find(({ other, exposes }) => exposes && guardOf(other, run));
    if (exposure) {
      const { other, mine, theirs } = exposure;
      const remedy = isConverted(other, run)
        ? "Make its route take that whole path, on the same Gateway, listeners and hostnames"
        : "Give that Ingress a protected route first";
      const message = `No route is written, since ${mine.path} would get the requests for ${theirs.host}${theirs.path}, which Ingress ${other.name} ${guardOf(other, run)}. ${remedy}.`;
      reasons.stop("protection", mine.at ?? [], message);
    }
    const open = [...ingress.hosts.keys()]
      .flatMap((host) => rivalsUnder(host, ingress, run))
      .find(({ other, host }) => !run.server(other, host).rootOwner);
    if (open) {
      reasons.differ(
        `A Gateway may send the unmatched paths of ${open.host} here. ingress-nginx answered them with 404.`,
      );
    }
    return reasons;
  });
}

/** Whether it gets routes without `--unsafe`, as do all the Ingresses that its routes rely on. */
function isSafe(ingress: Ingress, run: Run, seen: Set<string>): boolean {
  if (seen.has(ingress.id)) return true;
  seen.add(ingress.id);
  if (run.leftAlone.has(ingress.id)) return false;
  const { stops, differences } = ownReasons(ingress, run);
  if (stops.length + differences.size > 0) return false;
  return reliancesOf(ingress, run).every(({ other }) => isSafe(other, run, seen));
}

function reliancesOf(ingress: Ingress, run: Run): Reliance[] {
  return run.once(reliancesOf, ingress, () => {
    const forPaths = overlapsOf(ingress, run).map(({ other, mine, theirs }) => ({
      other,
      difference: `the route for ${mine.path} also gets its requests for ${theirs.host}${theirs.path}`,
    }));
    // The ReferenceGrant for a certificate is written beside the Ingress that names it.
    const forCertificates = draftOf(ingress, run).sites.flatMap((site) => {
      const { owner, secret } = site.certificate ?? {};
      if (!owner || !secret || owner.namespace === ingress.namespace) return [];
      if (isConverted(owner, run) || existingParents(ingress, site, run)) return [];
      return [{ other: owner, difference: `the Gateway may not read its certificate ${secret}, so HTTPS fails` }];
    });
    return [...forPaths, ...forCertificates];
  });
}
