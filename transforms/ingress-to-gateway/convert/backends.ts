// The Services behind an Ingress, and how they are spoken to.

import type { Resource } from "../../../src/plugin/index.ts";
import { chunks } from "../../shared/lists.ts";
import { annotationAt, type Backend, type Ingress, setting } from "../nginx/ingress.ts";
import { GROUP } from "../run.ts";
import { compact, type Data, HOSTNAME, type Work } from "./types.ts";

export type BackendRef = { readonly name: string; readonly port: number };

export function backendRef({ ingress, run, reasons }: Work, backend: Backend): BackendRef | undefined {
  const { service: name, port, at, portAt } = backend;
  if (!name || port === undefined) {
    const message =
      "This backend does not name a Service and its port, which a route needs. Name them, or write this route by hand.";
    return reasons.stop("no-equivalent", at, message);
  }
  const services = run.find("Service", { name, namespace: ingress.namespace }, ingress);
  if (services.some((each) => each.at("spec", "type").string === "ExternalName")) {
    reasons.differ(
      `Service ${name} is an ExternalName, which many Gateways refuse as a backend. Check that yours takes it.`,
    );
  }
  const numbers = new Set(services.map((service) => portOf(service, port)?.at("port").number));
  const [number] = numbers;
  if (numbers.size === 1 && number !== undefined) return { name, port: number };
  if (/^\d+$/.test(String(port)) && Number(port) > 0 && Number(port) < 65536) return { name, port: Number(port) };

  const cause =
    numbers.size === 0
      ? `Service ${name} is not among the files. Add its file to the run`
      : numbers.size === 1
        ? `Service ${name} gives none for it. Correct the Service`
        : `the Services named ${name} disagree. Run on one folder at a time`;
  return reasons.stop(
    "named-port",
    portAt,
    `A route needs the number of the port ${port}, and ${cause}, or write the number here.`,
  );
}

/** ingress-nginx takes the first port that has this number, name or target port. */
function portOf(service: Resource, port: number | string) {
  return service
    .at("spec", "ports")
    .items()
    .find((each) => ["port", "targetPort", "name"].some((key) => each.at(key).text === String(port)));
}

export function protocolOf(ingress: Ingress): string {
  return setting(ingress, "backend-protocol")?.toUpperCase() ?? "HTTP";
}

/** The BackendTLSPolicies that stand for a protocol with TLS. Stops at a protocol that has no route. */
export function backendPolicies({ ingress, run, reasons }: Work): Data[] {
  const protocol = protocolOf(ingress);
  const stop = (message: string) => reasons.stop("no-equivalent", annotationAt("backend-protocol"), message) ?? [];
  if (protocol === "HTTP" || protocol === "GRPC") return [];
  if (protocol !== "HTTPS" && protocol !== "GRPCS") {
    return stop(`No route speaks the backend-protocol ${protocol}. Have the backend serve HTTP, HTTPS or gRPC.`);
  }
  const hostname = setting(ingress, "proxy-ssl-name");
  const [secret, namespace = ingress.namespace] = setting(ingress, "proxy-ssl-secret")?.split("/").reverse() ?? [];
  if (!hostname || !HOSTNAME.test(hostname) || namespace !== (ingress.namespace ?? namespace)) {
    return stop(
      `With backend-protocol ${protocol}, a Gateway always verifies the backend's certificate. Set proxy-ssl-name to the name in it and, for a private CA, proxy-ssl-secret to a Secret of this namespace.`,
    );
  }
  if (secret) {
    reasons.differ(
      `The BackendTLSPolicy takes its CA from the Secret ${secret}. If your Gateway reads only ConfigMaps, copy ca.crt into one.`,
    );
    reasons.differ("The backend is shown no client certificate. If it asks for one, set tls.backend on the Gateway.");
  }
  if (!secret || setting(ingress, "proxy-ssl-verify") !== "on") {
    const ca = secret ? "that CA" : "a public CA";
    reasons.differ(
      `The backend's certificate was not verified before. Now it must be from ${ca}, and for ${hostname}.`,
    );
  }
  const trust: Data = secret
    ? { caCertificateRefs: [{ group: "", kind: "Secret", name: secret }] }
    : { wellKnownCACertificates: "System" };
  const targets = new Map<string, Data>();
  for (const backend of [...ingress.locations.map((each) => each.backend), ingress.defaultBackend]) {
    const { service: name, port = 0 } = backend ?? {};
    if (!name) continue;
    const [service] = run.find("Service", { name, namespace: ingress.namespace }, ingress);
    const sectionName = service && portOf(service, port)?.at("name").string;
    targets.set(`${name} ${sectionName}`, compact({ group: "", kind: "Service", name, sectionName }));
  }
  return chunks([...targets.values()], 16).map((targetRefs, index) => ({
    apiVersion: `${GROUP}/v1`,
    kind: "BackendTLSPolicy",
    metadata: compact({ name: index ? `${ingress.name}-${index + 1}` : ingress.name, namespace: ingress.namespace }),
    spec: { targetRefs, validation: { hostname, ...trust } },
  }));
}
