// The Gateways that a run writes when the user names none.

import { folderOf } from "../../shared/files.ts";
import { indexBy } from "../../shared/lists.ts";
import { DEFAULT_CLASS } from "../nginx/class.ts";
import type { Ingress } from "../nginx/ingress.ts";
import type { Server } from "../nginx/server.ts";
import { GROUP, type Run } from "../run.ts";
import { draftOf } from "./draft.ts";
import { isConverted } from "./existing.ts";
import { existingParents, NAME_LABEL, type Parents, referenceTo } from "./listeners.ts";
import { compact, type Data, type Site } from "./types.ts";
import { verdictOf } from "./verdict.ts";

/** A Gateway holds 64 listeners, and a host takes two. */
export const MAX_HOSTS = 32;

export interface NewGateway {
  readonly name: string;
  readonly namespace: string | undefined;
  /** The Ingress that it is written beside: one whose fix is safe, if there is one. */
  readonly writer: Ingress;
  readonly members: readonly Ingress[];
  /** The sites of each host. */
  readonly hosts: ReadonlyMap<string, readonly (Site & { readonly ingress: Ingress })[]>;
}

export function gatewayFor(ingress: Ingress, run: Run): NewGateway | undefined {
  if (sitesWithoutGateway(ingress, run).length === 0) return undefined;
  const group = run.once(groupsOf, "", () => groupsOf(run)).get(ingress.id) ?? [ingress];
  // An Ingress that an earlier fix changed stands in for the one that the run gathered.
  const members = group.includes(ingress) ? group : group.map((each) => (each.id === ingress.id ? ingress : each));
  return run.once(planGateway, members, () => planGateway(members, ingress, run));
}

function planGateway(members: readonly Ingress[], ingress: Ingress, run: Run): NewGateway {
  const safe = members.filter((each) => verdictOf(each, run).differences.size === 0);
  const candidates = safe.length > 0 ? safe : members;
  // cert-manager issues a Gateway's certificates only in the Gateway's own namespace.
  const writer = candidates.find(hasIssuer) ?? candidates.find(({ tls }) => tls.length > 0) ?? candidates[0] ?? ingress;
  const isTaken = (name: string) =>
    run.seenBy(writer, run.named("Gateway", name)).some((each) => each.namespace === writer.namespace);
  let name = writer.name;
  for (let count = 2; isTaken(name); count++) name = `${writer.name}-${count}`;
  const sites = members.flatMap((member) =>
    sitesWithoutGateway(member, run).map((site) => ({ ...site, ingress: member })),
  );
  return { name, namespace: writer.namespace, writer, members, hosts: indexBy(sites, ({ host }) => [host]) };
}

function sitesWithoutGateway(ingress: Ingress, run: Run): Site[] {
  return run.once(sitesWithoutGateway, ingress, () =>
    draftOf(ingress, run).sites.filter((site) => !existingParents(ingress, site, run)),
  );
}

/**
 * Ingresses that share a host must share a Gateway, since DNS gives the host one address. Others share one if they are
 * applied together, as far as their folder and namespace tell, and have the same issuer.
 */
function groupsOf(run: Run): Map<string, Ingress[]> {
  const waiting = new Set(
    run.ingresses
      .filter((each) => !run.leftAlone.has(each.id) && !isConverted(each, run))
      .filter((each) => verdictOf(each, run).stops.length === 0 && sitesWithoutGateway(each, run).length > 0),
  );
  const hostsOf = (members: readonly Ingress[]) =>
    members.flatMap((each) => sitesWithoutGateway(each, run).map(({ host }) => host));
  const groups = new Map<string, Ingress[]>();
  const open = new Map<string, Ingress[]>();
  for (const first of waiting) {
    waiting.delete(first);
    const joined = [first];
    const searched = new Set<Server>();
    for (const member of joined) {
      for (const host of hostsOf([member])) {
        const server = run.server(member, host);
        if (searched.has(server)) continue;
        searched.add(server);
        // A reference to another namespace needs its name.
        const canJoin = (other: Ingress) =>
          !other.namespace === !first.namespace && (host !== "" || folderOf(other) === folderOf(first));
        joined.push(...server.members.filter((other) => canJoin(other) && waiting.delete(other)));
      }
    }
    const { className = DEFAULT_CLASS, namespace } = first;
    const key = JSON.stringify([className, namespace, folderOf(first), issuerOf(joined.find(hasIssuer) ?? first)]);
    const last = open.get(key);
    const fits =
      last && new Set(hostsOf([...last, ...joined])).size <= MAX_HOSTS && !last.some(({ name }) => name === first.name);
    const group = fits ? last : [];
    group.push(...joined);
    open.set(key, group);
    for (const member of joined) groups.set(member.id, group);
  }
  return groups;
}

