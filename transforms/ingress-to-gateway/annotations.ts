// The answer to every annotation of ingress-nginx 1.15. The findings and the docs both come from this table.

export const PREFIX = "nginx.ingress.kubernetes.io/";

/** A `protection` has no standard equivalent either, and no route may be written without it. */
export type Verdict = "translated" | "needless" | "no equivalent" | "protection";

export interface Answer {
  readonly verdict: Verdict;
  /** Separated by spaces, without the prefix. */
  readonly names: string;
  /** What it becomes, why it is needless, or what to do. */
  readonly advice: string;
}

const answer = (verdict: Verdict, names: string, advice: string): Answer => ({ verdict, names, advice });

export const ANSWERS: readonly Answer[] = [
  answer("translated", "use-regex", "A path prefix where one comes close, or else a `RegularExpression` match."),
  answer("translated", "rewrite-target", "A `URLRewrite` filter, for a fixed path or one that keeps the rest."),
  answer("translated", "ssl-redirect force-ssl-redirect", "A route on the HTTP listener that redirects to HTTPS."),
  answer("translated", "preserve-trailing-slash", "The redirect to HTTPS keeps the slash."),
  answer(
    "translated",
    "permanent-redirect permanent-redirect-code temporal-redirect temporal-redirect-code app-root from-to-www-redirect",
    "A `RequestRedirect` filter.",
  ),
  answer("translated", "server-alias", "More hostnames."),
  answer("translated", "canary canary-weight canary-weight-total", "Weights on the main Ingress's backends."),
  answer(
    "translated",
    "canary-by-header canary-by-header-value canary-by-header-pattern canary-by-cookie",
    "Rules that match on a header.",
  ),
  answer(
    "translated",
    "enable-cors cors-allow-origin cors-allow-methods cors-allow-headers cors-expose-headers cors-allow-credentials cors-max-age",
    "A `CORS` filter.",
  ),
  answer("translated", "upstream-vhost", "The hostname of a `URLRewrite` filter."),
  answer("translated", "x-forwarded-prefix", "A `RequestHeaderModifier` filter."),
  answer("translated", "custom-headers", "A `ResponseHeaderModifier` filter, from the ConfigMap in the run."),
  answer("translated", "proxy-read-timeout proxy-send-timeout", "The rule's `timeouts.request`."),
  answer("translated", "mirror-target", "A `RequestMirror` filter, when the target is a Service."),
  answer("translated", "backend-protocol", "A GRPCRoute for gRPC, and a BackendTLSPolicy for TLS."),
  answer("translated", "proxy-ssl-secret proxy-ssl-name proxy-ssl-verify proxy-ssl-server-name", "A BackendTLSPolicy."),
  answer("translated", "ssl-passthrough", "A TLSRoute, on a listener that passes TLS through."),

  answer(
    "needless",
    "client-body-buffer-size proxy-buffer-size proxy-buffers-number proxy-busy-buffers-size proxy-max-temp-file-size proxy-buffering proxy-request-buffering",
    "It tunes the buffers of nginx itself.",
  ),
  answer("needless", "service-upstream", "The Gateway chooses how it reaches a Service's pods."),
  answer("needless", "http2-push-preload", "nginx and the browsers have dropped HTTP/2 push."),
  answer("needless", "enable-rewrite-log", "It only debugs the rewrites of nginx."),

  answer(
    "no equivalent",
    "affinity affinity-mode affinity-canary-behavior session-cookie-name session-cookie-path session-cookie-domain session-cookie-expires session-cookie-max-age session-cookie-samesite session-cookie-secure session-cookie-change-on-failure session-cookie-conditional-samesite-none",
    "Clients no longer stay with one pod. Use your Gateway's own session persistence.",
  ),
  answer(
    "no equivalent",
    "load-balance upstream-hash-by upstream-hash-by-subset upstream-hash-by-subset-size",
    "The Gateway picks pods in its own way. Set that in its load-balancing policy.",
  ),
  answer("no equivalent", "proxy-body-size", "The Gateway's own limit on request bodies applies. Set it there."),
  answer(
    "no equivalent",
    "proxy-connect-timeout",
    "The Gateway's own time limit for connecting applies. Set it there.",
  ),
  answer(
    "no equivalent",
    "proxy-next-upstream proxy-next-upstream-timeout proxy-next-upstream-tries",
    "Failed requests are not retried in the same way. Use your Gateway's own retry policy.",
  ),
  answer(
    "no equivalent",
    "custom-http-errors default-backend disable-proxy-intercept-errors",
    "Clients see errors as they are. Serve error pages from the application, or by your Gateway's own policy.",
  ),
  answer(
    "no equivalent",
    "proxy-cookie-domain proxy-cookie-path proxy-redirect-from proxy-redirect-to",
    "Cookies and redirects reach the client as the backend wrote them. Have the application write the public ones.",
  ),
  answer(
    "no equivalent",
    "relative-redirects use-port-in-redirects",
    "The Gateway writes the address of a redirect in its own way. Set `port` in the filter if you need one.",
  ),
  answer(
    "no equivalent",
    "connection-proxy-header proxy-http-version",
    "The Gateway manages its connections to the backend. Set `appProtocol` on the Service to choose a protocol.",
  ),
  answer(
    "no equivalent",
    "mirror-host mirror-request-body",
    "A mirror gets the request as it came, with its host and body. Have the mirror accept that.",
  ),
  answer(
    "no equivalent",
    "ssl-ciphers ssl-prefer-server-ciphers proxy-ssl-ciphers proxy-ssl-protocols proxy-ssl-verify-depth",
    "The Gateway's own TLS settings apply. Set them in its TLS options or policy.",
  ),
  answer(
    "no equivalent",
    "enable-access-log enable-opentelemetry opentelemetry-operation-name opentelemetry-trust-incoming-span",
    "Logs and traces follow the Gateway's own settings. Set them there.",
  ),
  answer(
    "no equivalent",
    "fastcgi-index fastcgi-params-configmap",
    "Put a web server in front of the FastCGI process.",
  ),

  answer(
    "protection",
    "auth-type auth-secret auth-secret-type auth-realm satisfy",
    "Use your Gateway's own basic authentication, such as Envoy Gateway's SecurityPolicy or Traefik's BasicAuth.",
  ),
  answer(
    "protection",
    "auth-url auth-signin auth-signin-redirect-param auth-method auth-response-headers auth-request-redirect auth-proxy-set-headers auth-always-set-cookie auth-cache-key auth-cache-duration auth-keepalive auth-keepalive-requests auth-keepalive-share-vars auth-keepalive-timeout enable-global-auth",
    "Use your Gateway's own external authentication, such as Envoy Gateway's SecurityPolicy or Traefik's ForwardAuth.",
  ),
  answer(
    "protection",
    "auth-tls-secret auth-tls-verify-client auth-tls-verify-depth auth-tls-match-cn auth-tls-error-page auth-tls-pass-certificate-to-upstream",
    "Check client certificates with `tls.frontend` on a Gateway of its own, since that covers every host of a port.",
  ),
  answer(
    "protection",
    "whitelist-source-range allowlist-source-range denylist-source-range",
    "Use your Gateway's own address filter, such as Envoy Gateway's SecurityPolicy or Traefik's IPAllowList.",
  ),
  answer(
    "protection",
    "limit-rps limit-rpm limit-connections limit-burst-multiplier limit-rate limit-rate-after limit-allowlist limit-whitelist",
    "Use your Gateway's own rate limit, such as Envoy Gateway's BackendTrafficPolicy or Traefik's RateLimit.",
  ),
  answer(
    "protection",
    "enable-modsecurity enable-owasp-core-rules modsecurity-snippet modsecurity-transaction-id",
    "Put a web application firewall, such as Coraza, in or before the Gateway.",
  ),
  answer(
    "protection",
    "configuration-snippet server-snippet stream-snippet auth-snippet",
    "A snippet can deny requests. Rebuild what it does with filters or your Gateway's own policies.",
  ),
];

