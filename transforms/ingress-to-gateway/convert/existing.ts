// The routes that an Ingress has already, from an earlier run or written by hand.
import type { Field } from "../../../src/plugin/index.ts";
import { type Ingress, type Location, textsOf } from "../nginx/ingress.ts";
import { patternOf } from "../nginx/paths.ts";
import { locationsOf } from "../nginx/server.ts";
import { type Found, indexBy, ROUTE_KINDS, type Run } from "../run.ts";

function allRoutes(run: Run): Found[] {
  return ROUTE_KINDS.flatMap((kind) => run.all(kind));
}

function routesFor(ingress: Ingress, host: string, run: Run): Found[] {
  const byHost = run.once(routesFor, "", () =>
    indexBy(allRoutes(run), ({ resource }) => {
      const hostnames = textsOf(resource.at("spec", "hostnames"));
      return hostnames.length > 0 ? hostnames : [""];
    }),
  );
  return (byHost.get(host) ?? []).filter((route) => route.namespace === ingress.namespace && run.sees(ingress, route));
}

export function routesNamed(name: string, ingress: Ingress, run: Run): Found[] {
  const byName = run.once(routesNamed, "", () => indexBy(allRoutes(run), (route) => [route.name]));
  return (byName.get(name) ?? []).filter((route) => route.namespace === ingress.namespace && run.sees(ingress, route));
}

/** The paths that no route sends to their Service. */
export function unroutedPaths(ingress: Ingress, run: Run, locations = pathsOf(ingress, run)): Location[] {
  return locations.filter(
    (location) =>
      !routesFor(ingress, location.host, run).some(({ resource }) => {
        const rules = resource.at("spec", "rules").items();
        return rules.some((rule) => serves(rule, location, resource.kind === "HTTPRoute"));
      }),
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

/** Of a path that is written twice, the first counts. */
function pathsOf(ingress: Ingress, run: Run): Location[] {
  return [...ingress.hosts.keys()].flatMap((host) => {
    const all = locationsOf(ingress, run.server(ingress, host));
    return all.filter(
      (each) => all.find(({ path, isExact }) => path === each.path && isExact === each.isExact) === each,
    );
  });
}

function serves(rule: Field, location: Location, hasPaths: boolean): boolean {
  const backends = rule.at("backendRefs").items();
  const isRedirect = rule
    .at("filters")
    .items()
    .some((filter) => filter.at("type").string === "RequestRedirect" && !isToHttps(filter));
  if (!isRedirect && !backends.some((each) => each.at("name").text === location.backend?.service)) return false;
  const written = rule
    .at("matches")
    .items()
    .map((match) => match.at("path", "value").text ?? "/");
  const spellings = [location.path, location.path.replace(/(?<=.)\/$/, ""), patternOf(location, true).value];
  return !hasPaths || (written.length > 0 ? written : ["/"]).some((value) => spellings.includes(value));
}

function isToHttps(filter: Field): boolean {
  return !filter.at("requestRedirect", "hostname").exists && !filter.at("requestRedirect", "path").exists;
}
