// The routes that an Ingress has already, from an earlier run or written by hand.

import type { Field } from "../../../src/plugin/index.ts";
import { indexBy } from "../../shared/lists.ts";
import { type Ingress, type Location, redirectOf, setting, textsOf } from "../nginx/ingress.ts";
import { keyOf, patternOf } from "../nginx/paths.ts";
import { servedPaths } from "../nginx/server.ts";
import { type Found, ROUTE_KINDS, type Run } from "../run.ts";

function allRoutes(run: Run): Found[] {
  return ROUTE_KINDS.flatMap((kind) => run.all(kind));
}

function routesFor(ingress: Ingress, host: string, run: Run): Found[] {
  const byHost = run.once(routesFor, "", () =>
    indexBy(allRoutes(run), ({ resource }) => {
      const hostnames = textsOf(resource.at("spec", "hostnames")).map(run.fill);
      return hostnames.length > 0 ? hostnames : [""];
    }),
  );
  return run.seenBy(ingress, byHost.get(host)).filter((route) => route.namespace === ingress.namespace);
}

export function routesNamed(name: string, ingress: Ingress, run: Run): Found[] {
  const byName = run.once(routesNamed, "", () => indexBy(allRoutes(run), (route) => [route.name]));
  return run.seenBy(ingress, byName.get(name)).filter((route) => route.namespace === ingress.namespace);
}

/** The paths that no route sends to their Service. */
export function unroutedPaths(ingress: Ingress, run: Run, locations = pathsOf(ingress, run)): Location[] {
  return locations.filter(
    (location) =>
      !routesFor(ingress, location.host, run).some(({ resource }) => {
        const rules = resource.at("spec", "rules").items();
        return rules.some((rule) => resource.kind === "TLSRoute" || serves(rule, location, ingress, run));
      }),
  );
}

/** The routes that take every request for one path of an Ingress on a hostname, and so keep them from other routes. */
export function routesInFront(
  ingress: Ingress,
  location: Location,
  host: string,
  needsRegex: boolean,
  run: Run,
): Found[] {
  const isWhole = (match: Field) =>
    match.entries().every(({ key }) => key === "path" || match.at("method").isMap) &&
    (!needsRegex || match.at("path", "type").string === "RegularExpression");
  return routesFor(ingress, host, run).filter(({ resource }) =>
    resource
      .at("spec", "rules")
      .items()
      .some((rule) => serves(rule, location, ingress, run, isWhole)),
  );
}

/** Every path has a route, or a route of the Ingress's name has some. The routes may have been edited since. */
export function isConverted(ingress: Ingress, run: Run): boolean {
  return run.once(isConverted, ingress, () => {
    const paths = pathsOf(ingress, run);
    const missing = unroutedPaths(ingress, run, paths).length;
    return missing < paths.length && (missing === 0 || routesNamed(ingress.name, ingress, run).length > 0);
  });
}

function pathsOf(ingress: Ingress, run: Run): Location[] {
  return [...ingress.hosts.keys()].flatMap((host) =>
    servedPaths(ingress, run.server(ingress, host)).map(([location]) => location),
  );
}

function serves(rule: Field, location: Location, ingress: Ingress, run: Run, counts = (_: Field) => true): boolean {
  const redirects = !!(redirectOf(ingress) ?? (location.isExact && setting(ingress, "app-root")));
  const backends = rule.at("backendRefs").items();
  const hasTarget =
    backends.length === 0
      ? redirects
      : backends.some((each) => run.fill(each.at("name").text ?? "") === location.backend?.service);
  if (!hasTarget || rule.at("matches", 0, "method").isMap) return hasTarget;
  const pattern = patternOf(location, !!run.server(ingress, location.host).regexFrom);
  const matches = rule.at("matches").items();
  return (matches.length > 0 ? matches : [rule.at("matches", 0)]).filter(counts).some((match) => {
    const [type = "PathPrefix", value = "/"] = ["type", "value"].map((key) => match.at("path", key).text);
    return type === "RegularExpression" ? value.includes(location.path) : keyOf({ type, value }) === keyOf(pattern);
  });
}
