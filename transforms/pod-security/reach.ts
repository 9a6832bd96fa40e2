// A policy guards the whole cluster, but one that is only a sample says nothing about the rest of a repository.
import type { Resource } from "../../src/plugin/index.ts";

const SAMPLES = /^[._]*(?:examples?|samples?|demos|tutorials?|docs?|archived?)$/i;

const foldersOf = ({ file }: Resource) => file.split(/[\\/]/).slice(0, -1);

function sharedDepth(one: readonly string[], other: readonly string[]): number {
  const depth = one.findIndex((folder, index) => folder !== other[index]);
  return depth === -1 ? one.length : depth;
}

/** Tells whether a policy concerns an object. `all` are the objects of the run, which show where it starts. */
export function reachAmong(all: readonly Resource[]): (policy: Resource, object: Resource) => boolean {
  const [first = [], ...others] = all.map(foldersOf);
  const rootDepth = others.reduce((depth, folders) => Math.min(depth, sharedDepth(first, folders)), first.length);
  return (policy, object) => {
    const [own, other] = [foldersOf(policy), foldersOf(object)];
    // The folders above the run's own say where the repository is kept, not what it holds.
    const samples = own.findLastIndex((folder, index) => index >= rootDepth - 1 && SAMPLES.test(folder));
    if (samples === -1) return true;
    const shared = sharedDepth(own, other);
    return shared === own.length || (shared === other.length && shared > samples);
  };
}
