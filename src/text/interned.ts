/** V8's one shared copy of a string. It is compared by its address, and holds on to no text that it was cut from. */
export function interned<Text extends string>(text: Text): Text {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] as Text;
}