/** The annotations by which cert-manager issues an Ingress's certificates. It reads the same ones on a Gateway. */
function issuerOf({ annotations }: Ingress): Data {
  return Object.fromEntries([...annotations].filter(([key]) => key.startsWith("cert-manager.io/")).sort());
}

export function hasIssuer({ annotations, tls }: Ingress): boolean {
  const keys = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer", "kubernetes.io/tls-acme"];
  return tls.length > 0 && keys.some((key) => annotations.has(key));
}

/** cert-manager would overwrite the Secret of every listener, so all must have had the same issuer, in this namespace. */
export function sharedIssuer({ hosts, namespace }: NewGateway): Data | undefined {
  const owners = [...hosts.values()].flatMap(([site]) => site?.certificate?.owner ?? []);
  const [first] = owners;
  const issuer = first && issuerOf(first);
  const isShared = owners.every(
    (owner) => owner.namespace === namespace && JSON.stringify(issuerOf(owner)) === JSON.stringify(issuer),
  );
  return isShared && Object.keys(issuer ?? {}).some((key) => key.endsWith("issuer")) ? issuer : undefined;
}

export function newParents(gateway: NewGateway, ingress: Ingress, { host, kind, certificate }: Site): Parents {
  const section = (scheme: string) => ({ ...referenceTo(gateway, ingress), sectionName: listenerName(scheme, host) });
  const [first] = gateway.hosts.get(host) ?? [];
  const plain = [section("http")];
  const secure = kind === "TLSRoute" || certificate?.secret || first?.certificate?.secret ? [section("https")] : [];
  return { plain, secure, both: [...plain, ...secure] };
}

export function gatewayObject(gateway: NewGateway, run: Run): Data {
  const { name, namespace, writer, hosts } = gateway;
  const listeners = [...hosts].flatMap(([host, sites]) => {
    const names = [...new Set(sites.flatMap(({ ingress }) => ingress.namespace ?? []))];
    const selector = { matchExpressions: [{ key: NAME_LABEL, operator: "In", values: names }] };
    const allowedRoutes = names.some((each) => each !== namespace)
      ? { namespaces: { from: "Selector", selector } }
      : undefined;
    const listener = (scheme: string, protocol: string, port: number, tls?: Data) =>
      compact({ name: listenerName(scheme, host), hostname: host || undefined, port, protocol, tls, allowedRoutes });
    const plain = listener("http", "HTTP", 80);
    if (sites.some(({ kind }) => kind === "TLSRoute"))
      return [plain, listener("https", "TLS", 443, { mode: "Passthrough" })];
    const certificate = sites.find((site) => site.certificate?.secret)?.certificate;
    if (!certificate?.secret) return [plain];
    const secret = referenceTo({ name: certificate.secret, namespace: certificate.owner.namespace }, writer);
    return [plain, listener("https", "HTTPS", 443, { mode: "Terminate", certificateRefs: [secret] })];
  });
  return {
    apiVersion: `${GROUP}/v1`,
    kind: "Gateway",
    metadata: compact({ name, namespace, annotations: sharedIssuer(gateway) }),
    spec: { gatewayClassName: run.options.class ?? writer.className ?? DEFAULT_CLASS, listeners },
  };
}

function listenerName(scheme: string, host: string): string {
  return host ? `${scheme}-${host.replace("*", "wildcard")}`.slice(0, 253).replace(/[.-]+$/, "") : scheme;
}
