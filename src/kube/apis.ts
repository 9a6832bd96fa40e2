// The built-in APIs of every release, indexed on first use.
//
// A row is `apiVersion kind resource on|off introduced,deprecated,removed`, where `on` means served by default.
import type { Api } from "../plugin/index.ts";
import { API_ROWS } from "./generated/apis.ts";

interface ApiIndex {
  readonly all: readonly Api[];
  readonly byKind: ReadonlyMap<string, readonly Api[]>;
  /** Served without a flag. Alpha versions never are, nor are the beta APIs that came after 1.24. */
  readonly stock: ReadonlySet<Api>;
}

let index: ApiIndex | undefined;

export function apiIndex(): ApiIndex {
  index ??= buildIndex();
  return index;
}

function buildIndex(): ApiIndex {
  const all: Api[] = [];
  const byKind = new Map<string, Api[]>();
  const stock = new Set<Api>();
  for (const row of API_ROWS.split("\n")) {
    const [apiVersion = "", kind = "", resource = "", state, life = ""] = row.split(" ");
    const [introduced = "", deprecated, removed] = life.split(",").map((release) => release || undefined);
    const slash = apiVersion.indexOf("/");
    const [group, version] = [apiVersion.slice(0, Math.max(slash, 0)), apiVersion.slice(slash + 1)];
    const api = { apiVersion, group, version, kind, resource, introduced, deprecated, removed };
    all.push(api);
    byKind.set(api.kind, [...(byKind.get(api.kind) ?? []), api]);
    if (state === "on") stock.add(api);
  }
  return { all, byKind, stock };
}
