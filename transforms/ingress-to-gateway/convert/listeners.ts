// Which listeners of a Gateway that is already there a site attaches to.

import type { Field, Resource } from "../../../src/plugin/index.ts";
import { folderOf } from "../../shared/files.ts";
import { indexBy } from "../../shared/lists.ts";
import { DEFAULT_CLASS, looksPrivate } from "../nginx/class.ts";
import { type Ingress, type Named, textsOf } from "../nginx/ingress.ts";
import type { Found, Run } from "../run.ts";
import { compact, type Data, type Site, type Work } from "./types.ts";

/** Every namespace has its name under this label. */
export const NAME_LABEL = "kubernetes.io/metadata.name";

/** The `parentRefs` for each scheme. */
export interface Parents {
  readonly plain: readonly Data[];
  readonly secure: readonly Data[];
  /** For a route that answers both alike. */
  readonly both: readonly Data[];
}

/** The Gateway that the option `gateway` names. */
export function namedGateway({ options }: Pick<Run, "options">): Named | undefined {
  const [name, namespace] = options.gateway?.split("/").reverse() ?? [];
  return name ? { name, namespace } : undefined;
}

export function referenceTo(target: Named, from: Ingress): Data {
  return compact({ name: target.name, namespace: target.namespace === from.namespace ? undefined : target.namespace });
}

export function findNamedGateway(ingress: Ingress, run: Run): Resource | undefined {
  const named = namedGateway(run);
  return named && run.find("Gateway", { ...named, namespace: named.namespace ?? ingress.namespace }, ingress)[0];
}

/** Undefined when the site needs a new Gateway. */
export function existingParents(ingress: Ingress, site: Site, run: Run): Parents | undefined {
  const named = namedGateway(run);
  if (named) {
    const reference = referenceTo(named, ingress);
    const gateway = findNamedGateway(ingress, run);
    if (gateway) return { ...sections(reference, listenersFor(gateway, ingress, site), site), both: [reference] };
    // Without the Gateway's file its listeners' names are unknown, but ingress-nginx served these two ports.
    const chosen = (option: string, port: number) => {
      const sectionName = run.options[option];
      return [{ ...reference, ...(sectionName ? { sectionName } : { port }) }];
    };
    return { plain: chosen("http-listener", 80), secure: chosen("https-listener", 443), both: [reference] };
  }
  for (const gateway of gatewaysFor(ingress, site.host, run)) {
    const listeners = listenersFor(gateway.resource, ingress, site).filter((each) => hostOf(each) === site.host);
    if (listeners.length > 0) return sections(referenceTo(gateway, ingress), listeners, site);
  }
  return undefined;
}

/** The Gateways of the run that have a listener for just this host, and that the Ingress may join unasked. */
export function gatewaysFor(ingress: Ingress, host: string, run: Run): Found[] {
  const { byHost, byName } = run.once(gatewaysFor, "", () => ({
    byHost: indexBy(
      run.all("Gateway"),
      ({ resource }) => new Set(resource.at("spec", "listeners").items().map(hostOf)),
    ),
    byName: indexBy(run.ingresses, ({ name }) => [name]),
  }));
  return run.seenBy(ingress, byHost.get(host)).filter((gateway) => {
    if (host === "" && folderOf(gateway) !== folderOf(ingress)) return false;
    // A Gateway that an earlier run wrote has the name of one of its Ingresses.
    const origin = byName.get(gateway.name)?.find(({ namespace }) => namespace === gateway.namespace);
    if (!origin) return !looksPrivate(ingress.className);
    return (origin.className ?? DEFAULT_CLASS) === (ingress.className ?? DEFAULT_CLASS);
  });
}

/** Whether these routes, between them, attach to all of these listeners of one Gateway. */
export function isAttachedTo(routes: readonly Found[], listeners: readonly Data[], from: Ingress): boolean {
  const [{ name, namespace = from.namespace } = {}] = listeners;
  const references = routes.flatMap((route) =>
    route.resource
      .at("spec", "parentRefs")
      .items()
      .filter((each) => each.at("name").text === name && (each.at("namespace").text ?? route.namespace) === namespace),
  );
  const narrowing = (reference: Field) => ["sectionName", "port"].filter((key) => reference.at(key).exists);
  if (references.some((each) => narrowing(each).length === 0)) return true;
  // A listener's name cannot be compared with a port, so there only the count can tell.
  const fits = (listener: Data) => (reference: Field) =>
    narrowing(reference).every((key) => !(key in listener) || reference.at(key).value === listener[key]);
  const distinct = new Set(references.map(({ value }) => JSON.stringify(value)));
  return distinct.size >= listeners.length && listeners.every((listener) => references.some(fits(listener)));
}

