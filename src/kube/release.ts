/** The second number of a release such as "1.22", by which releases are ordered. */
export function minorOf(release: string): number {
  return Number.parseInt(release.slice(release.indexOf(".") + 1), 10);
}
