// A route also gets the requests of any Ingress below it that has no routes. That can make it unsafe, or rule it out.
import { PREFIX } from "../annotations.ts";
import { hasVariable, type Ingress, isCanary, type Location, protectionsOf, UNKNOWN_HOST } from "../nginx/ingress.ts";
import { catches, rewriteOf } from "../nginx/paths.ts";
import { locationsOf } from "../nginx/server.ts";
import { Reasons } from "../reasons.ts";
import type { Run } from "../run.ts";
import { draftOf } from "./draft.ts";
import { isConverted } from "./existing.ts";

interface Overlap {
  readonly other: Ingress;
  readonly mine: Location;
  readonly theirs: Location;
  /** The route would open a way to what `other` guards, if it guards anything. */
  readonly exposes: boolean;
}

export function verdictOf(ingress: Ingress, run: Run): Reasons {
  return run.once(verdictOf, ingress, () => {
    const reasons = new Reasons().include(ownReasons(ingress, run));
    if (reasons.stops.length > 0) return reasons;
    const overlap = overlapsOf(ingress, run).find(({ other }) => !isSafe(other, run, new Set([ingress.id])));
    if (overlap) {
      reasons.differ(
        `Until Ingress ${overlap.other.name} has routes too, ${overlap.mine.path} here also gets its requests for ${describe(overlap.theirs)}.`,
      );
    }
    return reasons;
  });
}

function ownReasons(ingress: Ingress, run: Run): Reasons {
  return run.once(ownReasons, ingress, () => {
    const reasons = new Reasons().include(draftOf(ingress, run).reasons);
    if (reasons.stops.length > 0) return reasons;
    for (const { other, mine, theirs, exposes } of overlapsOf(ingress, run)) {
      const key = protectionsOf(other)[0]?.replace(PREFIX, "");
      const mayHide = other.unread?.[1] === "annotations";
      if (!exposes || !(key || mayHide)) continue;
      const guard = key ? `protects with ${key}` : "may protect with an annotation that a template fills in";
      const message = `No route is written, since ${mine.path} would get the requests for ${describe(theirs)}, which Ingress ${other.name} ${guard}. Give that Ingress a protected route first.`;
      reasons.stop("protection", mine.at ?? [], message);
      break;
    }
    const open = strangersOf(ingress, run).find(({ other, host }) => !run.server(other, host).rootOwner);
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
  const { stops, differences } = ownReasons(ingress, run);
  if (stops.length + differences.size > 0) return false;
  return overlapsOf(ingress, run).every(({ other }) => isSafe(other, run, seen));
}

function overlapsOf(ingress: Ingress, run: Run): Overlap[] {
  return run.once(overlapsOf, ingress, () => {
    const overlaps: Overlap[] = [];
    const compare = (ownHost: string, other: Ingress, host: string) => {
      if (isCanary(other) || isConverted(other, run)) return;
      const [server, theirServer] = [run.server(ingress, ownHost), run.server(other, host)];
      for (const mine of locationsOf(ingress, server)) {
        for (const theirs of locationsOf(other, theirServer)) {
          const isBelow = catches(
            mine,
            theirs,
            !!(server.regexFrom ?? theirServer.regexFrom),
            !!rewriteOf(ingress, mine),
          );
          // On another host, a path is new to the world only if the same Service answers it.
          const { service = "" } = theirs.backend ?? {};
          const isShared =
            (mine.backend?.service === service || hasVariable(service)) &&
            (ingress.namespace === other.namespace || hasVariable(other.namespace ?? ""));
          if (host === ownHost) {
            if (isBelow) overlaps.push({ other, mine, theirs, exposes: true });
          } else if (host === UNKNOWN_HOST) {
            // Two Ingresses with one path are taken to be for two hosts.
            if (isBelow && mine.path !== theirs.path) overlaps.push({ other, mine, theirs, exposes: isShared });
          } else if (isBelow || catches(theirs, mine, !!theirServer.regexFrom)) {
            overlaps.push({ other, mine, theirs, exposes: isShared });
          }
        }
      }
    };
    for (const ownHost of ingress.hosts.keys()) {
      for (const host of [ownHost, UNKNOWN_HOST]) {
        for (const other of run.neighbours(ingress, host)) compare(ownHost, other, host);
      }
    }
    for (const { ownHost, other, host } of strangersOf(ingress, run)) compare(ownHost, other, host);
    return overlaps;
  });
}

/** nginx picks a host and stays with it. A Gateway may go on to a wildcard's routes, or to those without a host. */
function strangersOf(ingress: Ingress, run: Run): { ownHost: string; other: Ingress; host: string }[] {
  const wide = [...ingress.hosts.keys()].filter((host) => host === "" || host.startsWith("*"));
  return wide.flatMap((ownHost) =>
    [...new Set([...ingress.hosts.keys(), ...run.hosts()])]
      .filter((host) => host !== ownHost && host !== "" && host !== UNKNOWN_HOST && host.endsWith(ownHost.slice(1)))
      .flatMap((host) => run.server(ingress, host).members.map((other) => ({ ownHost, other, host }))),
  );
}

function describe({ host, path }: Location): string {
  return host === UNKNOWN_HOST ? path : host + path;
}
