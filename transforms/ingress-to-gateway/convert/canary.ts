// A canary Ingress has no routes of its own: it takes a share of another's.
import { indexBy } from "../../shared/lists.ts";
import { type Ingress, integer, isCanary, type Location, protectionsOf, setting } from "../nginx/ingress.ts";
import { locationsOf } from "../nginx/server.ts";
import { Reasons } from "../reasons.ts";
import type { Run } from "../run.ts";
import { backendRef } from "./backends.ts";
import { type Data, HEADER_NAME, type Rule, type Work } from "./types.ts";

interface Pair {
  readonly canary: Ingress;
  readonly alternative: Location;
  readonly main: Ingress;
  readonly location: Location;
}

/** The paths of other Ingresses that a canary's paths stand beside. */
export function pairsOf(canary: Ingress, run: Run): Pair[] {
  const root = { host: "", path: "/", isExact: false, backend: canary.defaultBackend, at: undefined };
  return [...canary.locations, ...(canary.defaultBackend ? [root] : [])].flatMap((alternative) =>
    run.server(canary, alternative.host).members.flatMap((main) =>
      locationsOf(main, run.server(main, alternative.host))
        .filter(({ path, isExact }) => path === alternative.path && isExact === alternative.isExact)
        .map((location) => ({ canary, alternative, main, location })),
    ),
  );
}

/** ingress-nginx ties a canary to the main Service and port, so it also gets a share of their other paths. */
function canariesOf({ ingress, run }: Work, { backend }: Location): Pair[] {
  const keyOf = (main: Ingress, to: Location["backend"]) => `${main.namespace}/${to?.service}:${to?.port}`;
  const byBackend = (canary: Ingress) =>
    run.once(pairsOf, canary, () =>
      indexBy(pairsOf(canary, run), ({ main, location }) => [keyOf(main, location.backend)]),
    );
  const canaries = run.once(canariesOf, "", () =>
    indexBy(run.ingresses.filter(isCanary), (canary) => byBackend(canary).keys()),
  );
  const key = keyOf(ingress, backend);
  return run.neighboursAmong(ingress, canaries.get(key)).flatMap((canary) => byBackend(canary).get(key) ?? []);
}

/** The rules that share out the requests of one rule. */
export function withCanary(work: Work, location: Location, rule: Rule): Rule[] {
  const { ingress, run, reasons } = work;
  const pairs = canariesOf(work, location);
  const [pair] = pairs;
  const [main] = rule.backendRefs;
  if (!pair?.alternative.backend || !main) return [rule];
  const { canary } = pair;
  const rival = pairs.find((each) => each.alternative.backend?.service !== pair.alternative.backend?.service);
  if (rival) {
    reasons.differ(
      `ingress-nginx uses only the oldest canary of a Service. The route takes ${canary.name}, and leaves out ${rival.canary.name}.`,
    );
  }
  const own = new Reasons();
  const ref = backendRef({ ingress: canary, run, reasons: own }, pair.alternative.backend);
  if (!ref || canary.unread.length > 0 || protectionsOf(canary).length > 0 || canary.namespace !== ingress.namespace) {
    reasons.differ(
      `The canary ${canary.name} gets no requests, since it cannot be converted. Its own finding says why.`,
    );
    return [rule];
  }
  reasons.include(own);
  if (ref.name === main.name && ref.port === main.port) return [rule];

  const total = Math.max(integer(canary, "canary-weight-total") ?? 100, 100);
  const weight = Math.min(Math.max(integer(canary, "canary-weight") ?? 0, 0), total);
  // A weight may be a million at most.
  const scaled = (share: number) => Math.round(share * Math.min(1, 1e6 / total));
  const weighted = [
    { ...main, weight: scaled(total - weight) },
    { ...ref, weight: scaled(weight) },
  ];
  const comment = `From the canary Ingress ${canary.name}.`;
  const chosen = choices(canary, weight, reasons).map(([header, toCanary]) => ({
    ...rule,
    matches: rule.matches.map((match) => ({ ...match, headers: [header] })),
    backendRefs: [toCanary ? ref : main],
    from: undefined,
    comment,
  }));
  reasons.notes.add(
    `The canary ${canary.name} is part of these routes. If it has no ready pods its share now fails, where ingress-nginx fell back.`,
  );
  return [...chosen, { ...rule, backendRefs: weighted }];
}

/** The headers by which a client picks a side, in the order in which they count. */
function choices(canary: Ingress, weight: number, reasons: Reasons): [header: Data, toCanary: boolean][] {
  const [name, value, pattern, cookie] = ["header", "header-value", "header-pattern", "cookie"].map((each) =>
    setting(canary, `canary-by-${each}`),
  );
  const found: [Data, boolean][] = [];
  const matching = (name: string, value: string) => {
    reasons.differ("The canary is chosen by a regular expression on a header, which not every Gateway can match.");
    return { type: "RegularExpression", name, value };
  };
  if (name && HEADER_NAME.test(name)) {
    if (name.includes("_")) reasons.differ(`The canary's header must now be spelt ${name}, and not with hyphens.`);
    if (value) found.push([{ name, value }, true]);
    else if (pattern) found.push([matching(name, `.*(?:${pattern}).*`), true]);
    else found.push([{ name, value: "always" }, true]);
    if (!value && !pattern && (weight > 0 || cookie)) found.push([{ name, value: "never" }, false]);
  }
  if (cookie) {
    const holding = (choice: string) =>
      matching("Cookie", `^(?:.*; *)?${cookie.replace(/[^\w-]/g, "\\$&")}=${choice}(?:;.*)?$`);
    found.push([holding("always"), true]);
    if (weight > 0) found.push([holding("never"), false]);
  }
  return found;
}
