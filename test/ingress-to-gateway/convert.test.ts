import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { fix } from "../../src/index.ts";
import { ANSWERS } from "../../transforms/ingress-to-gateway/annotations.ts";
import { page } from "../../transforms/ingress-to-gateway/page.ts";
import { convert, ingress, object, PACK } from "./objects.ts";

const SHARED = { gateway: "edge/public" };
const API = "gateway.networking.k8s.io/v1";
const site = (options, paths = ["/ web"], name = "site") => ingress(name, { "town.example": paths }, options);
const namesOf = (verdict) =>
  ANSWERS.filter((each) => each.verdict === verdict).flatMap(({ names }) => names.split(" "));
const said = ({ findings }) => findings.flatMap(({ message, notes = [] }) => [message, ...notes]).join("\n");
const ofKind = ({ added }, wanted) => added.filter(({ kind }) => kind === wanted);
const rulesOf = (result) => ofKind(result, "HTTPRoute")[0].spec.rules;
const gateway = (...listeners) => object(API, "Gateway", "edge/public", { spec: { listeners } });
const listener = (name, protocol, rest) => ({
  name,
  protocol,
  allowedRoutes: { namespaces: { from: "All" } },
  ...rest,
});

describe("annotations", () => {
  test("each has one answer", () => {
    const names = ANSWERS.flatMap(({ names }) => names.split(" "));
    expect(new Set(names).size).toBe(names.length);
  });

  test("no protection gets a route", async () => {
    for (const name of [
      ...namesOf("protection"),
      "global-rate-limit",
      "whitelist-source-ranges",
      "ingress.kubernetes.io/auth-type",
    ]) {
      const result = await convert([site({ [name]: "x" })], { ...SHARED, ingress: "replace" });
      expect(result.added).toEqual([]);
      expect(result.text).toContain("kind: Ingress");
      expect(said(result)).toContain(`protection of ${name}.`);
    }
  });

  test("one without an equivalent makes the fix unsafe, and is named", async () => {
    for (const name of [...namesOf("no equivalent"), "invented"]) {
      const result = await convert([site({ [name]: "x" })], SHARED);
      expect(result.findings[0].fix).toBe("unsafe");
      expect(said(result)).toContain(`leave out ${name}.`);
    }
  });

  test("one that is needless or switched off leaves it safe", async () => {
    const idle = {
      ...Object.fromEntries(namesOf("needless").map((name) => [name, "x"])),
      "enable-modsecurity": false,
      "limit-rps": 0,
    };
    expect((await convert([site(idle)], SHARED)).findings).toMatchObject([{ fix: "safe" }]);
  });

  test("CORS for every origin allows no credentials", async () => {
    const [{ filters }] = rulesOf(await convert([site({ "enable-cors": true })], SHARED));
    expect(filters[0].cors.allowOrigins).toEqual(["*"]);
    expect(filters[0].cors).not.toHaveProperty("allowCredentials");
  });
});

