// Finds the real programs that the catalogue and the cluster tests run, and installs them on first use.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

export const CACHE = resolve(
  process.env.MANIFIX_CLUSTER_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "manifix"),
);

/** The conda-forge package of each release's API server, oldest first. The missing releases have no package. */
export const SERVER_PACKAGES: Readonly<Record<string, string>> = {
  "1.15": "kubernetes=1.15.4",
  "1.17": "kubernetes-server=1.17.5",
  "1.18": "kubernetes-server=1.18.8",
  "1.20": "kubernetes-server=1.20.3",
  "1.21": "kubernetes-server=1.21.2",
  "1.22": "kubernetes-server=1.22.4",
  "1.23": "kubernetes-server=1.23.6",
  "1.24": "kubernetes-server=1.24.3",
  "1.25": "kubernetes-server=1.25.3",
  "1.29": "kubernetes-server=1.29.4",
  "1.30": "kubernetes-server=1.30.3",
  "1.31": "kubernetes-server=1.31.4",
  "1.32": "kubernetes-server=1.32.3",
  "1.33": "kubernetes-server=1.33.4",
  "1.34": "kubernetes-server=1.34.3",
};

/** The conda-forge package of each tool, and the name of its executable. */
const TOOLS = {
  etcd: ["etcd=3.4.16", "etcd"],
  kubectl: ["kubernetes-client=1.34.3", "kubectl"],
  "kubectl-convert": ["kubernetes-client=1.34.3", "kubectl-convert"],
  kubeadm: ["kubernetes-server=1.34.3", "kubeadm"],
  "kubeadm-1.25": ["kubernetes-server=1.25.3", "kubeadm"],
  helm3: ["kubernetes-helm=3.19.0", "helm"],
  helm4: ["kubernetes-helm=4.2.0", "helm"],
  kustomize: ["kustomize=5.8.1", "kustomize"],
  tofu: ["opentofu=1.11.5", "tofu"],
  traefik: ["traefik=3.7.1", "traefik"],
  "node-22": ["nodejs=22.22.3", "node"],
  "node-24": ["nodejs=24.16.0", "node"],
  yq: ["go-yq=4.53.2", "yq"],
  actionlint: ["actionlint=1.7.12", "actionlint"],
  nvim: ["nvim=0.12.2", "nvim"],
} as const;

export type Tool = keyof typeof TOOLS;

/** The path of a tool. */
export function tool(name: Tool): Promise<string> {
  const [spec, executable] = TOOLS[name];
  return locate(name, spec, executable);
}

/** The path of one release's kube-apiserver. */
export function apiServer(release: string): Promise<string> {
  const spec = SERVER_PACKAGES[release];
  if (!spec) throw new Error(`no API server for ${release}: choose from ${Object.keys(SERVER_PACKAGES).join(", ")}`);
  return locate(`kube-apiserver-${release}`, spec, "kube-apiserver");
}

async function locate(name: string, spec: string, executable: string): Promise<string> {
  const folder = process.env.MANIFIX_CLUSTER_BIN;
  if (folder && existsSync(join(folder, name))) return resolve(folder, name);
  const prefix = join(CACHE, "programs", spec.replace("=", "-"));
  if (!existsSync(prefix)) await install(name, spec, prefix);
  return join(prefix, "bin", executable);
}

/** Installs beside `prefix` and renames, so that an interrupted or simultaneous run never sees half a package. */
async function install(name: string, spec: string, prefix: string): Promise<void> {
  console.error(`installing ${spec} from conda-forge`);
  await mkdir(join(CACHE, "programs"), { recursive: true });
  const staging = await mkdtemp(`${prefix}.partial-`);
  try {
    const args = ["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge"];
    await promisify(execFile)("micromamba", [...args, "--prefix", join(staging, "env"), spec]);
    await rename(join(staging, "env"), prefix);
  } catch (cause) {
    if (existsSync(prefix)) return;
    const remedy = `put micromamba on PATH, or put ${name} in a folder and name that in MANIFIX_CLUSTER_BIN`;
    throw new Error(`could not install ${spec}: ${remedy}\n${(cause as Error).message}`, { cause });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
