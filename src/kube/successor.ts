// Chooses among the versions of one kind.
import type { Api } from "../plugin/index.ts";

const STAGES = ["alpha", "beta", ""];

/** The best replacement for `api` among `served`, which are versions of its kind. */
export function bestOf(api: Api, served: readonly Api[]): Api | undefined {
  // Every kind of `extensions` moved to a group of its own. Elsewhere a shared name is another API, as with Event.
  const family = served.filter((other) => [api.group, other.group].includes("extensions") || other.group === api.group);
  return family.sort((a, b) => compare(merits(b, api), merits(a, api)))[0];
}

/** In order of weight. The same major version comes first, because autoscaling/v1 cannot hold a v2beta1's metrics. */
function merits(candidate: Api, original: Api): number[] {
  const { major, stage, revision } = parseVersion(candidate.version);
  const isSameMajor = major === parseVersion(original.version).major;
  return [Number(isSameMajor), Number(candidate.group !== "extensions"), stage, major, revision];
}

function parseVersion(version: string) {
  const [, major, stage = "", revision = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return { major: Number(major), stage: STAGES.indexOf(stage), revision: Number(revision) };
}

function compare(a: readonly number[], b: readonly number[]): number {
  return a.map((merit, index) => merit - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
