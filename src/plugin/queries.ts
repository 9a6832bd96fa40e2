// Small questions that many migrations ask.
import type { Field, Resource } from "./field.ts";

/** Whether a field has the same keys and items in every rendering of its template, so its value can be copied. */
export function isWrittenOut(field: Field): boolean {
  const members = [...field.items(), ...field.entries()];
  return !field.conditional && field.fragments().length === 0 && members.every(isWrittenOut);
}

/**
 * Those of `candidates` whose files are closest to the resource's. A repository often holds objects of the same name
 * for several clusters, each in its own folder.
 */
export function nearest(resource: Resource, candidates: readonly Resource[]): Resource[] {
  const own = resource.file.split(/[\\/]/);
  const shared = candidates.map(({ file }) => {
    const differs = file.split(/[\\/]/).findIndex((step, index) => step !== own[index]);
    return differs < 0 ? own.length : differs;
  });
  const most = shared.reduce((a, b) => Math.max(a, b), 0);
  return candidates.filter((_, index) => shared[index] === most);
}
