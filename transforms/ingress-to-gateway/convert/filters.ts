// The annotations that apply alike to every path of an Ingress.
import { annotationAt, flag, integer, listed, redirectOf, setting } from "../nginx/ingress.ts";
import { statusCode } from "./redirect-codes.ts";
import { compact, type Data, type Filter, HEADER_NAME, HOSTNAME, type Work } from "./types.ts";

const CORS_METHODS = "GET, PUT, POST, DELETE, PATCH, OPTIONS";
const CORS_HEADERS =
  "DNT,Keep-Alive,User-Agent,X-Requested-With,If-Modified-Since,Cache-Control,Content-Type,Range,Authorization";
const CORS_MAX_AGE = 1_728_000;
const METHOD = /^(?:GET|HEAD|POST|PUT|DELETE|CONNECT|OPTIONS|TRACE|PATCH)$/;
const ORIGIN = /^https?:\/\/(?:\*\.)?(?:[a-z\d-]+\.)*[a-z\d-]+(?::\d{1,5})?$/i;
const REDIRECT_CODES = [301, 302, 303, 307, 308];

export function redirectFilter(requestRedirect: Data, from?: string): Filter {
  return { value: { type: "RequestRedirect", requestRedirect }, ...(from && { from }) };
}

/** The `path` of a redirect or a rewrite. */
export function fullPath(path: string): Data {
  return { type: "ReplaceFullPath", replaceFullPath: path };
}

export function toHttps(work: Work): Filter {
  return redirectFilter({ scheme: "https", statusCode: statusCode(work, 308) });
}

export function redirect(work: Work): Filter | undefined {
  const { ingress, reasons } = work;
  const name = redirectOf(ingress);
  if (!name || ingress.isCatchAll) return undefined;
  const [usual, highest] = name === "temporal-redirect" ? [302, 307] : [301, 308];
  const code = integer(ingress, `${name}-code`) ?? usual;
  const status = code < 300 || code > highest ? usual : code;
  const url = /^(https?):\/\/([^/:$]+)(?::(\d{1,5}))?(?:(\$request_uri)|(\/[\w./~-]{0,1023})?)$/;
  const [, scheme, host = "", port, keepsPath, path = "/"] = url.exec(setting(ingress, name) ?? "") ?? [];
  const hostname = host.toLowerCase();
  if (!HOSTNAME.test(hostname) || !REDIRECT_CODES.includes(status)) {
    const message = `A route redirects to a fixed host and path, with no query, fragment or variable, and with 301, 302, 303, 307 or 308. Change ${name} to fit, or redirect in the application.`;
    return reasons.stop("no-equivalent", annotationAt(name), message);
  }
  if (!keepsPath) reasons.differ(`The redirect of ${name} now keeps the request's query, which ingress-nginx dropped.`);
  const newPath = keepsPath ? undefined : fullPath(path);
  return redirectFilter(
    compact({ scheme, hostname, port: port && Number(port), path: newPath, statusCode: statusCode(work, status) }),
    name,
  );
}

export function cors({ ingress, reasons }: Work): Filter | undefined {
  if (!flag(ingress, "enable-cors")) return undefined;
  const values = (name: string, fallback: string, valid: RegExp) => {
    const all = listed(setting(ingress, name) ?? fallback);
    if (all.includes("*") && valid !== METHOD) return ["*"];
    const kept = all.filter((each) => valid.test(each)).slice(0, 64);
    const lost = all.filter((each) => !kept.includes(each));
    if (lost.length > 0) reasons.differ(`The CORS filter cannot hold ${lost.join(", ")} of ${name}.`);
    return kept;
  };
  const allowOrigins = values("cors-allow-origin", "*", ORIGIN);
  reasons.differ(
    "ingress-nginx answered every OPTIONS request itself. The CORS filter answers only a browser's preflight, and not every Gateway has it.",
  );
  // Browsers refuse credentials with the `*` that ingress-nginx sends. A Gateway would name the origin, and so let every site in.
  const allowsCredentials = flag(ingress, "cors-allow-credentials") !== false && allowOrigins[0] !== "*";
  const filter = compact({
    allowOrigins,
    allowMethods: values("cors-allow-methods", CORS_METHODS, METHOD),
    allowHeaders: values("cors-allow-headers", CORS_HEADERS, HEADER_NAME),
    exposeHeaders: values("cors-expose-headers", "", HEADER_NAME),
    allowCredentials: allowsCredentials || undefined,
    maxAge: Math.max(integer(ingress, "cors-max-age") ?? CORS_MAX_AGE, 1),
  });
  return { value: { type: "CORS", cors: filter }, from: "enable-cors" };
}

