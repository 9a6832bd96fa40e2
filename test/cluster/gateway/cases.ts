// Ingresses, and the requests that must be answered alike before and after. `HOST` is a name of each case's own.
import { ingress, object } from "../../ingress-to-gateway/objects.ts";

const at = (origin, paths) => paths.split(" ").map((path) => origin + path);
const plain = (paths, host = "HOST") => at(`http://${host}`, paths);
const both = (paths, host = "HOST") => [...plain(paths, host), ...at(`https://${host}`, paths)];
const moved = (status, location) => ({ status, location });
const served = (backend, path) => ({ status: 200, backend: `town/${backend}`, path, host: "HOST" });
/** Traefik ranks rules by the length of their text. In nginx an exact location always wins. */
const exactly = (backend, paths) =>
  Object.fromEntries(paths.split(" ").map((path) => [`http://HOST${path}`, served(backend, path)]));
/** ingress-nginx keeps a certificate for the host, not for the Ingress: `redirect_to_https` in lua_ingress.lua. */
const secured = (paths) =>
  Object.fromEntries(paths.split(" ").map((path) => [`http://HOST${path}`, moved(308, `https://HOST${path}`)]));
const canary = (paths, annotations) => ingress("NAME-next", { HOST: paths }, { canary: true, ...annotations });

/**
 * `source` gives ingress-nginx's answer where Traefik's imitation of it is wrong. `differs` lists the requests for which
 * an unsafe fix says that the answer changes. `shares` is a request that is spread over backends.
 */
