/** Whether an operator's release such as "1.10" is `since` or later. */
export function reaches(release: string, since: string): boolean {
  const [major = 0, minor = 0] = release.split(".").map(Number);
  const [sinceMajor = 0, sinceMinor = 0] = since.split(".").map(Number);
  return major > sinceMajor || (major === sinceMajor && minor >= sinceMinor);
}
