// The little of an API client that the catalogue and the cluster tests need.
import { request } from "node:https";
import { text } from "node:stream/consumers";

/** How to reach a running server. Plain data, so it can pass between processes. */
export interface Connection {
  readonly url: string;
  readonly token: string;
  /** The server's own certificate, in PEM. */
  readonly certificate: string;
  /** The path of a kubeconfig that names this server and no other. */
  readonly kubeconfig: string;
}

interface Reply<Body> {
  readonly ok: boolean;
  readonly status: number;
  readonly body: Body;
  /** The Warning headers, joined. */
  readonly warning: string;
}

/** One kind that a server serves. */
export interface ServedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly resource: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

/** A string body is sent as YAML, for the server to read as kubectl would; any other as JSON. */
export function send<Body = unknown>(
  server: Connection,
  method: string,
  path: string,
  body?: unknown,
): Promise<Reply<Body>> {
  const isYaml = typeof body === "string";
  const headers = {
    authorization: `Bearer ${server.token}`,
    accept: "application/json",
    "content-type": isYaml ? "application/yaml" : "application/json",
  };
  return new Promise((resolve, reject) => {
    const options = { method, headers, ca: server.certificate, signal: AbortSignal.timeout(120_000) };
    request(server.url + path, options, (response) => {
      const status = response.statusCode ?? 0;
      text(response)
        // Servers up to 1.25 label their OpenAPI document as plain text.
        .then((content) => (content.startsWith("{") ? JSON.parse(content) : content))
        .then((body) => resolve({ ok: status < 300, status, body, warning: response.headers.warning ?? "" }), reject);
    })
      .on("error", reject)
      .end(isYaml ? body : JSON.stringify(body));
  });
}

export async function get<Body>(server: Connection, path: string): Promise<Body> {
  const reply = await send<Body>(server, "GET", path);
  if (!reply.ok) throw new Error(`GET ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
  return reply.body;
}

function versionPath(apiVersion: string): string {
  return apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

export function collectionPath(served: ServedKind, namespace = "default"): string {
  const scope = served.namespaced ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `${versionPath(served.apiVersion)}${scope}/${served.resource}`;
}

/** Every kind in the server's discovery, without subresources. */
export async function discover(server: Connection): Promise<ServedKind[]> {
  type Groups = { groups: { versions: { groupVersion: string }[] }[] };
  type Resources = { resources: { name: string; kind: string; namespaced: boolean; verbs: string[] }[] | null };
  const { groups } = await get<Groups>(server, "/apis");
  const served: ServedKind[] = [];
  for (const apiVersion of ["v1", ...groups.flatMap((group) => group.versions.map((each) => each.groupVersion))]) {
    const { resources } = await get<Resources>(server, versionPath(apiVersion));
    for (const { name, kind, namespaced, verbs } of resources ?? []) {
      if (!name.includes("/")) served.push({ apiVersion, kind, resource: name, namespaced, verbs });
    }
  }
  return served;
}
