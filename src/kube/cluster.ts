import type { Api, Cluster } from "../plugin/index.ts";
import { apiIndex } from "./apis.ts";
import { LAST_PUBLISHED, NEWEST_RELEASE } from "./generated/apis.ts";
import { minorOf } from "./release.ts";
import { createSchemas } from "./schemas.ts";
import { bestOf } from "./successor.ts";

export { NEWEST_RELEASE };

/**
 * A stock cluster of a release such as "1.31": it serves no API that needs a flag. A release beyond the catalogue is
 * its last, less the APIs that are due to be removed by then. The default is the newest that a real server confirmed.
 */
export function createCluster(target?: string): Cluster {
  const release = target ?? NEWEST_RELEASE;
  const minor = minorOf(release);
  const atLeast = (other: string) => minor >= minorOf(other);
  const apis = (kind?: string) => (kind === undefined ? apiIndex().all : (apiIndex().byKind.get(kind) ?? []));
  const api = (apiVersion: string, kind: string) => apis(kind).find((each) => each.apiVersion === apiVersion);
  const isServed = (each: Api) =>
    apiIndex().stock.has(each) && atLeast(each.introduced) && !(each.removed !== undefined && atLeast(each.removed));
  const served = cached(isServed);
  const schemas = cached((of: string) => cached(createSchemas(minorOf(of))));

  return {
    release,
    assumed: target === undefined,
    atLeast,
    api,
    apis,
    serves(apiVersion, kind) {
      const found = api(apiVersion, kind);
      return found !== undefined && served(found);
    },
    laterRelease(apiVersion, kind) {
      const introduced = api(apiVersion, kind)?.introduced;
      return introduced === undefined || atLeast(introduced) ? undefined : introduced;
    },
    successor: cached((old: Api) => bestOf(old, apis(old.kind).filter(served))),
    schema(apiVersion, kind, of = release) {
      const found = api(apiVersion, kind);
      return found && schemas(of)(found);
    },
  };
}

/** What a user should know about how well the catalogue knows a target. */
export function targetCaveat({ release }: Cluster): string | undefined {
  const beyond = minorOf(release) - minorOf(LAST_PUBLISHED.release);
  if (beyond > 0) {
    return `Kubernetes is known up to ${LAST_PUBLISHED.release}, so what changes in ${release} may be missed.`;
  }
  if (beyond < 0 || LAST_PUBLISHED.final) return undefined;
  return `The APIs of ${release} are known from a pre-release, so their last changes may be missed.`;
}

function cached<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