/** Misspelt, withdrawn and forked annotations that would guard something. A name is enough to be careful. */
const GUARDS = /auth|snippet|limit|(?:white|black|allow|deny|block)-?list|source-range|security|waf|verify-ca/i;
const UNKNOWN_GUARD = answer("protection", "", "Find out what it guards, and use your Gateway's own policy for that.");
const UNKNOWN = answer("no equivalent", "", "ingress-nginx 1.15 does not read it, so the route ignores it too.");

let byName: Map<string, Answer> | undefined;

/**
 * Undefined for an annotation that ingress-nginx does not read. Its prefix can be changed, and was once another, so the
 * name of a protection counts under any prefix.
 */
export function answerTo(key: string): Answer | undefined {
  const name = key.slice(key.indexOf("/") + 1);
  byName ??= new Map(ANSWERS.flatMap((each) => each.names.split(" ").map((name) => [name, each] as const)));
  const known = byName.get(name);
  if (known && (key.startsWith(PREFIX) || known.verdict === "protection")) return known;
  if (!/^(?:nginx\.)?ingress\.kubernetes\.io\//i.test(key)) return undefined;
  return GUARDS.test(name) ? UNKNOWN_GUARD : UNKNOWN;
}

/** For the annotations of other controllers, which also guard by naming a middleware, a plugin or a policy. */
export function looksLikeGuard(key: string): boolean {
  return GUARDS.test(key) || /middleware|plugin|polic|filter|jwt/.test(key);
}

/** Values that ask for nothing: an empty one, a switch that is off, or a limit of zero. */
export function isOff(key: string, value: string): boolean {
  if (/\/(?:enable-(?!access-log)|auth-tls-verify-client)/.test(key)) return /^(?:false|off|)$/i.test(value);
  return value === "" || (value === "0" && /\/(?:limit-|proxy-body-size)/.test(key));
}

/** ingress-nginx applies these to the whole host, whichever of its Ingresses has them. */
export function guardsWholeHost(key: string): boolean {
  return /\/(?:auth-tls-|server-snippet)/.test(key);
}

/** For a message, where Markdown has no place. */
export function plainAdvice({ advice }: Answer): string {
  return advice.replaceAll("`", "");
}

/** A message leaves out the usual prefix. */
export function shortName(key: string): string {
  return key.replace(PREFIX, "");
}
