// Short ways to write the objects that the tests of ingress-to-gateway convert.
import { parseAllDocuments, stringify } from "yaml";
import { fix } from "../../src/index.ts";

export const PACK = "ingress-to-gateway";

/** A path is "/path service[:port]", with `=` before it for Exact and `~` for ImplementationSpecific. */
export function ingress(name, rules, { namespace = "town", tls, fallback, className = "nginx", ...annotations } = {}) {
  const keyOf = (key) => (key.includes("/") ? key : `nginx.ingress.kubernetes.io/${key}`);
  const entry = (text) => {
    const [, mark, path, target] = /^([=~]?)(\S+) (.*)/.exec(text);
    return {
      path,
      pathType: { "=": "Exact", "~": "ImplementationSpecific", "": "Prefix" }[mark],
      backend: backend(target),
    };
  };
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: {
      name,
      namespace: namespace ?? undefined,
      annotations: Object.fromEntries(Object.entries(annotations).map(([key, value]) => [keyOf(key), String(value)])),
    },
    spec: {
      ingressClassName: className ?? undefined,
      tls: tls && [{ hosts: tls === true ? Object.keys(rules) : tls, secretName: "certificate" }],
      defaultBackend: fallback && backend(fallback),
      rules: Object.entries(rules).map(([host, paths]) => ({
        host: host || undefined,
        http: { paths: paths.map(entry) },
      })),
    },
  };
}

function backend(target) {
  const [name, port = "8080"] = target.split(":");
  return { service: { name, port: /^\d+$/.test(port) ? { number: Number(port) } : { name: port } } };
}

export function object(apiVersion, kind, id, rest = {}) {
  const [name, namespace] = id.split("/").reverse();
  return { apiVersion, kind, metadata: { name, namespace }, ...rest };
}

export function objectsIn(text) {
  return parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter(Boolean);
}

/** `added` holds the objects of the Gateway API that the run wrote. */
export async function convert(objects, options = {}, unsafe = true) {
  const input = typeof objects === "string" ? objects : objects.map((each) => stringify(each)).join("---\n");
  const { text, findings } = await fix(input, { only: [PACK], options: { [PACK]: options }, unsafe });
  const before = new Set(objectsIn(input).map((each) => JSON.stringify(each)));
  const added = objectsIn(text).filter((each) => !before.has(JSON.stringify(each)));
  return { text, added, findings: findings.filter(({ severity }) => severity !== "note") };
}
