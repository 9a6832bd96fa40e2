// An API server, two Traefiks and some backends, all on loopback. One Traefik reads Ingresses as ingress-nginx does,
// and the other reads the Gateway API.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, vi } from "vitest";
import { collectionPath, discover, send } from "../../../scripts/cluster/client.ts";
import { freePorts, startServer } from "../../../scripts/cluster/server.ts";
import { object } from "../../ingress-to-gateway/objects.ts";
import { tool } from "../support.ts";
import { definitions } from "./crds.ts";

const PATIENCE = { timeout: 90_000, interval: 200 };
const NAMESPACES = ["town", "farm"];
const SERVICES = ["web", "api", "docs", "next"];
/** A canary takes a share of every path of its main Service, so each has its own. */
const MAINS = ["weight", "total", "header", "never", "value", "cookie"];

/** The server is this rig's own, since Traefik would act on what other tests store. */
export async function startRig() {
  const server = await startServer("1.34");
  const stops = [server.stop];
  const stop = () => Promise.all(stops.map((each) => each()));
  try {
    let kinds = await discover(server);
    /** Gives the server's message if it refuses the object. */
    const refusal = async (value, query = "&dryRun=All") => {
      const served = kinds.find((each) => each.apiVersion === value.apiVersion && each.kind === value.kind);
      const path = `${collectionPath(served, value.metadata.namespace)}?fieldValidation=Strict${query}`;
      const reply = await send(server, "POST", path, value);
      return reply.ok ? undefined : reply.body.message;
    };
    const create = async (value) => expect(await refusal(value, "")).toBeUndefined();
    const crds = definitions();
    for (const crd of crds) await create(crd);
    const missing = async () => {
      kinds = await discover(server);
      return crds.filter(({ spec }) => !kinds.some(({ kind }) => kind === spec.names.kind));
    };
    await vi.waitFor(async () => expect(await missing()).toEqual([]), PATIENCE);

    // Endpoints may not be loopback addresses, but cluster IPs may.
    await create(object("networking.k8s.io/v1", "ServiceCIDR", "loopback", { spec: { cidrs: ["127.77.0.0/24"] } }));
    await create(
      object("networking.k8s.io/v1", "IngressClass", "nginx", { spec: { controller: "k8s.io/ingress-nginx" } }),
    );
    const controllerName = "traefik.io/gateway-controller";
    await create(object("gateway.networking.k8s.io/v1", "GatewayClass", "traefik", { spec: { controllerName } }));
    const pem = (ending) => readFileSync(join(dirname(server.kubeconfig), `apiserver.${ending}`), "utf8");
    const stringData = { "tls.crt": pem("crt"), "tls.key": pem("key") };
    for (const namespace of [...NAMESPACES, "edge"]) {
      await create(object("v1", "Namespace", namespace));
      await create(object("v1", "Secret", `${namespace}/certificate`, { type: "kubernetes.io/tls", stringData }));
    }
    const ids = NAMESPACES.flatMap((namespace) => SERVICES.map((name) => `${namespace}/${name}`)).concat(
      MAINS.map((name) => `town/${name}`),
    );
    const [backendPort, ...ports] = await freePorts(5);
    const services = ids.map((id, index) =>
      object("v1", "Service", id, {
        spec: { clusterIP: `127.77.0.${20 + index}`, ports: [{ name: "http", port: backendPort }] },
      }),
    );
    for (const [index, service] of services.entries()) {
      stops.push(await startBackend(ids[index], service.spec.clusterIP, backendPort));
      await vi.waitFor(() => create(service), PATIENCE);
    }

    const before = { http: ports[0], https: ports[1] };
    const after = { http: ports[2], https: ports[3] };
    const nginx = [
      "ingressnginx",
      "ingressnginx.httpentrypoint=http",
      "ingressnginx.httpsentrypoint=https",
      "ingressnginx.globalallowedresponseheaders=X-Served-By",
    ];
    stops.push(await startTraefik(server, before, nginx));
    stops.push(await startTraefik(server, after, ["gateway", "gateway.nativelbbydefault"]));
    return { create, refusal, services, backendPort, before, after, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function startBackend(name, address, port) {
  const backend = http.createServer(({ url, headers }, response) => {
    response.end(
      JSON.stringify({ backend: name, path: url, host: headers.host, prefix: headers["x-forwarded-prefix"] }),
    );
  });
  await once(backend.listen(port, address), "listening");
  return () => backend.close().closeAllConnections();
}

async function startTraefik(server, ports, settings) {
  const flags = [
    "--global.checknewversion=false",
    "--global.sendanonymoususage=false",
    "--providers.providersthrottleduration=200ms",
    ...Object.entries(ports).map(([name, port]) => `--entrypoints.${name}.address=127.0.0.1:${port}`),
    ...settings.map((setting) => `--providers.kubernetes${setting}`),
    `--providers.kubernetes${settings[0]}.throttleduration=500ms`,
  ];
  const stdio = process.env.MANIFIX_TRAEFIK_LOG ? "inherit" : "ignore";
  const child = spawn(await tool("traefik"), flags, {
    cwd: dirname(server.kubeconfig),
    env: { KUBECONFIG: server.kubeconfig },
    stdio,
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  return kill;
}

/** A request is "[METHOD ]url[ header:value]". It goes to loopback whatever its host is. */
export async function ask(ports, request) {
  const [, method = "GET", address, name, value] = /^(?:([A-Z]+) )?(\S+)(?: ([\w-]+):(.*))?$/.exec(request);
  const url = new URL(address);
  const scheme = url.protocol.slice(0, -1);
  const headers = { host: url.host, ...(name && { [name]: value }) };
  const options = {
    host: "127.0.0.1",
    port: ports[scheme],
    path: url.pathname + url.search,
    method,
    headers,
    agent: false,
  };
  // The certificate is the API server's throwaway one, and is not for these hosts.
  const sent = { http, https }[scheme].request({ ...options, servername: url.hostname, rejectUnauthorized: false });
  const [response] = await once(sent.end(), "response");
  const body = await text(response);
  const location = response.headers.location && new URL(response.headers.location, url);
  if (location && Object.values(ports).includes(Number(location.port))) location.port = "";
  const answer = { status: response.statusCode, location: location?.href, servedBy: response.headers["x-served-by"] };
  return { ...answer, ...(body.startsWith("{") && JSON.parse(body)) };
}