export const CASES = {
  root: {
    objects: [ingress("NAME", { HOST: ["/ web"] })],
    requests: [
      ...plain("/ /a /a/b/ /A?x=1&y=%20 /a%20b /.well-known/x"),
      "POST http://HOST/a",
      "DELETE http://HOST/",
      "http://other.HOST/",
    ],
  },
  prefix: {
    objects: [ingress("NAME", { HOST: ["/api api"] })],
    requests: plain("/ /api /api/ /api/v1 /api/v1/x?y=1 /apis /API /ap /x/api /api.json"),
  },
  exact: {
    objects: [ingress("NAME", { HOST: ["=/health api", "/ web"] })],
    requests: plain("/health /health/ /health/x /healthz /Health /health?full /"),
    source: exactly("api", "/health /health?full"),
  },
  "exact-and-prefix": {
    objects: [ingress("NAME", { HOST: ["/a web", "=/a api", "=/ docs"] })],
    requests: plain("/ /a /a/ /a/b /ab /b"),
    source: exactly("api", "/a"),
  },
  "implementation-specific": {
    objects: [ingress("NAME", { HOST: ["~/app api", "~/ web"] })],
    requests: plain("/ /app /app/ /app/x /apple /APP"),
  },
  nested: {
    objects: [ingress("NAME", { HOST: ["/ web", "/a api", "/a/b docs", "/a/b/c next"] })],
    requests: plain("/ /a /a/ /ab /a/b /a/b/ /a/bc /a/B /a/b/c /a/b/c/ /a/b/c/d /a/b/cd /a/c/b /b/a /a?/b /b/a/b/c"),
  },
  "final-slash": {
    objects: [ingress("NAME", { HOST: ["/docs/ docs", "/ web"] })],
    requests: plain("/ /docs /docs/ /docs/x /docsx /docs?page=2"),
    // The comment in getConfiguration of internal/ingress/controller/controller.go.
    source: {
      "http://HOST/docs": moved(301, "http://HOST/docs/"),
      "http://HOST/docs?page=2": moved(301, "http://HOST/docs/?page=2"),
    },
  },
  dots: {
    objects: [ingress("NAME", { HOST: ["/v1.0 api", "=/robots.txt docs"] })],
    requests: plain("/v1.0 /v1x0 /v1.0/a /robots.txt /robotsxtxt"),
  },
  "named-port": {
    objects: [ingress("NAME", { HOST: ["/api api:http", "/ web:http"] })],
    requests: plain("/ /api /api/x /x"),
  },
  "many-paths": {
    objects: [ingress("NAME", { HOST: Array.from({ length: 20 }, (_, n) => `/p${n} ${n % 2 ? "api" : "web"}`) })],
    requests: Array.from({ length: 21 }, (_, n) => plain(`/p${n} /p${n}/x`)).flat(),
  },
  "alike-hosts": {
    objects: [ingress("NAME", { HOST: ["/a api"], "b.HOST": ["/a api"] })],
    requests: [...plain("/ /a /a/x"), ...plain("/ /a /a/x", "b.HOST"), "http://c.HOST/a"],
  },
  "unlike-hosts": {
    objects: [ingress("NAME", { HOST: ["/a api"], "b.HOST": ["/ web", "/a docs"] })],
    requests: [...plain("/ /a /a/x"), ...plain("/ /a /a/x", "b.HOST")],
  },
  "shared-host": {
    objects: [
      ingress("NAME", { HOST: ["/ web", "/a/b docs"] }),
      ingress("NAME-api", { HOST: ["/a api", "=/a/b next"] }),
    ],
    requests: plain("/ /a /a/x /a/b /a/b/ /a/b/c /b"),
    source: exactly("next", "/a/b"),
  },
  "two-namespaces": {
    objects: [
      ingress("NAME", { HOST: ["/ web"] }),
      ingress("NAME-farm", { HOST: ["/farm web"] }, { namespace: "farm", tls: true }),
    ],
    requests: both("/ /farm /farm/x /farmer"),
    source: secured("/ /farmer"),
  },
  tls: {
    objects: [ingress("NAME", { HOST: ["/ web", "/api api"] }, { tls: true })],
    requests: [...both("/ /a /api /api/x?y=1 /apis"), "POST http://HOST/api"],
  },
  "tls-no-root": {
    objects: [ingress("NAME", { HOST: ["/api api"] }, { tls: true })],
    requests: both("/api /api/x /other"),
    source: secured("/other"),
  },
  "tls-two-hosts": {
    objects: [ingress("NAME", { HOST: ["/ web"], "b.HOST": ["/ api"] }, { tls: true })],
    requests: [...both("/ /a"), ...both("/ /a", "b.HOST")],
  },
  "no-redirect": {
    objects: [ingress("NAME", { HOST: ["/ web", "/api api"] }, { tls: true, "ssl-redirect": false })],
    requests: both("/ /a /api /api/x"),
  },
  "forced-redirect": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { tls: true, "ssl-redirect": false, "force-ssl-redirect": true })],
    requests: both("/ /a /a?b"),
  },
  "kept-slash": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { tls: true, "preserve-trailing-slash": true })],
    requests: both("/ /a/ /a/b"),
  },
  "certificate-of-neighbour": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { tls: true }), ingress("NAME-api", { HOST: ["/api api"] })],
    requests: both("/ /a /api /api/x"),
    source: secured("/api /api/x"),
  },
  "mixed-redirects": {
    objects: [
      ingress("NAME", { HOST: ["/ web", "/open/shut docs"] }, { tls: true }),
      ingress("NAME-open", { HOST: ["/open api"] }, { tls: true, "ssl-redirect": false }),
    ],
    requests: both("/ /open /open/x /open/shut /opened"),
  },
  "two-namespaces-plain": {
    objects: [
      ingress("NAME", { HOST: ["/ web"] }),
      ingress("NAME-farm", { HOST: ["/farm web", "/farm/api api"] }, { namespace: "farm" }),
    ],
    requests: plain("/ /farm /farm/ /farm/x /farmer /farm/api /farm/api/x?y /farm/apis /Farm /x/farm"),
  },
  "tls-hosts-no-redirect": {
    objects: [
      ingress("NAME", { HOST: ["/ web", "/a api"], "b.HOST": ["/a docs"] }, { tls: true, "ssl-redirect": false }),
    ],
    requests: [...both("/ /a /a/x /ab /A"), ...both("/ /a /a/x /ab /A", "b.HOST")],
  },
  methods: {
    objects: [ingress("NAME", { HOST: ["/api api", "=/only docs"] })],
    requests: ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"].flatMap((method) =>
      plain("/api/1 /only /only/1 /").map((url) => `${method} ${url}`),
    ),
  },
  "odd-paths": {
    objects: [ingress("NAME", { HOST: ["/Mixed_Case api", "/a-b.c docs", "/.well-known next"] })],
    requests: plain(
      "/Mixed_Case /mixed_case /Mixed_Case/%C3%A9 /Mixed_Case/a%20b /Mixed_Case;v=1 /Mixed_Case/a;v=1 /a-b.c /a-b.c/~me /a-b.cd /a-bxc /.well-known/x /well-known /a-b.c?next=/Mixed_Case /a-b.c/a+b,c",
    ),
  },
  "three-teams": {
    objects: [
      ingress("NAME", { HOST: ["/shop web"] }),
      ingress("NAME-b", { HOST: ["/shop/cart api"] }),
      ingress("NAME-c", { HOST: ["/shop/cart/help docs", "/help docs"] }),
    ],
    requests: plain(
      "/ /shop /shop/ /shop/car /shop/cart /shop/cart/1 /shop/carts /shop/cart/help /shop/cart/help/x /shop/cart/helps /help /help/x /shop/help",
    ),
  },
  "default-backend-and-root": {
    objects: [ingress("NAME", { HOST: ["/ web", "/api api"] }, { fallback: "docs" })],
    requests: plain("/ /a /a/ /api /api/ /api/x /api/x/y?z /apis /API /a/api /?api /api.json /api-docs /index.html"),
  },
  "many-hosts": {
    objects: [
      ingress("NAME", Object.fromEntries(Array.from({ length: 18 }, (_, n) => [`h${n}.HOST`, ["/a api", "/b docs"]]))),
    ],
    requests: [0, 7, 15, 16, 17, 18].flatMap((n) => plain("/ /a /a/x /b /ab", `h${n}.HOST`)),
  },
  "default-backend": {
    objects: [ingress("NAME", { HOST: ["/api api"] }, { fallback: "docs" })],
    requests: plain("/ /a /api /api/x /apis"),
  },
  "fixed-rewrite": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { "rewrite-target": "/index.html" })],
    requests: plain("/ /a /a/b /a?x=1"),
    // The rewrite directive replaces the whole path, where Traefik replaces each match.
    source: {
      "http://HOST/a": served("web", "/index.html"),
      "http://HOST/a/b": served("web", "/index.html"),
      "http://HOST/a?x=1": served("web", "/index.html?x=1"),
    },
  },
  "idle-rewrite": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { "rewrite-target": "/" })],
    requests: plain("/ /a /a/b/ /a?x=1"),
  },
  "regex-root": {
    objects: [ingress("NAME", { HOST: ["~/.* web"] }, { "use-regex": true })],
    requests: plain("/ /a /A/b /a?x"),
  },
  "upstream-host": {
    objects: [ingress("NAME", { HOST: ["/ web", "/api api"] }, { "upstream-vhost": "inside.example" })],
    requests: plain("/ /a /api/x"),
  },
  "response-headers": {
    objects: [
      object("v1", "ConfigMap", "town/NAME", { data: { "X-Served-By": "the town" } }),
      ingress("NAME", { HOST: ["/ web", "/api api"] }, { "custom-headers": "town/NAME" }),
    ],
    requests: plain("/ /a /api/x"),
  },
  buffers: {
    objects: [ingress("NAME", { HOST: ["/a web"] }, { "proxy-buffer-size": "16k", "proxy-body-size": 0 })],
    requests: plain("/ /a /a/b"),
  },
  alias: {
    objects: [ingress("NAME", { HOST: ["/ web", "/api api"] }, { "server-alias": "b.HOST" })],
    requests: [...plain("/ /api"), ...plain("/ /api /api/x", "b.HOST")],
  },
  "from-www": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { "from-to-www-redirect": true })],
    requests: [...plain("/ /a"), ...plain("/a /a/b?c=1", "www.HOST")],
  },
  "moved-host": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { "permanent-redirect": "https://new.example$request_uri" })],
    requests: plain("/ /a /a/b?c=1"),
    // The return directive fills in variables.
    source: {
      "http://HOST/a": moved(301, "https://new.example/a"),
      "http://HOST/a/b?c=1": moved(301, "https://new.example/a/b?c=1"),
    },
  },
  "canary-weight": {
    objects: [ingress("NAME", { HOST: ["/ weight"] }), canary(["/ next"], { "canary-weight": 10 })],
    requests: [],
    shares: "http://HOST/",
  },
  "canary-total": {
    objects: [
      ingress("NAME", { HOST: ["/ total"] }),
      canary(["/ next"], { "canary-weight": 250, "canary-weight-total": 1000 }),
    ],
    requests: [],
    shares: "http://HOST/a",
  },
  "canary-header": {
    objects: [
      ingress("NAME", { HOST: ["/ header", "/api api"] }),
      canary(["/ next"], { "canary-by-header": "X-Beta" }),
    ],
    requests: ["", " X-Beta:always", " X-Beta:never", " X-Beta:yes"].flatMap((header) =>
      plain("/ /a /api").map((url) => url + header),
    ),
    // nginx picks the location first, and only then looks for a canary.
    source: { "http://HOST/api X-Beta:always": served("api", "/api") },
  },
  "canary-never": {
    objects: [
      ingress("NAME", { HOST: ["/ never"] }),
      canary(["/ next"], { "canary-by-header": "X-Beta", "canary-weight": 100 }),
    ],
    requests: ["", " X-Beta:always", " X-Beta:never", " X-Beta:yes"].map((header) => `http://HOST/${header}`),
  },
  "canary-value": {
    objects: [
      ingress("NAME", { HOST: ["/ value"] }, { tls: true }),
      canary(["/ next"], { "canary-by-header": "X-Team", "canary-by-header-value": "blue" }),
    ],
    requests: ["", " X-Team:blue", " X-Team:always", " X-Team:Blue"].flatMap((header) =>
      both("/a").map((url) => url + header),
    ),
  },

  "strip-prefix": {
    objects: [
      ingress(
        "NAME",
        { HOST: ["~/news(/|$)(.*) docs"] },
        { "use-regex": true, "rewrite-target": "/$2", "x-forwarded-prefix": "/news" },
      ),
    ],
    requests: plain("/news /news/ /news/2026/a /news/a/?b=1 /newsx /"),
    differs: plain("/NEWS"),
  },
  "swap-prefix": {
    objects: [ingress("NAME", { HOST: ["~/old(/|$)(.*) api"] }, { "use-regex": true, "rewrite-target": "/v2/$2" })],
    requests: plain("/old /old/ /old/a /old/a/b/ /older"),
    differs: plain("/OLD/a"),
  },
  "add-prefix": {
    objects: [ingress("NAME", { HOST: ["~/(.*) api"] }, { "use-regex": true, "rewrite-target": "/app/$1" })],
    requests: plain("/ /a /a/b/ /a?b"),
    differs: [],
  },
  "spreading-regex": {
    objects: [
      ingress("NAME", { HOST: ["~/v[0-9]+/items api"] }, { "use-regex": true }),
      ingress("NAME-docs", { HOST: ["/docs docs"] }),
    ],
    requests: plain("/v1/items /V22/Items/x /v/items /docs /docs/x /"),
    differs: plain("/DOCS /docsx"),
  },
  "moved-page": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { "temporal-redirect": "https://new.example/soon" })],
    requests: plain("/ /a"),
    differs: plain("/a?b=1"),
  },
  "app-root": {
    objects: [ingress("NAME", { HOST: ["/ web"] }, { "app-root": "/start" })],
    requests: plain("/ /start /a"),
    differs: [],
  },
  "canary-cookie": {
    objects: [ingress("NAME", { HOST: ["/ cookie"] }), canary(["/ next"], { "canary-by-cookie": "beta" })],
    requests: [
      "",
      " Cookie:beta=always",
      " Cookie:a=b; beta=always; c=d",
      " Cookie:beta=never",
      " Cookie:xbeta=always",
    ].map((header) => `http://HOST/${header}`),
    differs: [],
  },
};

/** These take the requests for every other host, so they come last. */
export const WITHOUT_HOST = {
  objects: [ingress("NAME", { "": ["/open api"] }), ingress("NAME-rest", {}, { fallback: "docs" })],
  requests: plain("/ /a /open /open/x /opened", "stranger.example"),
};
