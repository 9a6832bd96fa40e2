// Manifests repeat a few hundred keys. Finding each in a table costs less than cutting it out of the text, resolving it
// and having V8 look the new string up as a property name.
import { interned } from "../../text/interned.ts";
import { resolvePlain } from "../scalars.ts";
import { COLON, type Cursor, characterSet, isBlank, WORD } from "./cursor.ts";

const IN_KEY = characterSet(`${WORD}./-`);
const SLOTS = 2 ** 14;
const known: string[] = new Array(SLOTS).fill("");

/** The plain key of letters, digits and `_./-` that starts at the cursor and ends in a colon, if there is one. */
export function commonKeyAt({ text, codes, offset: start }: Cursor): string | undefined {
  let hash = 0;
  let end = start;
  let code = codes[end] as number;
  for (; code < 128 && IN_KEY[code] === 1; code = codes[++end] as number) hash = (Math.imul(hash, 31) + code) | 0;
  if (code !== COLON || !isBlank(codes[end + 1]) || end === start) return undefined;
  const slot = hash & (SLOTS - 1);
  const key = known[slot] as string;
  let same = key.length === end - start ? 0 : -1;
  while (same >= 0 && same < key.length && codes[start + same] === key.charCodeAt(same)) same++;
  return same === end - start ? key : learn(text.slice(start, end), slot);
}

function learn(key: string, slot: number): string | undefined {
  if (!/^\w/.test(key) || resolvePlain(key) !== key || key in Object.prototype) return undefined;
  known[slot] = interned(key);
  return known[slot];
}
