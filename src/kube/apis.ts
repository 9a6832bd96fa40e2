// The built-in APIs of every release, indexed on first use.
import type { Api } from "../plugin/index.ts";
import { API_ROWS } from "./generated/apis.ts";

export interface ApiRow extends Omit<Api, "group" | "version"> {
  /** Served without a flag. Alpha versions never are, nor are the beta APIs that came after 1.24. */
  readonly stock: boolean;
}

export interface ApiIndex {
  readonly all: readonly Api[];
  readonly byKind: ReadonlyMap<string, readonly Api[]>;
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
  for (const { stock: isStock, apiVersion, kind, resource, introduced, deprecated, removed } of API_ROWS) {
    const slash = apiVersion.indexOf("/");
    const [group, version] = [apiVersion.slice(0, Math.max(slash, 0)), apiVersion.slice(slash + 1)];
    const api = { apiVersion, group, version, kind, resource, introduced, deprecated, removed };
    all.push(api);
    byKind.set(api.kind, [...(byKind.get(api.kind) ?? []), api]);
    if (isStock) stock.add(api);
  }
  return { all, byKind, stock };
}
