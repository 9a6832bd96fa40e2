import type { Context, Field, ReportDetails, Resource, Schema } from "../../src/plugin/index.ts";
import { keySlot, type Slot, valueSlot } from "./slots.ts";
import { type Token, tokenize } from "./syntax.ts";

/** Keys of strategic merge patches and of JSON Schema, which start with a dollar sign. */
const KEYWORD = /^\$(?:(?:patch|retainKeys|ref|schema|id|defs|comment)$|(?:setElementOrder|deleteFromPrimitiveList)\/)/;

/** A key or a scalar that holds placeholders. */
export interface Site {
  readonly resource: Resource;
  readonly field: Field;
  readonly isKey: boolean;
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly slot: Slot;
  /** Says each thing once, at the first token that it is about. */
  report(token: Token | undefined, message: string, details: ReportDetails): void;
}

/** Values come first and then keys, the innermost first, so that no renaming moves a field that is still to be edited. */
export function sitesIn(
  resource: Resource,
  root: Schema | undefined,
  context: Context,
  isWanted?: (slot: Slot) => unknown,
): Site[] {
  const fields = resource.placeholders();
  const site = (field: Field, isKey: boolean): Site[] => {
    const text = isKey ? field.key : field.text;
    if (typeof text !== "string" || (isKey && KEYWORD.test(text))) return [];
    const slot = (isKey ? keySlot : valueSlot)(field, resource, root);
    const tokens = !isWanted || isWanted(slot) ? tokenize(text, context) : [];
    if (tokens.length === 0) return [];
    const said = new Set<string>();
    const report: Site["report"] = (token, message, details) => {
      if (said.has(message)) return;
      said.add(message);
      context.report(field, message, { ...details, ...(isKey ? { at: "key" } : { offset: token?.start }) });
    };
    return [{ resource, field, isKey, text, tokens, slot, report }];
  };
  return [...fields.flatMap((field) => site(field, false)), ...fields.flatMap((field) => site(field, true)).reverse()];
}

/** The site as a message names it. */
export function placeOf({ field, isKey }: Site): string {
  if (isKey) return "this key";
  return typeof field.key === "number" ? `an item of ${field.parent?.key}` : String(field.key);
}
