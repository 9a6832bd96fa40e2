import type { Transform } from "../plugin/index.ts";

/** The transforms that cure an error, the one with the most exact wording first. The error may have any text around it. */
export function findCures(error: string, transforms: readonly Transform[]): Transform[] {
  const text = normalise(error);
  // A shell takes the quotes out of an error that is pasted without quotes of its own.
  const prepare = text.includes('"') ? normalise : (cure: string) => normalise(cure.replace(/["`']/g, ""));
  const rank = (score: (cure: string) => number) =>
    transforms
      .map((transform) => ({ transform, best: Math.max(0, ...(transform.page?.cures ?? []).map(prepare).map(score)) }))
      .filter(({ best }) => best > 0)
      .sort((a, b) => b.best - a.best)
      .map(({ transform }) => transform);

  const whole = rank((cure) => (occursIn(text, cure) ? cure.replaceAll("…", "").length : 0));
  if (whole.length > 0 || !text.includes(" ")) return whole;
  return rank((cure) => Number(cure.includes(text)));
}

/** Undoes what terminals, JSON logs, Terraform's frames and chat programs do to a message. */
function normalise(text: string): string {
  return text
    .replace(/\\[nt]|[│╷╵]/g, " ")
    .replace(/\\*["`'“”‘’]/g, '"')
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
}

function occursIn(text: string, cure: string): boolean {
  const parts = cure.split("…");
  const last = parts.pop() ?? "";
  let position = 0;
  for (const part of parts) {
    position = text.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  // A cure that ends in `v1` is not one for `v1beta1`, nor `apps` for `apps/v1`.
  for (let start = text.indexOf(last, position); start >= 0; start = text.indexOf(last, start + 1)) {
    const end = start + last.length;
    if (!/\w$/.test(last) || !/[\w/]/.test(text.charAt(end))) return true;
  }
  return false;
}
