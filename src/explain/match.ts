import { type ChosenCheck, checkOf, checksOf } from "../engine/checks.ts";
import type { Transform } from "../plugin/index.ts";

/** Where the server starts its next complaint about the same object: `, spec.replicas: Invalid value`. */
const NEXT_COMPLAINT =
  /, (?=[^\s,]+: (?:required value|invalid value|unsupported value|duplicate value|forbidden|not found|too ))/;

/**
 * The checks that cure an error, which may have any text around it. The best for each of its complaints come first. A
 * transform stands in for its checks when only its page lists the error.
 */
export function findCures(error: string, transforms: readonly Transform[]): ChosenCheck[] {
  const text = normalise(error);
  // A shell takes the quotes out of an error that is pasted without quotes of its own.
  const prepare = text.includes('"') ? normalise : (cure: string) => normalise(cure.replace(/["`']/g, ""));
  const rank = (score: (cure: string) => number) => ranked(transforms, (cure) => score(prepare(cure)));

  const byComplaint = text
    .split(NEXT_COMPLAINT)
    .map((complaint) => rank((cure) => (occursIn(complaint, cure) ? cure.replaceAll("…", "").length : 0)));
  let found = [...byComplaint.flatMap(([best]) => best ?? []), ...byComplaint.flat()];
  if (found.length === 0 && text.includes(" ")) found = rank((cure) => Number(cure.includes(text)));
  return [...new Map(found.map((check) => [check.id, check])).values()];
}

/** The best check of each transform, the one with the most exact wording first. */
function ranked(transforms: readonly Transform[], score: (cure: string) => number): ChosenCheck[] {
  const scored = (check: ChosenCheck, cures: readonly string[] = []) => ({
    check,
    best: Math.max(0, ...cures.map(score)),
  });
  return (
    transforms
      .flatMap((transform) => {
        const checks = checksOf(transform).map((check) => scored(check, check.declared?.cures));
        const page = scored(checkOf(transform, undefined), transform.page?.cures);
        return [...checks.sort((a, b) => b.best - a.best), page].find(({ best }) => best > 0) ?? [];
      })
      // A variable that was not substituted can cause any error, and is the less likely cause of each.
      .sort(
        (a, b) => Number(!!a.check.transform.substitutes) - Number(!!b.check.transform.substitutes) || b.best - a.best,
      )
      .map(({ check }) => check)
  );
}

/** Undoes what terminals, JSON logs, Terraform's frames and chat programs do to a message. */
function normalise(text: string): string {
  return text
    .replace(/\\+u00([2-7][\da-f])/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[nt]|[│╷╵]/g, " ")
    .replace(/\\*["`'“”‘’]/g, '"')
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
}

/** In a cure, `…` stands for any text. */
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
