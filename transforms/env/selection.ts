/** Turns the `vars` option, such as `A,B,APP_*`, into a test of names. It also takes envsubst's `$A ${B}`. */
export function selection(vars: string | undefined): (name: string) => boolean {
  if (vars === undefined) return () => true;
  const patterns = (vars.match(/[\w*]+/g) ?? []).map((pattern) => pattern.replace(/\*+/g, ".*"));
  const selected = new RegExp(`^(?:${patterns.join("|")})$`);
  return (name) => name !== "" && selected.test(name);
}
