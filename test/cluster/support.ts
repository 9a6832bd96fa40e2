// Real servers and real programs for the tests of this folder. Each is installed and started on first use.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { devNull } from "node:os";
import { json, text } from "node:stream/consumers";
import { inject } from "vitest";
import type { Connection } from "../../scripts/cluster/client.ts";
import { type Tool, tool } from "../../scripts/cluster/programs.ts";
import { NEWEST_RELEASE } from "../../src/kube/cluster.ts";

export { tool };

/** A running API server, shared by all test files: delete what you store, or give it a name of your own. */
export async function server(release = NEWEST_RELEASE, { everyApi = false } = {}): Promise<Connection> {
  const asking = request({ socketPath: inject("serversSocket"), method: "POST", agent: false });
  const [response] = await once(asking.end(JSON.stringify({ release, everyApi })), "response");
  const answer = await json(response);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

export interface RunOptions {
  input?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** Default: the newest for kubectl and helm, which never see the kubeconfig of the user. */
  server?: Connection;
}

export async function run(name: Tool, args: string[], options: RunOptions = {}) {
  const cluster = options.server ?? (/^(kubectl|helm)/.test(name) ? await server() : undefined);
  // These variables would point kubectl or helm at another cluster.
  const inherited = Object.entries(process.env).filter(([key]) => !/^(HELM_KUBE|KUBERNETES_)/.test(key));
  const env = { ...Object.fromEntries(inherited), ...options.env, KUBECONFIG: cluster?.kubeconfig ?? devNull };
  const child = spawn(await tool(name), args, { cwd: options.cwd, env });
  // A program may exit without reading its input; its status tells why.
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}
