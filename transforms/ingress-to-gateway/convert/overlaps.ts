// A route for `/` also gets the requests for `/admin`, for as long as the Ingress of `/admin` has no route.
import { indexBy } from "../../shared/lists.ts";
import { otherController, shareController } from "../nginx/class.ts";
import { type Ingress, isCanary, type Location } from "../nginx/ingress.ts";
import { catches, patternOf, rewriteOf } from "../nginx/paths.ts";
import { locationsOf, pathsNear } from "../nginx/server.ts";
import type { Run } from "../run.ts";
import { ANY, hasVariable, mayBeEqual } from "../variables.ts";
import { draftOf } from "./draft.ts";
import { isConverted, routesInFront } from "./existing.ts";
import { existingParents, isAttachedTo } from "./listeners.ts";
import { guardOf } from "./protections.ts";

export interface Overlap {
  readonly other: Ingress;
  readonly mine: Location;
  readonly theirs: Location;
  /** The route would open a way to what `other` guards, if it guards anything. */
  readonly exposes: boolean;
}

/** Another Ingress, whose requests for `host` may reach the routes for `ownHost`. */
interface Rival {
  readonly other: Ingress;
  readonly host: string;
  readonly ownHost: string;
  /** `perhaps`: the files do not say whether the two meet. `wider`: `ownHost` is a wildcard, or no host at all. */
  readonly relation: "same" | "perhaps" | "wider";
}

export function overlapsOf(ingress: Ingress, run: Run): Overlap[] {
  return run.once(overlapsOf, ingress, () =>
    [...ingress.hosts.keys()]
      .flatMap((ownHost) => [...rivalsOn(ownHost, ingress, run), ...rivalsUnder(ownHost, ingress, run)])
      .filter(({ other }) => !isCanary(other) && (guardOf(other, run) || !isConverted(other, run)))
      .flatMap((rival) => compare(ingress, rival, run)),
  );
}

function rivalsOn(ownHost: string, ingress: Ingress, run: Run): Rival[] {
  const server = run.server(ingress, ownHost);
  const near = locationsOf(ingress, server).flatMap((mine) => pathsNear(patternOf(mine, !!server.regexFrom), server));
  const owners = [...new Set(near.map(({ owner }) => owner))].filter((owner) => owner !== ingress);
  const rivals = owners.map((other): Rival => ({ other, host: ownHost, ownHost, relation: "same" }));
  if (ownHost === "") return rivals;
  // What looks like a copy for another environment, or like another controller's, still counts if it is guarded.
  const guarded = run.once(rivalsOn, "", () => {
    const byHost = indexBy(
      run.everyIngress.filter((each) => guardOf(each, run)),
      ({ hosts }) => hosts.keys(),
    );
    return { byHost, variable: [...byHost.keys()].filter(hasVariable) };
  });
  const hosts = new Set([ownHost, ...(hasVariable(ownHost) ? guarded.byHost.keys() : guarded.variable)]);
  for (const host of [...hosts].filter((each) => mayBeEqual(each, ownHost))) {
    for (const other of guarded.byHost.get(host) ?? []) {
      const isCounted =
        other.id === ingress.id ||
        (host === ownHost && run.isNeighbour(ingress, other) && !otherController(other, run));
      if (!isCounted && shareController(ingress, other)) rivals.push({ other, host, ownHost, relation: "perhaps" });
    }
  }
  return rivals;
}

/** nginx picks a host and stays with it. A Gateway may go on to a wildcard's routes, or to those without a host. */
export function rivalsUnder(ownHost: string, ingress: Ingress, run: Run): Rival[] {
  if (ownHost !== "" && !ownHost.startsWith("*")) return [];
  return [...new Set([...ingress.hosts.keys(), ...run.hosts()])]
    .filter(
      (host) =>
        host !== ownHost &&
        host !== "" &&
        mayBeEqual(
          host,
          ownHost.replace(/^\*?/, () => ANY),
        ),
    )
    .flatMap((host) => run.server(ingress, host).members.map((other) => ({ other, host, ownHost, relation: "wider" })));
}

function compare(ingress: Ingress, rival: Rival, run: Run): Overlap[] {
  const { other, host, ownHost, relation } = rival;
  const [server, theirServer] = [run.server(ingress, ownHost), run.server(other, host)];
  const isRegex = !!(server.regexFrom ?? theirServer.regexFrom);
  return locationsOf(ingress, server).flatMap((mine) =>
    locationsOf(other, theirServer).flatMap((theirs) => {
      const isBelow = catches(mine, theirs, isRegex, !!rewriteOf(ingress, mine));
      const overlaps = {
        same: isBelow,
        // Two Ingresses with one path are taken to be alternatives, which never meet.
        perhaps: isBelow && mine.path !== theirs.path,
        wider: isBelow || catches(theirs, mine, !!theirServer.regexFrom),
      }[relation];
      if (!overlaps) return [];
      const { service = "" } = theirs.backend ?? {};
      const isSameService =
        mayBeEqual(mine.backend?.service ?? "", service) &&
        mayBeEqual(ingress.namespace ?? ANY, other.namespace ?? ANY);
      // A route for `/admin` does not take `/ADMIN`, which the regular expression did.
      if (isShielded(ingress, rival, theirs, isRegex && isSameService, run)) return [];
      // On another host, a path is new to the world only if the same Service answers it.
      return [{ other, mine, theirs, exposes: host === ownHost || isSameService }];
    }),
  );
}

/** Whether their path has a route of its own on every hostname and listener that this Ingress's routes will have. */
function isShielded(ingress: Ingress, rival: Rival, theirs: Location, needsRegex: boolean, run: Run): boolean {
  const { other, host, ownHost } = rival;
  const { aliases } = run.server(ingress, ownHost);
  return draftOf(ingress, run)
    .sites.filter((site) => site.host === ownHost || aliases.includes(site.host))
    .every((site) => {
      const routes = routesInFront(other, theirs, site.host === ownHost ? host : site.host, needsRegex, run);
      const parents = routes.length > 0 && existingParents(ingress, site, run);
      return parents && isAttachedTo(routes, [...parents.secure, ...(site.plainRules ? [] : parents.plain)], ingress);
    });
}
