import type { Api, Cluster } from "../plugin/index.ts";
import { apiIndex } from "./apis.ts";
import { NEWEST_RELEASE } from "./generated/apis.ts";
import { minorOf } from "./release.ts";
import { createSchemas } from "./schemas.ts";
import { bestOf } from "./successor.ts";

export { NEWEST_RELEASE };

/**
 * A stock cluster of a release such as "1.31": it serves no API that needs a flag. A release after the newest is the
 * newest, less the APIs that are due to be removed by then. With no release, it is assumed to be the newest that a
 * real server has confirmed.
 */
export function createCluster(target?: string): Cluster {
  const release = target ?? NEWEST_RELEASE;
  const minor = minorOf(release);
  const atLeast = (other: string) => minor >= minorOf(other);
  const apis = (kind?: string) => (kind === undefined ? apiIndex().all : (apiIndex().byKind.get(kind) ?? []));
  const api = (apiVersion: string, kind: string) => apis(kind).find((each) => each.apiVersion === apiVersion);
  const isServed = (each: Api | undefined) =>
    each !== undefined &&
    apiIndex().stock.has(each) &&
    atLeast(each.introduced) &&
    !(each.removed !== undefined && atLeast(each.removed));
  let served: ReadonlySet<Api | undefined> | undefined;
  const successors = new Map<Api, Api | undefined>();

  return {
    release,
    assumed: target === undefined,
    atLeast,
    api,
    apis,
    serves(apiVersion, kind) {
      served ??= new Set(apis().filter(isServed));
      return served.has(api(apiVersion, kind));
    },
    laterRelease(apiVersion, kind) {
      const introduced = api(apiVersion, kind)?.introduced;
      return introduced === undefined || atLeast(introduced) ? undefined : introduced;
    },
    successor(old) {
      if (!successors.has(old)) successors.set(old, bestOf(old, apis(old.kind).filter(isServed)));
      return successors.get(old);
    },
    schema: createSchemas(minor),
  };
}