/** Stops at a site that its Gateway cannot serve. */
export function checkListeners({ ingress, run, reasons }: Work, sites: readonly Site[]): void {
  for (const site of sites) {
    const { host, certificate, plainRules, kind } = site;
    const at = site.at ?? ["spec"];
    const label = host || "requests without a known host";
    const needsTls = !!(certificate ?? plainRules);
    const parents = existingParents(ingress, site, run);
    if (parents) {
      const missing = needsTls ? parents.secure.length === 0 : parents.plain.length + parents.secure.length === 0;
      const protocol = kind === "TLSRoute" ? "TLS" : needsTls ? "HTTPS" : "HTTP";
      const secret = certificate?.secret ? `, with the certificate ${certificate.secret}` : "";
      if (missing) {
        const message = `The Gateway has no ${protocol} listener for ${label} that admits routes from this namespace. Add one${secret}.`;
        reasons.stop("listener", at, message);
      } else if (parents.plain.length === 0) {
        reasons.differ(`The Gateway has no HTTP listener for ${label}, so plain HTTP is no longer answered.`);
      }
      if (plainRules && !certificate && kind !== "TLSRoute") {
        reasons.differ(
          "The redirect to HTTPS goes by the listener. If a load balancer ends TLS before the Gateway, it never stops.",
        );
      }
    } else if (needsTls && kind !== "TLSRoute" && !certificate?.secret) {
      const message = `ingress-nginx serves ${label} with its default certificate, and a listener needs a Secret. Name one under tls, or name your own Gateway in the option gateway.`;
      reasons.stop("listener", certificate ? ["spec", "tls"] : at, message);
    } else if (certificate?.isGuess && host) {
      reasons.differ(
        `${host} gets the certificate ${certificate.secret}, though tls does not list that host. ingress-nginx used it only if it was valid for the host.`,
      );
    }
  }
}

function sections(reference: Data, listeners: readonly Field[], site: Site): Parents {
  const named = (protocol: string) => {
    const fitting = listeners.filter((each) => each.at("protocol").string === protocol);
    // A request goes to the listener that names its host most closely.
    const closeness = (each: Field) => (hostOf(each) === site.host ? Infinity : hostOf(each).length);
    const best = Math.max(...fitting.map(closeness));
    return fitting
      .filter((each) => closeness(each) === best)
      .map((each) => ({ ...reference, sectionName: each.at("name").text ?? "" }));
  };
  const [plain, secure] = [named("HTTP"), named(site.kind === "TLSRoute" ? "TLS" : "HTTPS")];
  return { plain, secure, both: [...plain, ...secure] };
}

function listenersFor(gateway: Resource, ingress: Ingress, { host }: Site): Field[] {
  const home = gateway.at("metadata", "namespace").text;
  const covers = (name: string) =>
    name === "" || name === host || (name.startsWith("*") && host.endsWith(name.slice(1)));
  const admits = (namespaces: Field) => {
    const from = namespaces.at("from").string ?? "Same";
    if (from === "Same") return !home || !ingress.namespace || home === ingress.namespace;
    // A namespace's other labels are not known here, so only a selector by name can rule it out.
    const byName = namespaces.at("selector", "matchExpressions", 0);
    const isByName = byName.at("key").string === NAME_LABEL && byName.at("operator").string === "In";
    const names = isByName ? textsOf(byName.at("values")) : [namespaces.at("selector", "matchLabels", NAME_LABEL).text];
    return from === "All" || !ingress.namespace || names.some((name) => !name || name === ingress.namespace);
  };
  return gateway
    .at("spec", "listeners")
    .items()
    .filter((listener) => covers(hostOf(listener)) && admits(listener.at("allowedRoutes", "namespaces")));
}

function hostOf(listener: Field): string {
  return listener.at("hostname").text ?? "";
}
