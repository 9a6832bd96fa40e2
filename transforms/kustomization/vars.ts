import { appendAll, type Rewriter } from "./rewrite.ts";

/** The `$(NAME)` in each manifest stays as the placeholder that its replacement writes over. */
export function checkVars({ at, deprecate, facts: { replacements = [] } }: Rewriter): void {
  deprecate("vars", "vars", "Use replacements.", (field) => {
    const items = field.items();
    const moves = items.length === replacements.length ? appendAll(field, at("replacements")) : undefined;
    return moves && [...items.map((item, index) => item.set(replacements[index] ?? null)), ...moves];
  });
}
