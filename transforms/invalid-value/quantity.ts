import type { Context, Field, Value } from "../../src/plugin/index.ts";
import { QUANTITY } from "../shared/amount.ts";
import { labelOf } from "../shared/paths.ts";

const BYTES_MISSPELT = /^\s*(\d+\.?\d*|\.\d+) *([kmgtp])(i?)(b?)\s*$/i;
const USUAL_CORES = /^\d+m?$/;
const USUAL_BYTES = /^\d+[KMG]i$/;
const COUNTS_BYTES = /(?:^|\.)(?:memory|storage|ephemeral-storage|sizeLimit|hugepages-.*)$/;
const COUNTS_CORES = /(?:^|\.)cpu$/;
/** The server itself writes 1.2Gi as 1288490188800m, so only a small count of millibytes is a slip. */
const PLAUSIBLE_MILLIBYTES = 1e9;

export function isPlainQuantity(value: Value, key: string | number): boolean {
  if (typeof value === "number") return true;
  if (key === "cpu" ? USUAL_CORES.test(value as string) : key === "memory" && USUAL_BYTES.test(value as string))
    return true;
  const [, amount, unit = ""] = QUANTITY.exec(value as string) ?? [];
  if (amount === undefined) return false;
  if (Number(amount) === 0) return true;
  if (unit === "m") return !COUNTS_BYTES.test(String(key)) || Number(amount) >= PLAUSIBLE_MILLIBYTES;
  return !(/^(?:[KMGTPE]i|[MGTP])$/.test(unit) && COUNTS_CORES.test(String(key)));
}

export function checkQuantity(field: Field, context: Context): void {
  if (field.string === undefined) return;
  const [, amount, unit] = QUANTITY.exec(field.string) ?? [];
  if (amount === undefined) {
    reportInvalid(field, field.string, context);
  } else if (unit === "m") {
    const message = `${labelOf(field)} is given in m, which means thousandths of a byte. Use Mi for mebibytes.`;
    context.report(field, message, { check: "unit", unsafe: [field.set(`${amount}Mi`)] });
  } else {
    const message = `${labelOf(field)} has a unit of bytes, which asks for more cores than any node has. Use m for thousandths of a core.`;
    context.report(field, message, {
      check: "unit",
      unsafe: unit?.startsWith("M") ? [field.set(`${amount}m`)] : undefined,
    });
  }
}

function reportInvalid(field: Field, text: string, { report }: Context): void {
  const cause = `The value of ${labelOf(field)} is not a quantity.`;
  const [, amount, letter = "", binary, byte] = BYTES_MISSPELT.exec(text) ?? [];
  // A lone m may be milli or mega.
  const isAmbiguous = letter === "m" && !binary && !byte;
  if (amount === undefined || isAmbiguous || COUNTS_CORES.test(String(field.key))) {
    report(field, `${cause} Write a number and a unit such as m, Mi or Gi, with no space between them.`, {
      check: "quantity",
      // The server reads a unit alone as 0.
      severity: /^[-+.]*(?:[KMGTPE]i|[numkMGTPE])?$/.test(text) && text !== "" ? "warning" : "error",
    });
    return;
  }
  const prefix = letter.toUpperCase();
  const unit = binary ? `${prefix}i` : prefix.replace("K", "k");
  const named = field.substituted ? "Kubernetes spells it" : unit;
  const note = `This unit counts in powers of 1000. If you meant powers of 1024, use ${field.substituted ? "the unit that ends in i" : `${prefix}i`}.`;
  const warnings = binary ? [] : [{ field, message: note }];
  report(field, `${cause} Write the unit as ${named}.`, {
    check: "quantity",
    safe: [field.set(amount + unit)],
    warnings,
  });
}
