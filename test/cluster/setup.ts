// Owns the API servers of one test run. A server starts when a test first asks for it, and serves all later files.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { startServer } from "../../scripts/cluster/server.ts";

export default async function setup(project) {
  const servers = new Map();
  // Tests run in other processes, so they ask through a socket.
  const listener = createServer(async (request, response) => {
    const { release, everyApi } = await json(request);
    const key = `${release} ${everyApi}`;
    if (!servers.has(key)) servers.set(key, startServer(release, { everyApi }));
    response.end(JSON.stringify(await servers.get(key).catch((error) => ({ error: error.message }))));
  });
  const folder = await mkdtemp(join(tmpdir(), "manifix-tests-"));
  const socketPath = join(folder, "servers.sock");
  await once(listener.listen(socketPath), "listening");
  project.provide("serversSocket", socketPath);

  return async () => {
    listener.close();
    await Promise.allSettled([...servers.values()].map(async (server) => (await server).stop()));
    await rm(folder, { recursive: true, force: true });
  };
}
