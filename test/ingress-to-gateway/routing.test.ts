// Random Ingresses on one host, judged by a small model of nginx's locations and one of a Gateway's matching.
import fc from "fast-check";
import { expect, test } from "vitest";
import { convert, ingress } from "./objects.ts";

const PLAIN = ["/", "/a", "/a/", "/a/b", "/ab", "/b", "=/", "=/a", "=/a/", "=/a/b"];
const PATTERNS = ["~/.*", "~/(.*)", "~/a(/|$)(.*)", "~/a/(.*)", "~/a/.*", "~/a.*", "~/a/b$", "~/[ab]/c", "~/(a|b)"];
const REQUESTS = ["/", "/a", "/A", "/a/", "/a/b", "/a/B", "/a/b/", "/a/b/c", "/a/c", "/ab", "/abc", "/b", "/b/c", "/c"];

const team = fc.record({
  paths: fc.uniqueArray(
    fc.oneof(
      { arbitrary: fc.constantFrom(...PLAIN), weight: 6 },
      { arbitrary: fc.constantFrom(...PATTERNS), weight: 1 },
    ),
    { minLength: 1, maxLength: 2 },
  ),
  isGuarded: fc.constantFrom(false, false, true),
});

const isPattern = ({ paths }) => paths.some((path) => path.startsWith("~"));

/** The index of the team that gets a request, or "redirect". */
function nginx(teams, request) {
  const written = teams.flatMap((each, owner) =>
    each.paths.map((text) => ({
      owner,
      path: text.replace(/^[=~]/, ""),
      isExact: text.startsWith("="),
      isKept: isPattern(each),
    })),
  );
  const locations = written.flatMap((each) => {
    if (each.path === "/" || each.isExact || each.isKept) return [each];
    const slashed = { ...each, path: each.path.replace(/\/?$/, "/") };
    return written.some(({ path, isExact }) => isExact && path === each.path)
      ? [slashed]
      : [slashed, { ...each, isExact: true }];
  });
  const size = (each) =>
    written.find((source) => source.owner === each.owner && [source.path, `${source.path}/`].includes(each.path)).path
      .length;
  if (teams.some(isPattern)) {
    return locations.sort((a, b) => size(b) - size(a)).find(({ path }) => new RegExp(`^${path}`, "i").test(request))
      ?.owner;
  }
  const exact = locations.find(({ path, isExact }) => isExact && path === request);
  if (!exact && locations.some(({ path }) => path === `${request}/`)) return "redirect";
  return (
    exact ??
    locations
      .sort((a, b) => b.path.length - a.path.length)
      .find(({ path, isExact }) => !isExact && request.startsWith(path))
  )?.owner;
}

function gateway(routes, request) {
  const rank = ({ type, value }) => (type === "Exact" ? 100 : value.replace(/\/$/, "").length);
  const matches = ({ type, value }) => {
    if (type === "RegularExpression") return new RegExp(value.replace("(?i)", ""), "i").test(request);
    return type === "Exact" ? value === request : `${request}/`.startsWith(value.replace(/\/?$/, "/"));
  };
  const [rule] = routes
    .flatMap(({ spec }) => spec.rules)
    .filter((each) => matches(each.matches[0].path))
    .sort((a, b) => rank(b.matches[0].path) - rank(a.matches[0].path));
  return rule && (rule.backendRefs ? Number(rule.backendRefs[0].name.slice(4)) : "redirect");
}

const objectsOf = (teams) =>
  teams.map((each, index) =>
    ingress(
      `team${index}`,
      { "town.example": each.paths.map((path) => `${path} team${index}`) },
      {
        ...(isPattern(each) && { "use-regex": true }),
        ...(each.isGuarded && { "auth-url": "http://login" }),
      },
    ),
  );

const check = (judge) =>
  fc.assert(fc.asyncProperty(fc.array(team, { minLength: 1, maxLength: 3 }), judge), {
    seed: 16,
    numRuns: Number(process.env.RUNS ?? 150),
  });

test("no route passes on a request that ingress-nginx guarded", () =>
  check(async (teams) => {
    const { added } = await convert(objectsOf(teams), { gateway: "edge/public" });
    for (const request of REQUESTS.filter((each) => teams[nginx(teams, each)]?.isGuarded)) {
      expect([request, typeof gateway(added, request)]).not.toEqual([request, "number"]);
    }
  }));

test("safe routes answer as ingress-nginx did, and leave the other Ingresses' requests alone", () =>
  check(async (teams) => {
    const { added } = await convert(objectsOf(teams), { gateway: "edge/public" }, false);
    const hasRoutes = (owner) => added.some(({ metadata }) => metadata.name === `team${owner}`);
    for (const request of REQUESTS) {
      const [before, after] = [nginx(teams, request), gateway(added, request)];
      if (after !== undefined || hasRoutes(before)) expect([request, after]).toEqual([request, before]);
    }
  }));

test("a second run adds nothing, and finds nothing out of step", () =>
  check(async (teams) => {
    const { text } = await convert(objectsOf(teams));
    const again = await convert(text);
    expect(again.text).toBe(text);
    expect(again.findings.filter(({ check }) => check.endsWith("out-of-step"))).toEqual([]);
  }));
