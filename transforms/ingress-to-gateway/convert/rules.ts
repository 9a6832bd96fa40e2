// The rules that one Ingress gives on one host.
import { chunks } from "../../shared/lists.ts";
import { annotationAt, type Location, setting } from "../nginx/ingress.ts";
import { keyOf, type Pattern } from "../nginx/paths.ts";
import { pathsNear, redirectsToHttps, type Server, servedPaths } from "../nginx/server.ts";
import { backendRef } from "./backends.ts";
import { withCanary } from "./canary.ts";
import * as filters from "./filters.ts";
import { checkMatch, grpcMatches, rewrite } from "./match.ts";
import { compact, type Data, type Filter, type Rule, type Work } from "./types.ts";

const ACME = "/.well-known/acme-challenge";

const matchOf = ({ type, value }: Pick<Pattern, "type" | "value">): Data => ({ path: { type, value } });
const present = (list: readonly (Filter | undefined)[]) => list.filter((each) => each !== undefined);

export function redirectRule(matches: readonly Data[], filter: Filter): Rule {
  return { matches, filters: [filter], backendRefs: [] };
}

export function httpRules(work: Work, server: Server): Rule[] {
  const paths = servedPaths(work.ingress, server);
  const root = appRoot(work);
  const rules = paths.flatMap(([location, pattern]) => {
    checkMatch(work, location, pattern, server);
    if (root && keyOf(pattern) === "Exact /") return [];
    return [...addSlash(location, pattern, server), ...pathRules(work, location, pattern)];
  });
  return root ? [root, ...rules] : rules;
}

function pathRules(work: Work, location: Location, pattern: Pattern): Rule[] {
  const matches = [matchOf(pattern)];
  const ofResponse = [filters.cors(work), filters.responseHeaders(work)];
  const redirect = filters.redirect(work);
  if (redirect) {
    const rule = { matches, filters: present([...ofResponse, redirect]), backendRefs: [], from: location };
    const comment = "ingress-nginx also redirects the paths that no rule names.";
    return [location.at ? rule : { ...rule, comment }];
  }
  const ref = location.backend && backendRef(work, location.backend);
  const rewritten = rewrite(work, location, pattern);
  const hostname = filters.upstreamHost(work);
  const ruleWith = (path: Data | undefined): Rule => {
    const from = path ? "rewrite-target" : "upstream-vhost";
    const value = { type: "URLRewrite", urlRewrite: compact({ hostname, path }) };
    const ofRequest = [path || hostname ? { value, from } : undefined, rewritten && filters.forwardedPrefix(work)];
    return {
      matches,
      filters: present([...ofRequest, filters.mirror(work), ...ofResponse]),
      backendRefs: ref ? [ref] : [],
      timeouts: filters.timeouts(work),
    };
  };
  const rules: Rule[] = [{ ...ruleWith(rewritten?.path), from: location }];
  if (rewritten?.bare) {
    const comment = `ingress-nginx ends the rewritten ${pattern.value} with a slash.`;
    rules.push({ ...ruleWith(rewritten.bare), matches: [matchOf({ type: "Exact", value: pattern.value })], comment });
  }
  return rules.flatMap((rule) => withCanary(work, location, rule));
}

/** For a path `/docs/`, nginx redirects `/docs`, which a Gateway's prefix would take as a match. */
function addSlash({ path }: Location, pattern: Pattern, server: Server): Rule[] {
  const bare = path.slice(0, -1);
  if (server.regexFrom || !bare || !path.endsWith("/")) return [];
  if (pathsNear(pattern, server).some(({ location }) => location.path === bare)) return [];
  const filter = filters.redirectFilter({ path: filters.fullPath(path), statusCode: 301 });
  const comment = `ingress-nginx redirects ${bare} to ${path}.`;
  return [{ ...redirectRule([matchOf({ type: "Exact", value: bare })], filter), comment }];
}

function appRoot({ ingress, reasons }: Work): Rule | undefined {
  const path = setting(ingress, "app-root");
  if (!path?.startsWith("/") || ingress.isCatchAll) return undefined;
  if (!/^[\w./~-]{1,1024}$/.test(path)) {
    const message = "A route redirects to a plain path, with no query, fragment or variable. Change app-root to one.";
    return reasons.stop("no-equivalent", annotationAt("app-root"), message);
  }
  reasons.differ("The redirect of app-root now keeps the request's query, which ingress-nginx dropped.");
  const target = { path: filters.fullPath(path), statusCode: 302 };
  return redirectRule([matchOf({ type: "Exact", value: "/" })], filters.redirectFilter(target, "app-root"));
}

export function grpcRules(work: Work, server: Server): Rule[] {
  const { ingress, reasons } = work;
  const unfit = ["rewrite-target", "upstream-vhost", "permanent-redirect", "temporal-redirect", "app-root"];
  for (const name of unfit.filter((each) => setting(ingress, each))) {
    reasons.stop(
      "no-equivalent",
      annotationAt(name),
      `A GRPCRoute has no filter for ${name}. Remove it, or write the route by hand.`,
    );
  }
  const lost = ["enable-cors", "proxy-read-timeout", "proxy-send-timeout"];
  for (const name of lost.filter((each) => setting(ingress, each))) {
    reasons.differ(`A GRPCRoute has nothing for ${name}. Set it in your Gateway's own policy.`);
  }
  reasons.differ(
    "A GRPCRoute may refuse requests that are not gRPC, and some Gateways need appProtocol on the Service.",
  );
  if (server.members.length > 1) reasons.differ("A Gateway may refuse a GRPCRoute and an HTTPRoute for the same host.");
  return servedPaths(ingress, server).flatMap(([location, pattern]) => {
    const ref = location.backend && backendRef(work, location.backend);
    const matches = grpcMatches(work, location, pattern);
    const all = present([filters.mirror(work), filters.responseHeaders(work)]);
    const rule = {
      matches: matches.length > 0 ? matches : [{}],
      filters: all,
      backendRefs: ref ? [ref] : [],
      from: location,
    };
    return withCanary(work, location, rule);
  });
}

/** What plain HTTP gets where it is redirected. nginx gives its other redirects first, and spares ACME's challenges. */
export function plainRules(work: Work, server: Server, rules: readonly Rule[]): Rule[] | undefined {
  const { ingress } = work;
  if (!redirectsToHttps(ingress, server)) return undefined;
  const isKept = ({ backendRefs, matches }: Rule) =>
    backendRefs.length === 0 || JSON.stringify(matches).includes(`"value":"${ACME}`);
  const kept = rules.filter(isKept).map((rule) => ({ ...rule, from: undefined }));
  const taken = new Set(kept.flatMap(({ matches }) => matches.map((match) => JSON.stringify(match))));
  const everything = matchOf({ type: "PathPrefix", value: "/" });
  // One rule can stand for all paths only if none is served over HTTP.
  const takesAll =
    kept.every(({ backendRefs }) => backendRefs.length === 0) &&
    (server.rootOwner ?? server.members[0]) === ingress &&
    server.members.every((each) => redirectsToHttps(each, server));
  const own = servedPaths(ingress, server).map(([, pattern]) => matchOf(pattern));
  const matches = takesAll ? [everything] : own;
  const open = matches.filter((match) => !taken.has(JSON.stringify(match)));
  if (open.length === 0) return undefined;
  const filter = filters.toHttps(work);
  // A route holds 16 rules and fewer than 128 matches.
  return [...kept, ...chunks(open, 7).map((some) => redirectRule(some, filter))];
}
