import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { findFixtures, readFixture } from "../../../src/testing/fixture.ts";
import { convert, ingress, object, objectsIn } from "../../ingress-to-gateway/objects.ts";
import { CASES, WITHOUT_HOST } from "./cases.ts";
import { REAL_CRDS } from "./crds.ts";
import { ask, startRig } from "./rig.ts";

const MODES = { own: { class: "traefik" }, shared: { gateway: "edge/public" } };
const SETTLED = { timeout: 120_000, interval: 250 };

let rig: Awaited<ReturnType<typeof startRig>>;
const deployed = new Map();
const proven = new Map();

/** Converts a case under names of its own, and stores both its Ingresses and its routes. */
async function deploy(name, mode, template) {
  const text = JSON.stringify(template)
    .replaceAll("HOST", `${name}.${mode}.test`)
    .replaceAll("NAME", `${name}-${mode}`);
  const example = JSON.parse(text.replaceAll('"number":8080', `"number":${rig.backendPort}`));
  const { added, findings } = await convert([...example.objects, ...rig.services], MODES[mode]);
  for (const each of example.objects) {
    if (each.kind === "Ingress") each.metadata.annotations["nginx.ingress.kubernetes.io/service-upstream"] = "true";
  }
  // Only root may listen on the usual ports.
  const moved = (key, value) =>
    key === "port" ? ({ 80: rig.after.http, 443: rig.after.https }[value] ?? value) : value;
  for (const each of [...example.objects, ...JSON.parse(JSON.stringify(added, moved))]) await rig.create(each);
  return { ...example, name, findings };
}

async function answers(ports, requests, source = {}) {
  const all = {};
  for (const request of requests) all[request] = source[request] ?? (await ask(ports, request));
  return JSON.parse(JSON.stringify(all));
}

async function shares(ports, request) {
  const counts = {};
  for (let sent = 0; sent < 20; sent++) {
    const { backend } = await ask(ports, request);
    counts[backend] = (counts[backend] ?? 0) + 1;
  }
  return counts;
}

async function compare(example) {
  const { requests, source, differs, findings } = example;
  expect(findings.filter(({ applied }) => !applied)).toEqual([]);
  const before = await answers(rig.before, requests, source);
  // This Traefik has no 308 for routes, so these fixes say that the status changes, and nothing else may.
  const redirects = Object.values(before).filter(({ status }) => status === 308);
  for (const answer of redirects) answer.status = 301;
  const isSafe = findings.every(({ fix }) => fix === "safe");
  expect(isSafe).toBe(!differs && redirects.length === 0);
  if (isSafe) proven.set(example.name, example);
  expect(await answers(rig.after, requests)).toEqual(before);
  // Two proxies that both know nothing would agree too.
  if (!example.shares) expect(Object.values(before).some(({ status }) => status < 400)).toBe(true);
  for (const request of differs ?? [])
    expect(await ask(rig.after, request)).not.toEqual(await ask(rig.before, request));
  if (!example.shares) return;
  const spread = await shares(rig.before, example.shares);
  expect(Object.keys(spread)).toHaveLength(2);
  expect(await shares(rig.after, example.shares)).toEqual(spread);
}

/** Each Traefik reads its objects in order, so it has them all once it serves the last. */
async function settle(name) {
  await deploy(name, "shared", { objects: [ingress("NAME", { HOST: ["/ next"] })] });
  for (const ports of [rig.before, rig.after]) {
    await vi.waitFor(
      async () => expect((await ask(ports, `http://${name}.shared.test/`)).backend).toBe("town/next"),
      SETTLED,
    );
  }
}

beforeAll(async () => {
  rig = await startRig();
  const listener = { hostname: "*.shared.test", allowedRoutes: { namespaces: { from: "All" } } };
  const tls = { mode: "Terminate", certificateRefs: [{ name: "certificate", namespace: "town" }] };
  const listeners = [
    { ...listener, name: "plain", protocol: "HTTP", port: rig.after.http },
    { ...listener, name: "secure", protocol: "HTTPS", port: rig.after.https, tls },
  ];
  await rig.create(
    object("gateway.networking.k8s.io/v1", "Gateway", "edge/public", {
      spec: { gatewayClassName: "traefik", listeners },
    }),
  );
});
afterAll(() => rig?.stop());

describe("the same requests get the same answers", () => {
  // Traefik takes a while over each object, and the shared Gateway differs only in how routes attach.
  const shared = ["prefix", "two-namespaces", "tls", "no-redirect", "mixed-redirects"];
  const pairs = [...Object.keys(CASES).map((name) => [name, "own"]), ...shared.map((name) => [name, "shared"])];
  beforeAll(async () => {
    for (const [name, mode] of pairs) deployed.set(`${name} ${mode}`, await deploy(name, mode, CASES[name]));
    await settle("first");
  });
  test.each(pairs)("%s, on the %s Gateway", (name, mode) => compare(deployed.get(`${name} ${mode}`)));

  test("without a host", async () => {
    const example = await deploy("anywhere", "own", WITHOUT_HOST);
    await settle("second");
    await compare(example);
  });

  test("the safe fixes among them cover 30 Ingresses and 300 requests", () => {
    const examples = [...proven.values()];
    const ingresses = examples.flatMap(({ objects }) => objects.filter(({ kind }) => kind === "Ingress")).length;
    const requests = examples.flatMap(({ requests }) => requests).length;
    const fromSource = examples.flatMap(({ source = {} }) => Object.keys(source)).length;
    console.info(
      `${ingresses} Ingresses, ${requests} requests, ${fromSource} of them judged by ingress-nginx's source`,
    );
    expect(ingresses).toBeGreaterThanOrEqual(30);
    expect(requests - fromSource).toBeGreaterThanOrEqual(300);
  });
});

describe.runIf(REAL_CRDS)("the real CRDs", () => {
  test("refuse a route that breaks a CEL rule", async () => {
    const rules = [{ matches: [{ path: { type: "PathPrefix", value: "/a//b" } }] }];
    const route = object("gateway.networking.k8s.io/v1", "HTTPRoute", "town/wrong", { spec: { rules } });
    expect(await rig.refusal(route)).toContain("must not contain '//'");
  });

  test("accept what the fixtures hold", async () => {
    const files = findFixtures(join(import.meta.dirname, "../../../fixtures/ingress-to-gateway")).flatMap(
      (folder) => readFixture(folder).files,
    );
    const objects = files.filter(({ output }) => !output.includes("{{")).flatMap(({ output }) => objectsIn(output));
    const ours = objects.filter(({ apiVersion }) => apiVersion?.startsWith("gateway."));
    expect(ours).not.toHaveLength(0);
    for (const each of ours) expect(await rig.refusal(each)).toBeUndefined();
  });
});
