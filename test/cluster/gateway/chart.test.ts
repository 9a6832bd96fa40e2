import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { objectsIn, PACK } from "../../ingress-to-gateway/objects.ts";
import { run } from "../support.ts";

const root = join(import.meta.dirname, "../../..");
const scratch = mkdtempSync(join(tmpdir(), "manifix-charts-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const ON = { enabled: true, parentRefs: [{ name: "main", namespace: "gateways" }] };
const TLS = { tls: [{ hosts: ["a.example.org"], secretName: "cert" }] };
const annotated = (name, value) => ({ annotations: { [`nginx.ingress.kubernetes.io/${name}`]: value } });

async function render(chart, values = {}, helm = "helm4") {
  const { stdout, stderr } = await run(helm, ["template", "one", chart, "--values", "-"], {
    input: JSON.stringify(values),
  });
  const objects = objectsIn(stdout);
  return { stderr, objects, routes: objects.filter(({ kind }) => kind === "HTTPRoute") };
}

/** Every host, path and backend, as the Ingresses and as the routes give them. */
function expectSameRouting(objects) {
  const ofKind = (wanted) => objects.filter(({ kind }) => kind === wanted);
  const numbered = ({ name, number }) =>
    number ?? ofKind("Service")[0].spec.ports.find((port) => port.name === name).port;
  const before = ofKind("Ingress").flatMap(({ spec }) =>
    spec.rules.flatMap(({ host, http }) =>
      http.paths.map(({ path, pathType, backend: { service } }) => [
        host,
        path,
        pathType === "Exact",
        service.name,
        numbered(service.port),
      ]),
    ),
  );
  const after = ofKind("HTTPRoute").flatMap(({ spec }) =>
    spec.rules
      .filter(({ backendRefs }) => backendRefs)
      .map(({ matches: [{ path }], backendRefs: [ref] }) => [
        spec.hostnames[0],
        path.value,
        path.type === "Exact",
        ref.name,
        ref.port,
      ]),
  );
  expect(before).not.toHaveLength(0);
  expect(after).toEqual(before);
}

function converted(source, name, ...flags) {
  const chart = join(scratch, name);
  cpSync(source, chart, { recursive: true });
  execFileSync(process.execPath, [join(root, "dist/manifix.cjs"), chart, "--only", PACK, "--write", ...flags], {
    stdio: "ignore",
  });
  return chart;
}

const fixture = (name) => join(root, "fixtures", PACK, name, "input");

test.each([
  ["chart-host-list", (values) => ({ ...values, labels: { team: "yard" } })],
  ["chart-two-versions", (values) => values],
  ["chart-library", (values) => ({ ui: values })],
])("%s renders what it did, and the same routing once it is switched on", async (name, place) => {
  const chart = converted(fixture(name), name);
  expect(await render(chart)).toEqual(await render(fixture(name)));
  const { objects, routes } = await render(chart, place({ httpRoute: ON }));
  expectSameRouting(objects);
  expect(routes[0].metadata.labels).toEqual(objects.find(({ kind }) => kind === "Ingress").metadata.labels);
  expect((await render(chart, place({ httpRoute: ON, ingress: { enabled: false } }))).routes).toEqual(routes);
  const guarded = await render(chart, place({ httpRoute: ON, ingress: annotated("auth-url", "http://login") }));
  expect(guarded).toMatchObject({
    routes: [],
    stderr: expect.stringContaining("nginx.ingress.kubernetes.io/auth-url"),
  });
});

test("rendering fails on paths that the routes would lack", async () => {
  const chart = converted(fixture("chart-host-list"), "extra");
  const { stderr } = await render(chart, { httpRoute: ON, ingress: { extraPaths: [{ path: "/x" }] } });
  expect(stderr).toContain("that the HTTPRoutes lack");
});

test("rendering fails on a protection under another prefix", async () => {
  const chart = converted(fixture("chart-host-list"), "prefix");
  const ingress = { annotations: { "yard.example/auth-url": "http://login" } };
  expect((await render(chart, { httpRoute: ON, ingress })).stderr).toContain("lack what yard.example/auth-url does");
});

test("rendering fails while another Ingress of the chart is protected", async () => {
  const source = join(scratch, "two-source");
  cpSync(fixture("chart-two-versions"), source, { recursive: true });
  const template = readFileSync(join(source, "templates/ingress.yaml"), "utf8");
  writeFileSync(join(source, "templates/staff.yaml"), template.replaceAll(".Values.ingress", ".Values.staff.ingress"));
  const chart = converted(source, "two");
  const rendered = (ingress) => render(chart, { httpRoute: ON, staff: { ingress } });
  expect((await rendered({ enabled: false })).routes).toHaveLength(1);
  expect((await rendered(annotated("auth-url", "http://login"))).stderr).toContain("Another Ingress of this chart");
});

test.each(["helm3", "helm4"])("the chart that %s creates gets routes", async (helm) => {
  const source = join(scratch, `new-${helm}`);
  await run(helm, ["create", source]);
  // Charts from before 2025 have neither the template nor the key.
  for (const file of ["httproute.yaml", "NOTES.txt"]) rmSync(join(source, "templates", file));
  const { httpRoute, ...values } = parse(readFileSync(join(source, "values.yaml"), "utf8"));
  writeFileSync(join(source, "values.yaml"), stringify(values));
  const chart = converted(source, helm);
  const rendered = (ingress, route = ON) =>
    render(chart, { ingress: { enabled: true, ...ingress }, httpRoute: route }, helm);
  const ports = ({ routes }) => routes.map(({ spec }) => spec.parentRefs[0].port);

  expect(await render(chart, { ingress: { enabled: true } }, helm)).toEqual(
    await render(source, { ingress: { enabled: true } }, helm),
  );
  const secure = await rendered(TLS);
  expectSameRouting(secure.objects);
  expect(ports(secure)).toEqual([443, 80]);
  expect(ports(await rendered({ ...TLS, ...annotated("ssl-redirect", "false") }))).toEqual([undefined]);
  expect((await rendered({}, { enabled: true })).stderr).toContain("Set httpRoute.parentRefs");
  const hosts = [{ host: "a.example.org", paths: [{ path: "/app(/|$)(.*)" }] }];
  expect((await rendered({ hosts })).routes[0].spec.rules[0].matches[0].path.value).toBe("/app");

  const attached = converted(source, `${helm}-attached`, "--option", `${PACK}.gateway=edge/public`);
  const ofClass = (className) => render(attached, { ingress: { className }, httpRoute: { enabled: true } }, helm);
  expect((await ofClass("nginx")).routes).toHaveLength(1);
  expect((await ofClass("nginx-internal")).stderr).toContain("looks private");

  const replacedAnnotations = ["nginx.ingress.kubernetes.io/limit-rps"];
  expect((await rendered(annotated("limit-rps", "5"), { ...ON, replacedAnnotations })).routes).toHaveLength(1);
});
