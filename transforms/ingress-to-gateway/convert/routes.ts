// Packs the sites of an Ingress into routes.

import type { Path } from "../../../src/plugin/index.ts";
import { chunks, indexBy } from "../../shared/lists.ts";
import { annotationAt, type Ingress } from "../nginx/ingress.ts";
import { GROUP } from "../run.ts";
import type { Parents } from "./listeners.ts";
import { compact, type Data, type NewObject, type Rule, type Site } from "./types.ts";

/** A route holds this many rules, and this many hostnames. */
const ROUTE_LIMIT = 16;

/** Annotations that are about the Ingress itself, or would have another controller act before the user has moved. */
const NOT_COPIED = /ingress|cert-?manager|external-dns|tls-acme|last-applied-configuration|^meta\.helm\.sh\//;

interface Part {
  readonly site: Site;
  readonly kind: Site["kind"];
  readonly rules: readonly Rule[];
  readonly parents: readonly Data[];
}

export function routesOf(ingress: Ingress, sites: readonly Site[], parentsOf: (site: Site) => Parents): NewObject[] {
  const main = sites.map((site) => {
    const { secure, both } = parentsOf(site);
    return { site, kind: site.kind, rules: site.rules, parents: site.plainRules ? secure : both };
  });
  const redirects = sites
    .map((site) => ({ site, kind: "HTTPRoute" as const, rules: site.plainRules ?? [], parents: parentsOf(site).plain }))
    .filter(({ parents }) => parents.length > 0);
  return [...pack(ingress, main, ""), ...pack(ingress, redirects, "-https-redirect")];
}

/** Hosts with the same rules share a route, unless one's listeners would then serve the other's requests too. */
function pack(ingress: Ingress, parts: readonly Part[], suffix: string): NewObject[] {
  const alike = indexBy(parts, ({ site: { host }, kind, rules, parents }) => {
    const isNamed = parents.length <= 2 && parents.every(({ sectionName }) => String(sectionName).endsWith(`-${host}`));
    const scope = host === "" || host.startsWith("*") ? host : isNamed || parents;
    return [JSON.stringify([kind, scope, rules.map(ruleValue)])];
  });
  return [...alike.values()]
    .flatMap((group) => chunks(group, ROUTE_LIMIT))
    .flatMap((group) =>
      chunks(group[0]?.rules ?? [], ROUTE_LIMIT).map((_, index) => ({ group, start: index * ROUTE_LIMIT })),
    )
    .map(({ group, start }, index) => {
      const ending = suffix + (index > 0 ? `-${index + 1}` : "");
      const name = ingress.name.slice(0, 253 - ending.length) + ending;
      const value = routeValue(ingress, name, group, start);
      const own = rulesOf(group[0], start).flatMap(({ comment }, n) =>
        comment ? [{ path: ["spec", "rules", n], text: comment }] : [],
      );
      // The Ingress's comments go with the rules that reach its backends, and those above it with the first route.
      return { value, comments: suffix ? own : [...own, ...copiedComments(group, start, index === 0)] };
    });
}

/** The rules of the route that begins with the rule at `start`. */
function rulesOf(part: Part | undefined, start: number): readonly Rule[] {
  return part?.rules.slice(start, start + ROUTE_LIMIT) ?? [];
}

function routeValue(ingress: Ingress, name: string, group: readonly Part[], start: number): Data {
  const parents = new Map(group.flatMap(({ parents }) => parents.map((each) => [JSON.stringify(each), each] as const)));
  const annotations = [...ingress.annotations].filter(([key]) => !NOT_COPIED.test(key));
  return {
    apiVersion: `${GROUP}/v1`,
    kind: group[0]?.kind ?? "HTTPRoute",
    metadata: compact({
      name,
      namespace: ingress.namespace,
      labels: ingress.labels,
      annotations: annotations.length > 0 ? Object.fromEntries(annotations) : undefined,
    }),
    spec: compact({
      parentRefs: [...parents.values()],
      hostnames: group.map(({ site }) => site.host).filter(Boolean),
      rules: rulesOf(group[0], start).map(ruleValue),
    }),
  };
}

function copiedComments(group: readonly Part[], start: number, isFirst: boolean): NewObject["comments"] {
  const copied = group.flatMap((part, index) => [
    ...(part.site.at
      ? [{ path: part.site.host ? ["spec", "hostnames", index] : ["spec", "rules"], from: part.site.at }]
      : []),
    ...rulesOf(part, start).flatMap((rule, index) => ruleComments(rule, ["spec", "rules", index])),
  ]);
  const sources = new Map<string, { path: Path; from: Path }>();
  for (const each of [...(isFirst ? [{ path: [], from: [] }] : []), ...copied]) {
    if (!sources.has(JSON.stringify(each.from))) sources.set(JSON.stringify(each.from), each);
  }
  // The comments of a host's other paths stay with those paths, in whichever route they are.
  const elsewhere = group
    .flatMap(({ rules }) => [...rules.slice(0, start), ...rules.slice(start + ROUTE_LIMIT)])
    .some(({ from }) => from);
  return [...sources.values()].map((each) =>
    elsewhere && each.path[1] === "hostnames" ? { ...each, from: [...each.from, "host"] } : each,
  );
}

function ruleValue({ matches, filters, backendRefs, timeouts }: Rule): Data {
  const conditions = matches.filter((match) => Object.keys(match).length > 0);
  return compact({ matches: conditions, filters: filters.map(({ value }) => value), backendRefs, timeouts });
}

function ruleComments({ from, filters, backendRefs, timeouts }: Rule, path: Path): { path: Path; from: Path }[] {
  const backend = backendRefs.length > 0 ? from?.backend : undefined;
  const toBackend = [...path, "backendRefs", 0];
  const isEntry = from?.at && from.at !== from.backend?.at;
  return [
    ...(from?.at && (isEntry || !backend) ? [{ path, from: from.at }] : []),
    ...(backend
      ? [
          { path: toBackend, from: backend.at },
          { path: [...toBackend, "port"], from: backend.portAt },
        ]
      : []),
    ...(timeouts ? ["read", "send"] : []).map((name) => ({
      path: [...path, "timeouts"],
      from: annotationAt(`proxy-${name}-timeout`),
    })),
    ...filters.flatMap(({ from }, index) =>
      from ? [{ path: [...path, "filters", index], from: annotationAt(from) }] : [],
    ),
  ];
}
