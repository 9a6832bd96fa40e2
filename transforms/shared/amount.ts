import type { Value } from "../../src/plugin/index.ts";

/** Captures the number and the unit. The server trims spaces, but not tabs or line breaks. */
export const QUANTITY = /^ *([-+]?(?:\d+\.?\d*|\.\d+))([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)? *$/;

/** A quantity in its base unit, to twelve digits, so that `100m` and `0.1` are equal. */
export function amountOf(value: Value | undefined): number | undefined {
  if (typeof value !== "string") return typeof value === "number" ? rounded(value) : undefined;
  const parts = QUANTITY.exec(value);
  return parts ? rounded(Number(parts[1]) * scaleOf(parts[2] ?? "")) : undefined;
}

function scaleOf(unit: string): number {
  if (unit.endsWith("i")) return 1024 ** ("KMGTPE".indexOf(unit.charAt(0)) + 1);
  if (unit.length > 1) return Number(`1${unit}`);
  return 1000 ** ("num kMGTPE".indexOf(unit || " ") - 3);
}

export function rounded(amount: number): number {
  return Number.isInteger(amount) ? amount : Number(amount.toPrecision(12));
}