test.each([
  [
    "a client certificate elsewhere on the host",
    [site({}, ["/a web"]), site({ "auth-tls-secret": "town/ca" }, ["/b api"], "other")],
    "protects the whole host",
  ],
  [
    "a guard in the controller's ConfigMap",
    [site(), object("v1", "ConfigMap", "ingress-nginx/controller", { data: { "global-auth-url": "http://login" } })],
    "global-auth-url",
  ],
  [
    "no host, before a guarded Service",
    [ingress("any", { "": ["/ web"] }), site({ "auth-url": "x" })],
    "Ingress site protects with auth-url",
  ],
  [
    "a wildcard, before a guarded Service",
    [ingress("any", { "*.example": ["/ web"] }), site({ "auth-url": "x" })],
    "Ingress site protects with auth-url",
  ],
  [
    "a guarded path on a host that is a variable",
    [site(), ingress("staff", { "${HOST}": ["/staff web"] }, { "auth-url": "x" })],
    "Ingress staff protects",
  ],
  [
    "a prefix that would also take the guarded path above it",
    [site({ "use-regex": true }, ["~/open/(.*) web"], "open"), site({ "auth-url": "x" })],
    "Ingress site protects",
  ],
  [
    "a guarded path that is a variable",
    [site(), site({ "auth-url": "x" }, ["${STAFF} api"], "staff")],
    "Ingress staff protects",
  ],
  ["a private class", [site({ className: "nginx-internal" })], "ingress-class=nginx-internal"],
  ["another class", [site({ className: "traefik" })], "does not look like"],
  ["F5's annotations", [site({ "nginx.org/basic-auth-secret": "x" })], "another controller"],
  [
    "an IngressClass of another controller",
    [
      site(),
      object("networking.k8s.io/v1", "IngressClass", "nginx", { spec: { controller: "nginx.org/ingress-controller" } }),
    ],
    "nginx.org/ingress-controller",
  ],
  ["a port without its Service", [site({}, ["/ web:http"])], "Service web is not among the files"],
  ["a variable", [site({}, ["/ ${SERVICE}"])], "a template fills in"],
  ["a rewrite that reorders", [site({ "rewrite-target": "/$2/$1" }, ["~/(.*)/x/(.*) web"])], "cannot rewrite"],
  ["a lookahead", [site({ "use-regex": true }, ["~/(?!staff) web"])], "cannot match"],
  ["a redirect with a query", [site({ "permanent-redirect": "https://new.example/?a=1" })], "no query"],
  ["an unverified TLS backend", [site({ "backend-protocol": "HTTPS" })], "proxy-ssl-name"],
  ["FastCGI", [site({ "backend-protocol": "FCGI" })], "FCGI"],
  ["headers that are not in the run", [site({ "custom-headers": "town/headers" })], "town/headers"],
  ["a Gateway without HTTPS", [site({ tls: true }), gateway(listener("web", "HTTP"))], "no HTTPS listener"],
  [
    "a Gateway that admits only its own namespace",
    [site(), gateway({ name: "web", protocol: "HTTP" })],
    "no HTTP listener",
  ],
  [
    "a route of the same name",
    [site(), object(API, "HTTPRoute", "town/site", { spec: { hostnames: ["other.example"] } })],
    "would replace another route",
  ],
  ["a canary alone", [site({ canary: true })], "none among the files has town.example/"],
])("no route is written for %s", async (_, objects, words) => {
  const result = await convert(objects, SHARED);
  expect(result.added).toEqual([]);
  expect(said(result)).toContain(words);
});

test.each([
  ["/old(/|$)(.*)", "/$2", "/old", { replacePrefixMatch: "/" }],
  ["/old/(.*)", "/new/$1", "/old", { replacePrefixMatch: "/new" }],
  ["/old/?(.*)", "/$1", "/old", { replacePrefixMatch: "/" }],
  ["/old(.*)", "/new$1", "/old", { replacePrefixMatch: "/new" }],
  ["/v1\\.0(?:/|$)(.*)$", "/${1}", "/v1.0", { replacePrefixMatch: "/" }],
  ["/old", "/", "/old", { replaceFullPath: "/" }],
  ["/old", "/$1", "/old", { replaceFullPath: "/" }],
])("%s to %s is a rewrite of %s", async (path, target, value, rewrite) => {
  const result = await convert([site({ "rewrite-target": target }, [`~${path} web`])], SHARED);
  expect(rulesOf(result)[0]).toMatchObject({
    matches: [{ path: { type: "PathPrefix", value } }],
    filters: [{ urlRewrite: { path: rewrite } }],
  });
  expect(result.findings[0].fix).toBe("unsafe");
});

