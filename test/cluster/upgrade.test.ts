// Holds the migrations of kubeadm's configuration and of pod security to the real kubeadm and the real admission.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { parseAllDocuments, stringify } from "yaml";
import { send } from "../../scripts/cluster/client.ts";
import { fix } from "../../src/index.ts";
import { readFixture } from "../../src/testing/fixture.ts";
import { run, server } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "manifix-kubeadm-"));
afterAll(() => rmSync(folder, { recursive: true }));

const documents = (text: string) => parseAllDocuments(text).map((document) => document.toJS());

async function migrate(kubeadm, text: string): Promise<string> {
  writeFileSync(join(folder, "old.yaml"), text);
  const { status, stdout, stderr } = await run(kubeadm, [
    "config",
    "migrate",
    "--old-config",
    join(folder, "old.yaml"),
  ]);
  expect(status, stderr).toBe(0);
  return stdout;
}

test("kubeadm reads the same settings from the fixed file as from its own migration", async () => {
  const { input, output } = readFixture(join(import.meta.dirname, "../../fixtures/kubeadm/from-v1beta2"));
  // kubeadm sorts the arguments of a map, and keeps those of a list in their order.
  const settings = (text: string) =>
    JSON.parse(JSON.stringify(documents(text)), (key, value) =>
      /[eE]xtraArgs$/.test(key) ? value.toSorted((a, b) => a.name.localeCompare(b.name)) : value,
    );
  const theirs = await migrate("kubeadm", await migrate("kubeadm-1.25", input));
  expect(settings(await migrate("kubeadm", output))).toEqual(settings(await migrate("kubeadm", theirs)));
  // Migrating a file that is already v1beta4 resets one of the timeouts, so those are also compared as written.
  const timeouts = (text: string) => documents(text).map((document) => document.timeouts);
  expect(timeouts(theirs)).toMatchObject(timeouts(output));
  expect(timeouts(output)[0]).toEqual({ controlPlaneComponentHealthCheck: "9m0s" });
});

const LEVELS = ["restricted", "baseline", "privileged"];
const ENFORCE = "pod-security.kubernetes.io/enforce";

/** Changes to a pod that meets `restricted`, given the pod's spec, a container and the pod's metadata. */
const CHANGES = [
  ...["hostNetwork", "hostPID", "hostIPC", "hostUsers"].flatMap((key) =>
    [true, false].map((on) => (spec) => Object.assign(spec, { [key]: on })),
  ),
  ...[
    { hostPath: { path: "/var" } },
    { nfs: { server: "files", path: "/" } },
    { secret: { secretName: "a" } },
    { image: { reference: "a" } },
    {},
  ].map((source) => (spec) => Object.assign(spec, { volumes: [{ name: "data", ...source }] })),
  ...[0, 8080].map(
    (hostPort) => (_, container) => Object.assign(container, { ports: [{ containerPort: 8080, hostPort }] }),
  ),
  ...["", "other"].map(
    (host) => (_, container) => Object.assign(container, { livenessProbe: { tcpSocket: { port: 80, host } } }),
  ),
  ...["unconfined", "runtime/default"].map((profile) => (_, { name }, metadata) => {
    metadata.annotations = { [`container.apparmor.security.beta.kubernetes.io/${name}`]: profile };
  }),
  ...["net.ipv4.tcp_rmem", "kernel.msgmax"].map(
    (name) => (spec) => Object.assign(spec.securityContext, { sysctls: [{ name, value: "1" }] }),
  ),
  ...[
    { privileged: true, allowPrivilegeEscalation: undefined },
    { privileged: false },
    { allowPrivilegeEscalation: undefined },
    { procMount: "Unmasked" },
    { capabilities: { drop: ["NET_RAW"] } },
    ...["NET_BIND_SERVICE", "CHOWN", "NET_ADMIN", "CAP_CHOWN"].map((name) => ({
      capabilities: { drop: ["ALL"], add: [name] },
    })),
  ].map((settings) => (_, container) => Object.assign(container.securityContext, settings)),
  ...[
    ...[true, false, undefined].map((runAsNonRoot) => ({ runAsNonRoot })),
    ...[0, 1000].map((runAsUser) => ({ runAsUser })),
    ...[{ type: "Unconfined" }, { type: "RuntimeDefault" }, undefined].flatMap((type) => [
      { seccompProfile: type },
      { appArmorProfile: type },
    ]),
    ...[{ type: "spc_t" }, { type: "container_engine_t" }, { user: "root" }, { level: "s0" }].map((seLinuxOptions) => ({
      seLinuxOptions,
    })),
  ].flatMap((settings) => [
    (spec) => Object.assign(spec.securityContext, settings),
    (_, container) => Object.assign(container.securityContext, settings),
  ]),
];

function podWith(changes) {
  const container = (name) => ({
    name,
    image: "app",
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  });
  const securityContext = { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } };
  const spec = { securityContext, containers: [container("main")], initContainers: [container("first")] };
  const metadata = { name: "probe" };
  for (const [change, isInit] of changes) change(spec, (isInit ? spec.initContainers : spec.containers)[0], metadata);
  return { apiVersion: "v1", kind: "Pod", metadata, spec };
}

test("a Namespace gets the strictest level at which the server admits its pod", async () => {
  const api = await server();
  for (const level of LEVELS) {
    await send(api, "POST", "/api/v1/namespaces", {
      metadata: { name: `level-${level}`, labels: { [ENFORCE]: level } },
    });
  }
  const mixes = fc.array(fc.tuple(fc.constantFrom(...CHANGES), fc.boolean()), { minLength: 2, maxLength: 3 });
  const cases = [
    ...CHANGES.map((change) => [[change, false]]),
    ...fc.sample(mixes, { seed: 1, numRuns: Number(process.env.RUNS ?? 150) }),
  ];
  const counts = { restricted: 0, baseline: 0, privileged: 0 };
  for (const pod of cases.map(podWith)) {
    const admitted = await Promise.all(
      LEVELS.map(
        async (level) => (await send(api, "POST", `/api/v1/namespaces/level-${level}/pods?dryRun=All`, pod)).ok,
      ),
    );
    // Some mixes are invalid at every level.
    const level = LEVELS[admitted.indexOf(true)];
    if (!level) continue;
    const policy = { apiVersion: "policy/v1beta1", kind: "PodSecurityPolicy", metadata: { name: "old" } };
    const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "team" } };
    const input = [namespace, policy, pod]
      .map((object) => stringify(object, { aliasDuplicateObjects: false }))
      .join("---\n");
    const { text } = await fix(input, { only: ["pod-security"], unsafe: true });
    expect(documents(text)[0].metadata.labels[ENFORCE], input).toBe(level);
    counts[level]++;
  }
  console.log(counts);
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(20);
});
