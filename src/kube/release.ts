import { remembered } from "../text/remembered.ts";

const minors = new Map<string, number>();

/** The second number of a release such as "1.22", by which releases are ordered. */
export function minorOf(release: string): number {
  return minors.get(release) ?? remembered(minors, release, () => Number(release.split(".")[1]));
}
