/** "a, b and c" */
export function inWords(parts: Iterable<string>): string {
  const all = [...parts];
  const last = all.pop() ?? "";
  return all.length > 0 ? `${all.join(", ")} and ${last}` : last;
}