describe("Gateways", () => {
  test("routes attach to the closest listeners of one in the run", async () => {
    const listeners = [
      listener("web", "HTTP"),
      listener("any", "HTTPS"),
      listener("town", "HTTPS", { hostname: "town.example" }),
    ];
    const { added } = await convert([site({ tls: true }), gateway(...listeners)], SHARED);
    expect(added.map(({ spec }) => spec.parentRefs.map(({ sectionName }) => sectionName))).toEqual([["town"], ["web"]]);
  });

  test("one that is written for safe routes also serves the unsafe ones of a later run", async () => {
    const first = await convert(
      [site({ affinity: "cookie" }), ingress("other", { "other.example": ["/ web"] })],
      { class: "envoy" },
      false,
    );
    expect(first.added.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).toEqual([
      "HTTPRoute/other",
      "Gateway/other",
    ]);
    const second = await convert(first.text, { class: "envoy" });
    expect(second.added).toMatchObject([
      { kind: "HTTPRoute", spec: { parentRefs: [{ name: "other", sectionName: "http-town.example" }] } },
    ]);
  });

  test("cert-manager is not given a Secret that it did not issue", async () => {
    const issued = { tls: true, "cert-manager.io/issuer": "acme" };
    const result = await convert([site(issued), ingress("other", { "other.example": ["/ web"] }, { tls: true })]);
    expect(ofKind(result, "Gateway").map(({ metadata }) => metadata.annotations)).toEqual([
      { "cert-manager.io/issuer": "acme" },
      undefined,
    ]);
  });

  test("none holds more than 64 listeners", async () => {
    const result = await convert(
      Array.from({ length: 40 }, (_, n) => ingress(`s${n}`, { [`s${n}.example`]: ["/ web"] }, { tls: true })),
    );
    expect(ofKind(result, "Gateway").map(({ spec }) => spec.listeners.length)).toEqual([64, 16]);
  });
});

describe("a later run", () => {
  const objects = [site({ tls: true }), site({ canary: true, "canary-weight": 5 }, ["/ next"], "next")];

  test("removes Ingresses that have routes, only as unsafe", async () => {
    const { text } = await convert(objects, SHARED);
    expect((await convert(text, SHARED)).findings).toEqual([]);
    expect((await convert(text, { ...SHARED, ingress: "replace" }, false)).text).toBe(text);
    const replaced = await convert(text, { ...SHARED, ingress: "replace" });
    expect(replaced.text).not.toContain("kind: Ingress");
    expect(replaced.added).toEqual([]);
  });

  test("reports a path that the routes lack, and keeps the Ingress", async () => {
    const { added } = await convert([site()], SHARED);
    const result = await convert([site({}, ["/ web", "/new api"]), ...added], { ...SHARED, ingress: "replace" });
    expect(result.findings).toMatchObject([{ check: "ingress-to-gateway/out-of-step", fix: null }]);
  });

  test("does not take another Ingress's redirect for the route of a guarded one", async () => {
    const objects = [site({ "app-root": "/shop" }, ["/shop web"]), site({ "auth-url": "x" }, ["/ web"], "staff")];
    const { text, added } = await convert(objects, SHARED);
    expect(added).toHaveLength(1);
    expect(said(await convert(text, SHARED))).toContain("protection of auth-url");
  });

  test("converts an Ingress once the guarded one below it has a route", async () => {
    const { added } = await convert([site({}, ["/staff web"], "by-hand")], SHARED);
    const result = await convert([site(), site({ "auth-url": "x" }, ["/staff web"], "staff"), ...added], SHARED);
    expect(result.added).toMatchObject([{ metadata: { name: "site" } }]);
  });
});

test("a port that is the Service's target port becomes the Service's own", async () => {
  const service = object("v1", "Service", "town/web", { spec: { ports: [{ port: 80, targetPort: 8080 }] } });
  expect(rulesOf(await convert([site(), service], SHARED))[0].backendRefs).toEqual([{ name: "web", port: 80 }]);
});

test("an option that is no name gives no route", async () => {
  const result = await convert([site()], { gateway: "edge/public/x" });
  expect(result.added).toEqual([]);
  expect(said(result)).toContain("option gateway");
});

test("a Terraform heredoc gets no second object", async () => {
  const text = `resource "kubectl_manifest" "site" {\n  yaml_body = <<YAML\n${stringify(site())}YAML\n}\n`;
  const result = await fix(text, { filename: "main.tf", only: [PACK], unsafe: true });
  expect(result).toMatchObject({ text, findings: [{ fix: null, message: expect.stringContaining("Terraform") }] });
});

test("the docs' count of translated annotations is the table's", () => {
  expect(page.finds).toContain(`, ${namesOf("translated").length} become standard fields`);
});

test("the items of a List get routes", async () => {
  const { text } = await convert(stringify({ apiVersion: "v1", kind: "List", items: [site()] }), SHARED);
  expect(text).toContain("    kind: HTTPRoute");
  expect((await convert(text, SHARED)).text).toBe(text);
});
