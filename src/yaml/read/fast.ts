// Values without positions, several times faster than `yaml` gives them. Whatever is unusual is left to `yaml`.
import { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } from "js-yaml";
import type { Value } from "../../plugin/index.ts";
import { resolvePlain } from "../scalars.ts";
import { MAX_DEPTH } from "./limits.ts";

type Open = Value[] | Record<string, Value>;

/** Undefined for an error, an anchor, a tag, a merge, and a key that is repeated or is not a plain string. */
export function readFast(text: string): Value | undefined {
  let events: ReturnType<typeof parseEvents>;
  try {
    events = parseEvents(text, { maxDepth: MAX_DEPTH });
  } catch {
    return undefined;
  }
  const documents: Value[] = [];
  const outer: Open[] = [];
  let open: Open = documents;
  let key: string | undefined;

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open = outer.pop() ?? documents;
      continue;
    }
    if (event.type !== EVENT_ID.SCALAR && event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE)
      return undefined;
    if (event.anchorStart >= 0 || event.tagStart >= 0) return undefined;

    let value: Value;
    if (event.type === EVENT_ID.SCALAR) {
      const source = getScalarValue(text, event);
      value = event.style === SCALAR_STYLE.PLAIN ? resolvePlain(source) : source;
    } else value = event.type === EVENT_ID.MAPPING ? {} : [];

    if (Array.isArray(open)) open.push(value);
    else if (key !== undefined) {
      open[key] = value;
      key = undefined;
    } else if (typeof value !== "string" || value === "<<" || value === "__proto__" || Object.hasOwn(open, value)) {
      return undefined;
    } else key = value;

    if (event.type !== EVENT_ID.SCALAR) {
      outer.push(open);
      open = value as Open;
    }
  }
  return documents.length > 1 ? undefined : (documents[0] ?? null);
}
