// What one action of a Go, Jinja or Terraform template does.

export type Role = "if" | "loop" | "else-if" | "else" | "end" | "silent" | "output";

const BODY = /^(?:\{\{|\{%|[$%]\{)[-~+]?\s*(.*?)[-~]?(?:\}\}|%\}|\})$/s;

/** The text between an action's delimiters. */
export function bodyOf(action: string): string {
  return BODY.exec(action)?.[1]?.trim() ?? "";
}

/** What an `if`, a `with` or an `else if` with this body tests. */
export function conditionIn(body: string): string | undefined {
  return /^(?:else\s+)?(?:if|with)\b(.*)/s.exec(body)?.[1]?.trim();
}

export function isDefinition(action: string): boolean {
  return /^\{\{-?\s*define\b/.test(action);
}

export function roleOf(action: string): Role {
  const body = bodyOf(action);
  if (action.startsWith("$")) return "output";
  if (action.startsWith("{#")) return "silent";
  if (/^(?:if|with)\b/.test(body)) return "if";
  if (/^else\s+(?:if|with)\b|^elif\b/.test(body)) return "else-if";
  if (body === "else") return "else";
  if (action.startsWith("{{")) {
    if (/^(?:range|define|block)\b/.test(body)) return "loop";
    if (body === "end") return "end";
    return /^(?:\/\*|\$\w*\s*:?=|fail\b|break$|continue$)/.test(body) ? "silent" : "output";
  }
  if (/^(?:for|macro|block|filter|call|raw)\b/.test(body)) return "loop";
  if (body.startsWith("end")) return "end";
  return /^include\b/.test(body) ? "output" : "silent";
}

/** The column at which an action on its own line writes its entries. Undefined when the text that it writes decides. */
export function outputColumn(action: string, ownColumn: number): number | undefined {
  // The lines of a joined block stand where they are written.
  const inner = /^\{[{%](?:(?![%}]\}).)*[%}]\}[ \t]*\r?\n([ \t]*)[^\s{]/s.exec(action)?.[1];
  if (inner !== undefined) return inner.length;
  const [, newline, width] = [...action.matchAll(/\b(n?)indent[\s(]+(\d+)/g)].at(-1) ?? [];
  const trims = /^\{\{-/.test(action);
  if (width === undefined) return trims || ownColumn === 0 ? undefined : ownColumn;
  // Terraform's and Jinja's indent leave the first line alone, as does a trim.
  if (!/\bn?indent\s+\d/.test(action) || /\|\s*trim\s*-?\}\}$/.test(action)) return ownColumn;
  return Number(width) + (newline || trims ? 0 : ownColumn);
}

/** The Go template variables that are used before any declaration of them. An earlier document may declare them. */
export function undeclaredVariables(text: string): Set<string> {
  const declared = new Set<string>();
  const undeclared = new Set<string>();
  for (const [action] of text.matchAll(/\{\{[^{}]*\}\}/g)) {
    for (const [, name = "", declares] of action.matchAll(/\$(\w+)(?=(\s*(?:,\s*\$\w+\s*)?:=)?)/g)) {
      if (declares) declared.add(name);
      else if (!declared.has(name)) undeclared.add(name);
    }
  }
  return undeclared;
}
