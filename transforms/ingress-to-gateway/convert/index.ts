// One Ingress in, new objects and reasons out. The steps:
//   draft.ts     what it would become if it stood alone: its sites, each a hostname with its rules
//   verdict.ts   whether that still holds beside the Ingresses that get no routes
//   gateways.ts  the Gateway to write, unless listeners.ts finds one that is there
//   routes.ts    the sites, packed into routes
import type { Ingress } from "../nginx/ingress.ts";
import { Reasons } from "../reasons.ts";
import { GROUP, type Run } from "../run.ts";
import { draftOf, nameTaken } from "./draft.ts";
import { routesNamed } from "./existing.ts";
import {
  gatewayFor,
  gatewayObject,
  hasIssuer,
  MAX_HOSTS,
  type NewGateway,
  newParents,
  sharedIssuer,
} from "./gateways.ts";
import { existingParents, findNamedGateway, namedGateway } from "./listeners.ts";
import { routesOf } from "./routes.ts";
import { compact, type Data, type NewObject, type Site, type Work } from "./types.ts";
import { verdictOf } from "./verdict.ts";

export interface Conversion {
  /** None if there is a reason to stop. */
  readonly objects: readonly NewObject[];
  readonly reasons: Reasons;
}

export function convert(ingress: Ingress, run: Run): Conversion {
  const reasons = new Reasons().include(verdictOf(ingress, run));
  if (reasons.stops.length > 0) return { objects: [], reasons };
  const work = { ingress, run, reasons };
  const { sites, policies } = draftOf(ingress, run);
  const gateway = gatewayFor(ingress, run);
  const routes = routesOf(
    ingress,
    sites,
    (site) => existingParents(ingress, site, run) ?? newParents(gateway as NewGateway, ingress, site),
  );
  checkNames(work, routes);
  if (gateway) checkGateway(work, gateway);
  if (hasIssuer(ingress)) {
    reasons.notes.add(
      gateway && sharedIssuer(gateway)
        ? "cert-manager's annotations are on the Gateway. Turn on its Gateway API support, and give an HTTP-01 issuer a gatewayHTTPRoute solver."
        : "cert-manager renews this certificate only while the Ingress exists. Write a Certificate for it before you remove the Ingress.",
    );
  }
  const others = [
    ...policies,
    ...certificateGrant(work, sites, gateway),
    ...(gateway?.writer === ingress ? [gatewayObject(gateway, run)] : []),
  ];
  const objects = [...routes, ...others.map((value) => ({ value, comments: [] }))];
  return { objects: reasons.stops.length > 0 ? [] : objects, reasons };
}

function checkNames({ ingress, run, reasons }: Work, routes: readonly NewObject[]): void {
  for (const { value } of routes) {
    const name = String((value.metadata as Data).name);
    const isRoute = routesNamed(name, ingress, run).some(({ resource }) => resource.kind === value.kind);
    const isIngress =
      name !== ingress.name && run.find("Ingress", { name, namespace: ingress.namespace }, ingress).length > 0;
    if (isRoute || isIngress) reasons.stop("no-equivalent", ["metadata", "name"], nameTaken(name));
  }
}

function checkGateway({ ingress, run, reasons }: Work, gateway: NewGateway): void {
  const { name, writer, hosts, members } = gateway;
  if (hosts.size > MAX_HOSTS) {
    const message = `Its Gateway would need listeners for ${hosts.size} hosts, and holds those of ${MAX_HOSTS}. Write one with wildcard listeners, and name it in the option gateway.`;
    reasons.stop("listener", ["spec", "rules"], message);
  }
  if (writer !== ingress) {
    const place = writer.file === ingress.file ? "" : ` in ${writer.file}`;
    reasons.notes.add(
      `The routes attach to the new Gateway ${name}, which goes beside Ingress ${writer.name}${place}.`,
    );
  }
  for (const host of [...ingress.hosts.keys()].filter(Boolean)) {
    const isApart = (other: Ingress) => !other.namespace !== !ingress.namespace && !members.includes(other);
    const apart = run.server(ingress, host).members.find(isApart);
    if (!apart) continue;
    reasons.notes.add(
      `Ingress ${apart.name} also serves ${host}, and cannot share this Gateway until both name their namespace.`,
    );
  }
}

/** Lets a Gateway in another namespace read this Ingress's certificates. */
function certificateGrant(
  { ingress, run, reasons }: Work,
  sites: readonly Site[],
  gateway: NewGateway | undefined,
): Data[] {
  const named = namedGateway(run);
  const namespace = (named ?? gateway)?.namespace;
  const own = sites.flatMap(({ certificate }) => (certificate?.owner === ingress ? (certificate.secret ?? []) : []));
  const known = findNamedGateway(ingress, run);
  const isUsed = (secret: string) =>
    known
      ?.at("spec", "listeners")
      .items()
      .flatMap((listener) => listener.at("tls", "certificateRefs").items())
      .some((each) => each.at("name").text === secret && each.at("namespace").exists) ?? true;
  const secrets = [...new Set(own)].filter(isUsed);
  if (named && !known && secrets.length > 0) {
    reasons.notes.add(
      `The Gateway ${run.options.gateway} is not among the files. Give it an HTTPS listener with the certificate ${secrets.join(", ")}.`,
    );
  }
  if (!namespace || namespace === ingress.namespace || secrets.length === 0) return [];
  return [
    {
      // Every release serves this version, and only the newest serve v1.
      apiVersion: `${GROUP}/v1beta1`,
      kind: "ReferenceGrant",
      metadata: compact({ name: `${ingress.name}-certificates`, namespace: ingress.namespace }),
      spec: {
        from: [{ group: GROUP, kind: "Gateway", namespace }],
        to: secrets.map((name) => ({ group: "", kind: "Secret", name })),
      },
    },
  ];
}
