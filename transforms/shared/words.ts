/** "a, b and c" */
export function inWords(parts: Iterable<unknown>, conjunction: "and" | "or" = "and"): string {
  const all = [...parts];
  const last = String(all.pop() ?? "");
  return all.length > 0 ? `${all.join(", ")} ${conjunction} ${last}` : last;
}

/** What a message calls each type of a schema. */
export const TYPE_NAMES = {
  object: "a map",
  array: "a list",
  string: "a string",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
};
