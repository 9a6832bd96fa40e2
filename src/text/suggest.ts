import { editDistance } from "../plugin/edit-distance.ts";

/** The end of a message about an unknown name: the nearest known one, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const lower = name.toLowerCase();
  const [nearest] = known
    .map((candidate) => ({ candidate, edits: editDistance(lower, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= Math.max(2, candidate.length / 3) || startsAlike(lower, candidate))
    .sort((a, b) => a.edits - b.edits);
  if (nearest) return `did you mean ${nearest.candidate}?`;
  return known.length === 0 ? "there are none" : `choose from ${known.join(", ")}`;
}

function startsAlike(name: string, candidate: string): boolean {
  return name.length >= 3 && candidate.startsWith(name);
}
