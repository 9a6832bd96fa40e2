import type { Api, Cluster, Schema } from "../plugin/index.ts";
import { interned } from "../text/interned.ts";
import { remembered } from "../text/remembered.ts";
import { apiIndex } from "./apis.ts";
import { LAST_PUBLISHED, NEWEST_RELEASE } from "./generated/apis.ts";
import { minorOf } from "./release.ts";
import { createSchemas } from "./schemas.ts";
import { bestOf } from "./successor.ts";

export { NEWEST_RELEASE };

/** What the target says of one `apiVersion` and `kind`. */
interface Pair {
  readonly apiVersion: string;
  readonly kind: string;
  readonly api: Api | undefined;
  readonly isServed: boolean;
  schema: Schema | undefined;
}

/**
 * A stock cluster of a release such as "1.31": it serves no API that needs a flag. A release beyond the catalogue is
 * its last, less the APIs that are due to be removed by then. The default is the newest that a real server confirmed.
 */
export function createCluster(target?: string): Cluster {
  const release = target ?? NEWEST_RELEASE;
  const minor = minorOf(release);
  const atLeast = (other: string) => minor >= minorOf(other);
  const apis = (kind?: string) => (kind === undefined ? apiIndex().all : (apiIndex().byKind.get(kind) ?? []));
  const isServed = (each: Api) =>
    apiIndex().stock.has(each) && atLeast(each.introduced) && !(each.removed !== undefined && atLeast(each.removed));
  const schemasByRelease = new Map<string, ReturnType<typeof createSchemas>>();
  const schemaOf = (api: Api, of: string) => remembered(schemasByRelease, of, () => createSchemas(minorOf(of)))(api);
  const successors = new Map<Api, Api | null>();

  const pairs = new Map<string, Map<string, Pair>>();
  let last: Pair | undefined;
  /** Every transform asks about the object in hand, and most ask several times. */
  function pairOf(apiVersion: string, kind: string): Pair {
    if (last?.apiVersion !== apiVersion || last.kind !== kind) {
      last = pairs.get(kind)?.get(apiVersion) ?? newPair(interned(apiVersion), interned(kind));
    }
    return last;
  }
  function newPair(apiVersion: string, kind: string): Pair {
    const api = apis(kind).find((each) => each.apiVersion === apiVersion);
    const pair = { apiVersion, kind, api, isServed: api !== undefined && isServed(api), schema: undefined };
    remembered(pairs, kind, () => new Map()).set(apiVersion, pair);
    return pair;
  }

  return {
    release,
    assumed: target === undefined,
    atLeast,
    api: (apiVersion, kind) => pairOf(apiVersion, kind).api,
    apis,
    serves: (apiVersion, kind) => pairOf(apiVersion, kind).isServed,
    laterRelease(apiVersion, kind) {
      const introduced = pairOf(apiVersion, kind).api?.introduced;
      return introduced === undefined || atLeast(introduced) ? undefined : introduced;
    },
    successor: (old) =>
      remembered(successors, old, () => bestOf(old, apis(old.kind).filter(isServed)) ?? null) ?? undefined,
    schema(apiVersion, kind, of = release) {
      const pair = pairOf(apiVersion, kind);
      if (!pair.api || of !== release) return pair.api && schemaOf(pair.api, of);
      pair.schema ??= schemaOf(pair.api, release);
      return pair.schema;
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
