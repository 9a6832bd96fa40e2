// Runs one etcd and one kube-apiserver on loopback, with throwaway data and credentials.
import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { minorOf } from "../../src/kube/release.ts";
import { type Connection, get } from "./client.ts";
import { apiServer, tool } from "./programs.ts";

export interface Server extends Connection {
  stop(): Promise<void>;
}

export interface ServerOptions {
  /** Also serve the alpha and beta APIs that a stock cluster leaves off. */
  readonly everyApi?: boolean;
}

const START_LIMIT_MS = 240_000;

export async function startServer(release: string, options: ServerOptions = {}): Promise<Server> {
  const etcdPath = await tool("etcd");
  const apiServerPath = await apiServer(release);
  const folder = mkdtempSync(join(tmpdir(), `manifix-${release}-`));
  const [url = "", etcdUrl = "", peerUrl = ""] = (await freePorts(3)).map(
    (port, index) => `${index === 0 ? "https" : "http"}://127.0.0.1:${port}`,
  );
  const access = writeAccess(folder, url);

  let log = "";
  const children: ChildProcess[] = [];
  const launch = (path: string, flags: string[]) => {
    // An empty environment keeps the user's proxy and ETCD_* settings away from the servers.
    const child = spawn(path, flags, { cwd: folder, env: {}, stdio: ["ignore", "ignore", "pipe"] });
    const note = (text: unknown) => {
      log = `${log}${text}`.slice(-4000);
    };
    child.on("error", note).stderr.on("data", note);
    children.push(child);
  };
  const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;
  // Nothing is worth a graceful shutdown, which takes kube-apiserver up to a minute.
  const kill = () => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  const stop = async () => {
    process.off("exit", kill);
    const exits = children.filter(isRunning).map((child) => once(child, "exit"));
    kill();
    await Promise.all(exits);
  };
  process.once("exit", kill);

  launch(etcdPath, etcdFlags(etcdUrl, peerUrl));
  launch(apiServerPath, [...serverFlags(release, url, etcdUrl), ...(options.everyApi ? everyApiFlags(release) : [])]);

  let problem: unknown;
  for (const limit = Date.now() + START_LIMIT_MS; Date.now() < limit && children.every(isRunning); await sleep(250)) {
    try {
      const connection = { ...access, certificate: readFileSync(join(folder, "apiserver.crt"), "utf8") };
      await get(connection, "/healthz");
      return { ...connection, stop };
    } catch (error) {
      problem = error;
    }
  }
  await stop();
  throw new Error(`the ${release} API server did not start (${problem}). Its log ends:\n${log}`);
}

export async function freePorts(count: number): Promise<number[]> {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}

function writeAccess(folder: string, url: string): Omit<Connection, "certificate"> {
  const token = randomUUID();
  const kubeconfig = join(folder, "kubeconfig");
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(join(folder, "signing.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(join(folder, "users.csv"), `${token},admin,admin,system:masters\n`);
  const name = "manifix";
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { server: url, "certificate-authority": join(folder, "apiserver.crt") } }],
    users: [{ name, user: { token } }],
  };
  writeFileSync(kubeconfig, JSON.stringify(config), { mode: 0o600 });
  return { url, token, kubeconfig };
}

function etcdFlags(clientUrl: string, peerUrl: string): string[] {
  return [
    "--data-dir=etcd",
    "--unsafe-no-fsync",
    `--listen-client-urls=${clientUrl}`,
    `--advertise-client-urls=${clientUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ];
}

function serverFlags(release: string, url: string, etcdUrl: string): string[] {
  const minor = minorOf(release);
  // An object is judged alone, so the plugins that want other objects, or add to it, are off. So are the two that
  // would call the addresses in a test's webhook configurations.
  const plugins = [
    "MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
    "NamespaceLifecycle,ServiceAccount,Priority,DefaultTolerationSeconds,StorageObjectInUseProtection",
    ...(minor >= 16 ? ["RuntimeClass"] : []),
  ];
  return [
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    `--secure-port=${new URL(url).port}`,
    ...(minor < 20 ? ["--insecure-port=0"] : []),
    `--etcd-servers=${etcdUrl}`,
    "--cert-dir=.",
    "--token-auth-file=users.csv",
    "--anonymous-auth=false",
    "--service-account-key-file=signing.key",
    ...(minor >= 20 ? ["--service-account-signing-key-file=signing.key", "--service-account-issuer=manifix"] : []),
    "--service-cluster-ip-range=10.96.0.0/16",
    "--endpoint-reconciler-type=none",
    "--allow-privileged",
    "--watch-cache=false",
    `--disable-admission-plugins=${plugins.join(",")}`,
  ];
}

function everyApiFlags(release: string): string[] {
  // From 1.20 on, some APIs also wait for a feature gate.
  const gates = minorOf(release) >= 20 ? ["--feature-gates=AllAlpha=true,AllBeta=true"] : [];
  return ["--runtime-config=api/all=true", ...gates];
}
