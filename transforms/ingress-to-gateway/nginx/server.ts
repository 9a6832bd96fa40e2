// ingress-nginx merges all the Ingresses of one host into one server, where they affect each other.
import { indexBy } from "../../shared/lists.ts";
import { hasVariable } from "../variables.ts";
import { flag, type Ingress, type Location, listed, redirectOf, setting } from "./ingress.ts";
import { keyOf, type Pattern, patternOf, rewriteOf } from "./paths.ts";

export interface Certificate {
  /** Undefined when ingress-nginx serves its default certificate. */
  readonly secret: string | undefined;
  /** The Ingress that names the Secret, which is in its namespace. */
  readonly owner: Ingress;
  /** No entry of `tls` lists the host, so ingress-nginx looks inside the certificates. */
  readonly isGuess: boolean;
}

export interface Server {
  readonly host: string;
  /** In the order of the run. Canaries are not among them. */
  readonly members: readonly Ingress[];
  /** The Ingress that makes every path of the host a regular expression. */
  readonly regexFrom: Ingress | undefined;
  /** The Ingress that has the path `/`. */
  readonly rootOwner: Ingress | undefined;
  /** Without such an Ingress, the one whose default backend or redirect takes the other paths. */
  readonly rootFiller: Ingress | undefined;
  /** The Ingress that redirects to the host from its name with or without `www.` */
  readonly wwwFrom: Ingress | undefined;
  readonly passesTlsThrough: boolean;
  readonly aliases: readonly string[];
  readonly certificate: Certificate | undefined;
}

export interface Served {
  readonly owner: Ingress;
  readonly location: Location;
  readonly pattern: Pattern;
}

export function serverOf(host: string, members: readonly Ingress[]): Server {
  const rootOwner = members.find((each) => each.isCatchAll || written(each, host).some(isRoot));
  // Without a path `/`, the server gets one with the annotations of its oldest Ingress.
  const implied = rootOwner || host === "" ? [] : [{ path: "/" }];
  const regexFrom = members.find(
    (each) =>
      (flag(each, "use-regex") && !each.isCatchAll) ||
      [...written(each, host), ...implied].some((location) => rewriteOf(each, location)),
  );
  const aliases = members.map((each) => listed(setting(each, "server-alias"))).find(({ length }) => length > 0) ?? [];
  return {
    host,
    members,
    regexFrom,
    rootOwner,
    rootFiller: implied.length > 0 ? members.find(fillsRoot) : undefined,
    wwwFrom: members.find((each) => flag(each, "from-to-www-redirect")),
    passesTlsThrough: members.some((each) => flag(each, "ssl-passthrough")),
    aliases,
    certificate: certificateOf(host, members),
  };
}

const pathIndexes = new WeakMap<Server["members"], Record<"at" | "under", Map<string, Served[]>>>();

/** The paths of a host that start with this one, or that it starts with. No other can match the same request. */
export function pathsNear(pattern: Pattern, server: Server): Served[] {
  const stemOf = ({ stem, value }: Pattern) => (hasVariable(value) ? "" : stem.toLowerCase().replace(/\/$/, ""));
  const shorter = (stem: string) => Array.from(stem, (_, length) => stem.slice(0, length));
  let index = pathIndexes.get(server.members);
  if (!index) {
    const all = server.members.flatMap((owner) =>
      locationsOf(owner, server).map((location) => ({
        owner,
        location,
        pattern: patternOf(location, !!server.regexFrom),
      })),
    );
    index = {
      at: indexBy(all, (each) => [stemOf(each.pattern)]),
      under: indexBy(all, (each) => shorter(stemOf(each.pattern))),
    };
    pathIndexes.set(server.members, index);
  }
  const { at, under } = index;
  const stem = stemOf(pattern);
  return [...[...shorter(stem), stem].flatMap((each) => at.get(each) ?? []), ...(under.get(stem) ?? [])];
}

/** The paths that an Ingress serves on a host, with the one that its default backend or its redirect implies. */
export function locationsOf(ingress: Ingress, { host, rootFiller }: Server): Location[] {
  const locations = written(ingress, host);
  const root = { host, path: "/", isExact: false, backend: ingress.defaultBackend };
  const at = ingress.defaultBackend?.at;
  if (ingress.isCatchAll) return [{ ...root, at }];
  return rootFiller === ingress ? [...locations, { ...root, at }] : locations;
}

/** Each path once, in the order in which nginx tries regular expressions. */
export function servedPaths(ingress: Ingress, server: Server): [Location, Pattern][] {
  const locations = locationsOf(ingress, server);
  if (server.regexFrom) locations.sort((one, other) => other.path.length - one.path.length);
  const paths = new Map<string, [Location, Pattern]>();
  for (const location of locations) {
    const pattern = patternOf(location, !!server.regexFrom);
    if (!paths.has(keyOf(pattern))) paths.set(keyOf(pattern), [location, pattern]);
  }
  return [...paths.values()];
}

export function fillsRoot(ingress: Ingress): boolean {
  return !!ingress.defaultBackend || redirectOf(ingress) !== undefined;
}

/** The entries that list a host come first, then those that may cover it. */
export function certificateOf(host: string, members: readonly Ingress[]): Certificate | undefined {
  const entries = members.flatMap((owner) => owner.tls.map((entry) => ({ ...entry, owner })));
  const listing = (name: string) =>
    entries.find(({ hosts }) => hosts.some((each) => each.toLowerCase() === name.toLowerCase()));
  const listedIn = listing(host) ?? listing(wildcardOf(host));
  const entry = listedIn ?? entries.find(({ secret }) => secret) ?? entries[0];
  return entry && { secret: entry.secret, owner: entry.owner, isGuess: !listedIn };
}

export function wildcardOf(host: string): string {
  return host.replace(/^[^.]+(?=\.)/, "*");
}

export function redirectsToHttps(ingress: Ingress, { host, certificate }: Server): boolean {
  if (ingress.isCatchAll) return false;
  const isImplied = host !== "" && certificate !== undefined && flag(ingress, "ssl-redirect") !== false;
  return isImplied || flag(ingress, "force-ssl-redirect") === true;
}

function written(ingress: Ingress, host: string): Location[] {
  return ingress.locations.filter((location) => location.host === host);
}

function isRoot({ path, isExact }: Location): boolean {
  return path === "/" && !isExact;
}
