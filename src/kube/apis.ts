// The built-in APIs of every release, indexed on first use.
//
// A row is `apiVersion kind resource on|off introduced,deprecated,removed`, where `on` means served by default.
import type { Api } from "../plugin/index.ts";
import { remembered } from "../text/remembered.ts";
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

const ROW = /^((?:(\S+)\/)?(\S+)) (\S+) (\S+) (\w+) ([\d.]*),?([\d.]*),?([\d.]*)$/gm;

function buildIndex(): ApiIndex {
  const all: Api[] = [];
  const byKind = new Map<string, Api[]>();
  const stock = new Set<Api>();
  for (let row = ROW.exec(API_ROWS); row; row = ROW.exec(API_ROWS)) {
    const api = {
      apiVersion: row[1] as string,
      group: row[2] ?? "",
      version: row[3] as string,
      kind: row[4] as string,
      resource: row[5] as string,
      introduced: row[7] as string,
      deprecated: row[8] || undefined,
      removed: row[9] || undefined,
    };
    all.push(api);
    remembered(byKind, api.kind, () => []).push(api);
    if (row[6] === "on") stock.add(api);
  }
  return { all, byKind, stock };
}
