import type { Edit, Field } from "../../src/plugin/index.ts";
import type { Slot } from "./slots.ts";

const INTEGER = /^[-+]?(?:0|[1-9]\d*|0o?[0-7]+|0x[\da-fA-F]+)$/;
const DECIMAL = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$/;
const SHORT_DECIMAL = /^(?:0|[1-9]\d{0,8})(?:\.\d{1,6})?$/;
const TRUE = /^(?:true|yes|y|on)$/i;
const FALSE = /^(?:false|no|n|off)$/i;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** The edit that writes a field's whole new text as the type that its slot takes. Undefined for a string. */
export function typedEdit(field: Field, text: string, { type }: Slot): Edit | undefined {
  const trimmed = text.trim();
  if (type === "string") return undefined;
  if (type === "any" && field.quoted) return undefined;
  if (text === "") return field.quoted ? undefined : field.set(null);

  // An empty collection adds no key, so `${TOLERATIONS:-[]}` is still one value.
  if (trimmed === "[]" && (type === "array" || type === "any")) return field.set([]);
  if (trimmed === "{}" && (type === "object" || type === "any")) return field.set({});

  switch (type) {
    case "any":
      return field.setUnquoted(text);
    case "integer":
    case "int-or-string":
      return INTEGER.test(trimmed) ? field.setUnquoted(trimmed) : undefined;
    case "number":
      return DECIMAL.test(trimmed) ? field.setUnquoted(trimmed) : undefined;
    case "quantity":
      return !field.quoted && SHORT_DECIMAL.test(text) ? field.setUnquoted(text) : undefined;
    case "boolean":
      return TRUE.test(trimmed) || FALSE.test(trimmed) ? field.set(TRUE.test(trimmed)) : undefined;
    default:
      return undefined;
  }
}

export function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, "");
  return joined.length % 4 === 0 && BASE64.test(joined);
}
