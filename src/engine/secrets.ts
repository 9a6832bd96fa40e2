import type { Field } from "../plugin/index.ts";

/** A shorter value would be found all over a message that does not hold it. */
const SHORTEST = 4;

/**
 * Puts the names of a document's variables back in place of their values. The built-in transforms keep values out of
 * their messages anyway, and a plugin may not.
 */
export function redactor(
  template: string,
  variables: ReadonlyMap<string, string>,
): (message: string, field: Field) => string {
  const names = new Set(template.match(/\w+/g));
  const secrets = [...variables]
    .filter(([name, value]) => value.length >= SHORTEST && names.has(name))
    .sort(([, a], [, b]) => b.length - a.length);
  return (message, field) =>
    secrets.reduce((text, [name, value]) => {
      // A plain word, such as `default`, is likely the message's own unless the field holds a variable.
      if (/^[a-z]+$/.test(value) && !field.substituted) return text;
      return text.replaceAll(value, () => `$${name}`).replaceAll(JSON.stringify(value).slice(1, -1), () => `$${name}`);
    }, message);
}
