import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { fix } from "../../src/index.ts";
import { ANSWERS } from "../../transforms/ingress-to-gateway/annotations.ts";
import { page } from "../../transforms/ingress-to-gateway/page.ts";
import { convert, ingress, object, objectsIn, PACK } from "./objects.ts";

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

const controllerRelease = (name, config) =>
  object("helm.toolkit.fluxcd.io/v2", "HelmRelease", `edge/${name}`, { spec: { values: { controller: { config } } } });
const fluxPatch = (name) => {
  const patch = "- {op: add, path: /metadata/annotations/nginx.ingress.kubernetes.io~1auth-url, value: x}";
  const patches = [{ target: { kind: "Ingress", name }, patch }];
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux/apps", { spec: { patches } });
};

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
  ["a path that is a variable", [site({}, ["${PREFIX} web"])], "a template fills in"],
  ["a host that Kustomize fills in", [ingress("site", { "$(HOST)": ["/ web"] })], "is no DNS name"],
  ["a protection under a prefix of the user's own", [site({ "town.example/auth-url": "x" })], "town.example/auth-url"],
  [
    "a host that is a variable, above a guarded path",
    [ingress("any", { "${HOST}": ["/ web"] }), site({ "auth-url": "x" }, ["/staff web"], "staff")],
    "Ingress staff protects",
  ],
  [
    "a guarded path whose class is a variable",
    [site(), site({ "auth-url": "x", className: "${CLASS}" }, ["/staff api"], "staff")],
    "Ingress staff protects",
  ],
  [
    "a path that another nginx guards in the same class",
    [site(), site({ "nginx.org/basic-auth-secret": "x" }, ["/staff api"], "staff")],
    "protects with nginx.org/basic-auth-secret",
  ],
  [
    "a guarded Ingress of the same name, with another path",
    [site({ namespace: null }), site({ namespace: null, "auth-url": "x" }, ["/staff api"])],
    "Ingress site protects",
  ],
  [
    "source ranges on the controller's Service",
    [
      site(),
      object("v1", "Service", "ingress-nginx/controller", { spec: { loadBalancerSourceRanges: ["10.0.0.0/8"] } }),
    ],
    "loadBalancerSourceRanges in the Service controller",
  ],
  [
    "a guard in the controller's HelmRelease",
    [site(), controllerRelease("ingress-nginx", { "whitelist-source-range": "10.0.0.0/8" })],
    "whitelist-source-range in the HelmRelease ingress-nginx",
  ],
  [
    "a client certificate on a host that is a variable",
    [site(), ingress("other", { "${HOST}": ["/b api"] }, { "auth-tls-secret": "town/ca" })],
    "protects the whole host",
  ],
  ["a protection that Flux adds", [site(), fluxPatch("site")], "the Kustomization apps may add auth-url"],
  [
    "a path below that Flux protects",
    [site(), site({}, ["/staff web"], "staff"), fluxPatch("staff")],
    "Ingress staff protects with auth-url",
  ],
  [
    "a protection that Argo CD adds",
    [
      site(),
      object("argoproj.io/v1alpha1", "Application", "argocd/apps", {
        spec: { source: { kustomize: { commonAnnotations: { "nginx.ingress.kubernetes.io/limit-rps": "5" } } } },
      }),
    ],
    "the Application apps may add limit-rps",
  ],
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
  ["a patch of Flux for another Ingress", fluxPatch("staff")],
  ["a guard on the private controller", controllerRelease("ingress-nginx-internal", { "global-auth-url": "x" })],
  ["a guarded host that cannot be this one", ingress("staff", { "staff.${DOMAIN}": ["/a web"] }, { "auth-url": "x" })],
])("%s is no obstacle", async (_, other) => {
  expect((await convert([site(), other], SHARED, false)).added).toMatchObject([{ metadata: { name: "site" } }]);
});

test.each([
  [
    "a Host with a port",
    [site({ "upstream-vhost": "web.town:8080" })],
    "without the port 8080",
    "hostname: web.town\n",
  ],
  [
    "a TLS backend with a name and no CA",
    [site({ "backend-protocol": "HTTPS", "proxy-ssl-name": "api.example" })],
    "from a public CA",
    "wellKnownCACertificates: System",
  ],
  [
    "a controller that does not redirect",
    [site(), controllerRelease("ingress-nginx", { "ssl-redirect": "false" })],
    "do not follow ssl-redirect",
    "kind: HTTPRoute",
  ],
  ["a path that needs one more character", [site({ "use-regex": true }, ["~/(.+) web"])], "/ itself", "value: /\n"],
])("the fix is unsafe for %s", async (_, objects, words, written) => {
  const result = await convert(objects, SHARED);
  expect(result.findings).toMatchObject([{ fix: "unsafe" }]);
  expect(said(result)).toContain(words);
  expect(result.text).toContain(written);
});

test("variables in hosts and names stay as they are written", async () => {
  const result = await convert([ingress("site", { "app.${DOMAIN}": ["/ $APP"] }, { tls: true })], { class: "eg" });
  expect(result.findings).toMatchObject([{ fix: "unsafe", notes: [expect.stringContaining("keep variables")] }]);
  expect(result.added[0].spec).toMatchObject({
    hostnames: ["app.${DOMAIN}"],
    rules: [{ backendRefs: [{ name: "$APP" }] }],
  });
  expect((await convert(result.text)).findings).toEqual([]);
});

