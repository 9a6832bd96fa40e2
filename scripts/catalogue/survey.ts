// Asks one release's real API server what it serves.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Connection, collectionPath, discover, get, type ServedKind, send } from "../cluster/client.ts";
import { CACHE, SERVER_PACKAGES } from "../cluster/programs.ts";
import { type ServerOptions, startServer } from "../cluster/server.ts";
import type { Dates } from "./lifecycle.ts";

/** A node of an OpenAPI v2 document. */
export interface Definition {
  readonly $ref?: string;
  readonly type?: string;
  readonly format?: string;
  readonly required?: readonly string[];
  readonly enum?: readonly string[];
  readonly items?: Definition;
  readonly properties?: Readonly<Record<string, Definition>>;
  readonly additionalProperties?: Definition;
  readonly "x-kubernetes-group-version-kind"?: readonly { group: string; version: string; kind: string }[];
}

export interface Named {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface Available extends Named {
  readonly resource: string;
  /** The deprecation warning that a server gives for it. */
  readonly warning?: string;
  /** What the source plans for it. */
  readonly dates?: Dates;
}

export interface Survey {
  readonly release: string;
  /** It was worked out from the release's source, and no server was asked. */
  readonly derived?: boolean;
  /** What a server with no flags for APIs serves. */
  readonly stock: readonly Named[];
  /** What it serves with every API switched on. */
  readonly available: readonly Available[];
  readonly definitions: Readonly<Record<string, Definition>>;
}

export const nameOf = (api: Named) => `${api.apiVersion} ${api.kind}`;

/** The kinds that an OpenAPI definition describes. */
export function kindsOf(node: Definition): Named[] {
  return (node["x-kubernetes-group-version-kind"] ?? []).map(({ group, version, kind }) => ({
    apiVersion: group ? `${group}/${version}` : version,
    kind,
  }));
}

/** A package's answers never change, so they are kept in the cache. */
export async function survey(release: string): Promise<Survey> {
  const file = join(CACHE, "surveys", `${SERVER_PACKAGES[release]}.json`);
  if (existsSync(file)) return JSON.parse(await readFile(file, "utf8"));
  console.error(`asking a ${release} server`);
  const stock = await withServer(release, {}, discover);
  const result = await withServer(release, { everyApi: true }, async (server) => {
    const available = [];
    for (const served of await discover(server))
      available.push({ ...served, warning: await warningOf(server, served) });
    const { definitions } = await get<Pick<Survey, "definitions">>(server, "/openapi/v2");
    return { release, stock, available, definitions };
  });
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, JSON.stringify(result));
  return result;
}

async function warningOf(server: Connection, served: ServedKind): Promise<string> {
  // Listing a ComponentStatus would make the server probe other ports. A missing name earns the same warning.
  const reply = served.verbs.includes("get")
    ? await send(server, "GET", `${collectionPath(served)}/missing`)
    : await send(server, "POST", `${collectionPath(served)}?dryRun=All`, {});
  return reply.warning;
}

async function withServer<T>(release: string, options: ServerOptions, use: (server: Connection) => Promise<T>) {
  const server = await startServer(release, options);
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}