export function responseHeaders({ ingress, run, reasons }: Work): Filter | undefined {
  const reference = setting(ingress, "custom-headers");
  if (!reference) return undefined;
  const [name = "", namespace = ingress.namespace] = reference.split("/").reverse();
  const [configMap] = run.find("ConfigMap", { name, namespace }, ingress);
  const set = configMap
    ?.at("data")
    .entries()
    .map(({ key, string = "" }) => ({ name: String(key), value: string }));
  const fits = set?.every(({ name, value }) => HEADER_NAME.test(name) && /^[^\r\n]{1,4096}$/.test(value));
  if (!set || !fits || set.length > 16) {
    const message = set
      ? `A filter sets at most 16 headers, each to one line of plain text, and the ConfigMap ${reference} asks for more. Write this route by hand.`
      : `The headers of custom-headers are in the ConfigMap ${reference}, which is not among the files. Add its file to the run.`;
    return reasons.stop(set ? "no-equivalent" : "unread", annotationAt("custom-headers"), message);
  }
  if (set.length === 0) return undefined;
  return { value: { type: "ResponseHeaderModifier", responseHeaderModifier: { set } }, from: "custom-headers" };
}

/** ingress-nginx sends this header only where it rewrites the path. */
export function forwardedPrefix({ ingress, reasons }: Work): Filter | undefined {
  const value = setting(ingress, "x-forwarded-prefix");
  if (!value) return undefined;
  if (value.includes("$")) return reasons.differ("X-Forwarded-Prefix is no longer sent, since its value is not fixed.");
  const set = [{ name: "X-Forwarded-Prefix", value }];
  return { value: { type: "RequestHeaderModifier", requestHeaderModifier: { set } }, from: "x-forwarded-prefix" };
}

export function upstreamHost({ ingress, reasons }: Work): string | undefined {
  const [host, port] =
    setting(ingress, "upstream-vhost")
      ?.toLowerCase()
      .split(/:(?=\d+$)/) ?? [];
  if (port) reasons.differ(`The backend now gets the Host ${host}, without the port ${port} of upstream-vhost.`);
  if (host === undefined || HOSTNAME.test(host)) return host;
  const message = "A route can send the backend only a fixed hostname. Change upstream-vhost to one.";
  return reasons.stop("no-equivalent", annotationAt("upstream-vhost"), message);
}

export function mirror({ ingress, reasons }: Work): Filter | undefined {
  const target = setting(ingress, "mirror-target");
  if (!target) return undefined;
  const service = /^http:\/\/([a-z\d-]+)\.([a-z\d-]+)\.svc(?:\.[a-z\d.-]+)?(?::(\d{1,5}))?\/?\$request_uri$/;
  const [, name, namespace, port = 80] = service.exec(target) ?? [];
  if (!name) {
    return reasons.differ(
      "Requests are no longer mirrored, since a route mirrors only to a Service, at the same path.",
    );
  }
  reasons.differ("The mirror now gets the request's own Host header, and not the host of mirror-target.");
  const isLocal = namespace === ingress.namespace;
  if (!isLocal) {
    reasons.differ(
      `A route outside the namespace ${namespace} mirrors to ${name} only if a ReferenceGrant there allows it.`,
    );
  }
  const backendRef = compact({ name, namespace: isLocal ? undefined : namespace, port: Number(port) });
  return { value: { type: "RequestMirror", requestMirror: { backendRef } }, from: "mirror-target" };
}

export function timeouts({ ingress, reasons }: Work): Data | undefined {
  const given = ["proxy-read-timeout", "proxy-send-timeout"].map((name) => integer(ingress, name));
  if (given.every((each) => each === undefined)) return undefined;
  // The one that is not set stays at 60 seconds, but only reading waits on a slow backend.
  const seconds = Math.max(given[0] ?? 60, given[1] ?? 0, 1);
  const request = seconds < 100_000 ? `${seconds}s` : `${Math.min(Math.ceil(seconds / 3600), 99_999)}h`;
  reasons.differ(
    `The timeout of ${request} now limits the whole request. In ingress-nginx it limited each pause, so a stream could last longer.`,
  );
  return { request };
}