test("Ingresses still share a host when a variable is substituted in the same run", async () => {
  const objects = [
    ingress("site", { "${HOST}": ["/ web"] }, { tls: true }),
    ingress("api", { "${HOST}": ["/api api"] }),
  ];
  const filled = (text) => fix(text, { only: [PACK, "env"], variables: { HOST: "town.example" } });
  const { text } = await filled(objects.map((each) => stringify(each)).join("---\n"));
  expect(objectsIn(text)).toEqual(objectsIn((await convert(objects)).text.replaceAll("${HOST}", "town.example")));
  const again = await filled((await convert(objects)).text);
  expect(again.findings.filter(({ transform }) => transform === PACK)).toEqual([]);
});

describe("the redirect to HTTPS", () => {
  const ofClass = (gatewayClassName) =>
    object(API, "Gateway", "edge/public", {
      spec: { gatewayClassName, listeners: [listener("web", "HTTP"), listener("tls", "HTTPS")] },
    });
  const served = (name, controllerName) => object(API, "GatewayClass", name, { spec: { controllerName } });

  test.each([
    ["no option", {}, [], 308],
    ["a class that has 308", { ...SHARED, class: "istio" }, [], 308],
    ["a Gateway of such a class", SHARED, [ofClass("eg")], 308],
    ["a class of such a controller", SHARED, [ofClass("main"), served("main", "gateway.envoyproxy.io/x")], 308],
    ["extended codes", { ...SHARED, "redirect-codes": "extended" }, [], 308],
    ["an unknown Gateway", SHARED, [], 301],
    ["Traefik", { class: "traefik" }, [], 301],
    ["Traefik under the name nginx", {}, [served("nginx", "traefik.io/gateway-controller")], 301],
    ["core codes", { "redirect-codes": "core" }, [], 301],
  ])("with %s", async (_, options, others, status) => {
    const { added, findings } = await convert([site({ tls: true }), ...others], options);
    expect(added[1].spec.rules[0].filters[0].requestRedirect.statusCode).toBe(status);
    expect(findings[0].fix).toBe(status === 308 ? "safe" : "unsafe");
  });
});

test.each([
  ["/old(/.*)?", "/new$1", "/old", { replacePrefixMatch: "/new" }],
  ["/old/(.+)", "/$1", "/old", { replacePrefixMatch: "/" }],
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

  test("one for several namespaces goes where cert-manager can issue its certificate", async () => {
    const objects = [
      site({ namespace: "farm" }, ["/farm web"], "farm"),
      site({ tls: true, "cert-manager.io/issuer": "acme" }),
    ];
    expect(ofKind(await convert(objects), "Gateway")).toMatchObject([
      { metadata: { namespace: "town", annotations: { "cert-manager.io/issuer": "acme" } } },
    ]);
  });

  test("a route is not safe while its certificate waits for an unsafe one", async () => {
    const objects = [site({ namespace: "farm" }, ["/farm web"], "farm"), site({ tls: true, affinity: "cookie" })];
    expect((await convert(objects, {}, false)).added).toEqual([]);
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

describe("a route for a guarded path shields it only if it takes all of its requests", () => {
  const PUBLIC = { name: "public", namespace: "edge" };
  const staff = (paths = ["/staff web"], more = {}) => site({ "auth-url": "x", ...more }, paths, "staff");
  const byHand = (parentRefs, match = {}) => {
    const rules = [{ matches: [{ path: { value: "/staff" }, ...match }], backendRefs: [{ name: "web", port: 8080 }] }];
    return object(API, "HTTPRoute", "town/staff", { spec: { parentRefs, hostnames: ["town.example"], rules } });
  };

  test.each([
    ["on another Gateway", [site(), staff(), byHand([{ ...PUBLIC, name: "private" }])]],
    ["on one listener of two", [site(), staff(), byHand([{ ...PUBLIC, sectionName: "https" }])]],
    ["for one path of two", [site(), staff(["/staff web", "/payroll web"]), byHand([PUBLIC])]],
    ["for one method", [site(), staff(), byHand([PUBLIC], { method: "POST" })]],
    ["without the host's alias", [site({ "server-alias": "alias.example" }), staff(), byHand([PUBLIC])]],
    ["in one case only", [site(), staff(["/staff web"], { "use-regex": true }), byHand([PUBLIC])]],
  ])("not %s", async (_, objects) => {
    const result = await convert(objects, SHARED);
    expect(result.added).toEqual([]);
    expect(said(result)).toContain("Make its route take that whole path");
  });

  test("HTTPS is enough where plain HTTP is redirected", async () => {
    const { added } = await convert(
      [site({ tls: true }), staff(), byHand([{ ...PUBLIC, sectionName: "https" }])],
      SHARED,
    );
    expect(added[0].metadata.name).toBe("site");
  });

  test("a note asks whether the route has the protection", async () => {
    const text = [staff(), byHand([PUBLIC])].map((each) => stringify(each)).join("---\n");
    expect(said(await fix(text, { only: [PACK] }))).toContain("auth-url does not apply to them");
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
