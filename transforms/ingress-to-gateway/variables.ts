// Text that a template or a substitution has yet to fill in.

/** Stands for any text. */
export const ANY = "$ANY";

/** `$1` and `$request_uri` belong to nginx, so they do not count. */
export function hasVariable(text: string): boolean {
  return /\{\{|\$\{(?!\d)|\$\(|\$[A-Z]/.test(text);
}

/** With a letter for each variable of envsubst or Flux, which fill them in wherever they stand. */
export function withLetters(text: string): string {
  return text.replace(/\$\{[A-Za-z_][^{}]*\}|\$[A-Z_]\w*/g, "x");
}

/** The run's other objects are gathered as they are written, while the one at hand has had its variables substituted. */
export function substituted(text: string, variables: ReadonlyMap<string, string> | undefined): string {
  if (!variables) return text;
  return text.replace(
    /\$\{(\w+)(?::?[-=]([^{}]*))?\}|\$([A-Za-z_]\w*)/g,
    (whole, braced, fallback, bare) => variables.get(braced ?? bare) || (fallback ?? whole),
  );
}

/** A text with variables can become any that starts and ends with the plain text around them. */
export function mayBeEqual(one: string, other: string): boolean {
  if (one === "" || other === "") return one === other;
  const start = (text: string) => text.replace(/[${].*/s, "");
  const end = (text: string) => text.replace(/^.*(?:[})]|\$\w+)/s, "");
  const mayStart = (pattern: string, text: string) => hasVariable(pattern) && start(text).startsWith(start(pattern));
  const mayEnd = (pattern: string, text: string) => hasVariable(pattern) && end(text).endsWith(end(pattern));
  return (
    one === other || ((mayStart(one, other) || mayStart(other, one)) && (mayEnd(one, other) || mayEnd(other, one)))
  );
}
