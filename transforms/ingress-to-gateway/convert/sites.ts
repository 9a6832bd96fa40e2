// The hostnames that one Ingress answers for.
import { annotationAt, flag, redirectOf } from "../nginx/ingress.ts";
import { keyOf, patternOf } from "../nginx/paths.ts";
import { certificateOf, fillsRoot, locationsOf, pathsNear, type Server, wildcardOf } from "../nginx/server.ts";
import { withLetters } from "../variables.ts";
import { backendRef, protocolOf } from "./backends.ts";
import { redirectFilter, toHttps } from "./filters.ts";
import { statusCode } from "./redirect-codes.ts";
import { grpcRules, httpRules, plainRules, redirectRule } from "./rules.ts";
import { HOSTNAME, type Site, type Work } from "./types.ts";

export function sitesOf(work: Work): Site[] {
  const { ingress, run, reasons } = work;
  const sites = [...ingress.hosts].flatMap(([host, at]) => {
    if (host && !HOSTNAME.test(withLetters(host).replace(/^\*\./, ""))) {
      const message = `The host ${host} is no DNS name in lower case, so a cluster would refuse the route. Write the real host, or a variable such as \${HOST}.`;
      return reasons.stop("no-equivalent", [...at, "host"], message) ?? [];
    }
    const server = withWildcardCertificate(work, run.server(ingress, host));
    compareWithNeighbours(work, server);
    const site = { ...siteOf(work, server), at };
    return site.rules.length === 0 ? [] : [site, ...aliases(work, server, site), ...wwwRedirect(work, server)];
  });
  if (ingress.defaultBackend && !ingress.isCatchAll) {
    reasons.notes.add(
      "As in ingress-nginx, the default backend gets only the unmatched paths of the hosts that these rules name.",
    );
  }
  return sites.filter((site, index) => sites.findIndex(({ host }) => host === site.host) === index);
}

/** A host without a certificate gets that of the wildcard host above it, and the redirect with it. */
function withWildcardCertificate({ ingress, run }: Work, server: Server): Server {
  if (server.certificate || !server.host) return server;
  return { ...server, certificate: run.server(ingress, wildcardOf(server.host)).certificate };
}

function siteOf(work: Work, server: Server): Omit<Site, "at"> {
  const { ingress, reasons } = work;
  const { host, certificate } = server;
  if (host.startsWith("*")) {
    reasons.differ(`${host} now also matches a.b${host.slice(1)}. In ingress-nginx the star stood for one label.`);
  }
  if (server.passesTlsThrough) return passthrough(work, server);
  const isGrpc = protocolOf(ingress).startsWith("GRPC");
  const rules = isGrpc ? grpcRules(work, server) : httpRules(work, server);
  const plain = plainRules(work, server, isGrpc ? [] : rules);
  if (plain && flag(ingress, "preserve-trailing-slash") === false) {
    reasons.differ("The redirect to HTTPS now keeps a slash at the end of the path.");
  }
  return { host, kind: isGrpc ? "GRPCRoute" : "HTTPRoute", certificate, rules, plainRules: plain };
}

/** The connection goes unread to the backend of `/`, so no other path counts. */
function passthrough(work: Work, server: Server): Omit<Site, "at"> {
  const { ingress, reasons } = work;
  const { host } = server;
  const from = locationsOf(ingress, server).find(({ path }) => path === "/");
  const ref = from?.backend && backendRef(work, from.backend);
  if (!host || !from) {
    const message = `With ssl-passthrough, only the path / of a named host gets requests over TLS, and this Ingress has none for ${host || "its rule"}. Write its routes by hand.`;
    reasons.stop("no-equivalent", ingress.hosts.get(host) ?? [], message);
  }
  reasons.differ(
    `TLS for ${host} is passed through, as ingress-nginx did only with --enable-ssl-passthrough. Plain HTTP is redirected to HTTPS.`,
  );
  const rules = [{ matches: [], filters: [], backendRefs: ref ? [ref] : [], from }];
  const plain = [redirectRule([], toHttps(work))];
  return { host, kind: "TLSRoute", certificate: undefined, rules, plainRules: plain };
}

function aliases({ ingress, run, reasons }: Work, server: Server, site: Site): Site[] {
  const isFree = (alias: string) => !ingress.hosts.has(alias) && run.neighbours(ingress, alias).length === 0;
  return server.aliases.filter(isFree).flatMap((host) => {
    if (!HOSTNAME.test(host.replace(/^\*\./, ""))) {
      const message = `The server-alias ${host} is not a hostname that a route can have. List plain hostnames.`;
      return reasons.stop("no-equivalent", annotationAt("server-alias"), message) ?? [];
    }
    const isListed = certificateOf(host, server.members)?.isGuess === false;
    const certificate = site.certificate && { ...site.certificate, isGuess: !isListed };
    return [{ ...site, host, at: undefined, certificate }];
  });
}

function wwwRedirect(work: Work, { host, members, wwwFrom, certificate: main }: Server): Site[] {
  const { ingress, run } = work;
  if (wwwFrom !== ingress || !HOSTNAME.test(withLetters(host))) return [];
  const other = host.startsWith("www.") ? host.slice(4) : `www.${host}`;
  if (ingress.hosts.has(other) || run.neighbours(ingress, other).length > 0) return [];
  const certificate = main && { ...main, isGuess: certificateOf(other, members)?.isGuess !== false };
  const rules = [
    redirectRule([], redirectFilter({ hostname: host, statusCode: statusCode(work, 308) }, "from-to-www-redirect")),
  ];
  return [{ host: other, at: undefined, kind: "HTTPRoute", certificate, rules, plainRules: undefined }];
}

/** Where the Ingresses of a host compete, ingress-nginx goes by their age or by the length of their paths. */
function compareWithNeighbours({ ingress, reasons }: Work, server: Server): void {
  const isRegex = !!server.regexFrom;
  const where = server.host || "the rules without a host";
  for (const own of locationsOf(ingress, server)) {
    const ownPattern = patternOf(own, isRegex);
    for (const { owner, location, pattern } of pathsNear(ownPattern, server)) {
      if (owner !== ingress && keyOf(pattern) === keyOf(ownPattern)) {
        reasons.differ(
          `Ingress ${owner.name} also has ${own.path} on ${where}. The older object wins, and the older route may not be the older Ingress's. Remove one of the two.`,
          "same path",
        );
      }
      const isDeeper = ownPattern.stem !== pattern.stem && ownPattern.stem.startsWith(pattern.stem);
      if (isRegex && isDeeper && own.path.length < location.path.length) {
        reasons.differ(
          `${own.path} now comes before ${location.path}. ingress-nginx tried the longer text first.`,
          "order",
        );
      }
    }
  }
  if (server.host && !server.rootOwner && server.members.length > 1 && fillsRoot(ingress)) {
    const what = redirectOf(ingress) ? "redirect" : "default backend";
    reasons.differ(
      `The ${what} gets the unmatched paths of ${where}. In ingress-nginx it did only if this was the host's oldest Ingress.`,
    );
  }
}
