// ingress-nginx merges all the Ingresses of one host into one server, where they affect each other.
import { flag, type Ingress, type Location, listed, setting } from "./ingress.ts";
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
  readonly aliases: readonly string[];
  readonly certificate: Certificate | undefined;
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
  return { host, members, regexFrom, rootOwner, aliases, certificate: certificateOf(host, members) };
}

/** The paths that an Ingress serves on a host, with the one that its default backend or its redirect implies. */
export function locationsOf(ingress: Ingress, { host, rootOwner, members }: Server): Location[] {
  const locations = written(ingress, host);
  const root = { host, path: "/", isExact: false, backend: ingress.defaultBackend };
  const at = ingress.defaultBackend?.at;
  if (ingress.isCatchAll) return [{ ...root, at }];
  const isImplied = host !== "" && !rootOwner && members.find(fillsRoot) === ingress;
  return isImplied ? [...locations, { ...root, at }] : locations;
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
  return !!(ingress.defaultBackend ?? setting(ingress, "permanent-redirect") ?? setting(ingress, "temporal-redirect"));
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
