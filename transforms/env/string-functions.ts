// The string functions of Flux's `${…}`. They are spelt as in bash, but only `#` and `%` take wildcards.

type StringFunction = (value: string, first: string, second: string | undefined) => string;

/** By operator. `length` is `${#NAME}`. */
export const STRING_FUNCTIONS: Readonly<Record<string, StringFunction>> = {
  length: (value) => String(new TextEncoder().encode(value).length),
  "^": (value) => value.replace(/^./su, (first) => first.toUpperCase()),
  "^^": (value) => value.toUpperCase(),
  ",": (value) => value.replace(/^./su, (first) => first.toLowerCase()),
  ",,": (value) => value.toLowerCase(),
  ":": substring,
  "#": (value, pattern) => value.slice(prefixes(value, pattern)[0]),
  "##": (value, pattern) => value.slice(prefixes(value, pattern).at(-1)),
  "%": (value, pattern) => value.slice(0, value.length - (suffixes(value, pattern)[0] ?? 0)),
  "%%": (value, pattern) => value.slice(0, value.length - (suffixes(value, pattern).at(-1) ?? 0)),
  "/": (value, old, text = "") => value.replace(old, () => text),
  "//": (value, old, text = "") => value.replaceAll(old, () => text),
  // Given nothing to put in, Flux leaves the value alone.
  "/#": (value, old, text) => (text && value.startsWith(old) ? text + value.slice(old.length) : value),
  "/%": (value, old, text) => (text && value.endsWith(old) ? value.slice(0, value.length - old.length) + text : value),
};

/** Flux counts bytes. */
function substring(value: string, position: string, length: string | undefined): string {
  if (![position, length ?? "0"].every((number) => /^[-+]?\d+$/.test(number))) return value;
  const bytes = new TextEncoder().encode(value).subarray(Number(position));
  return new TextDecoder().decode(length === undefined ? bytes : bytes.subarray(0, Number(length)));
}

/** The lengths of the value's starts that match, shortest first. Flux never takes an empty one. */
function prefixes(value: string, pattern: string): number[] {
  return matchingLengths(value.split(""), partsOf(pattern));
}

function suffixes(value: string, pattern: string): number[] {
  return matchingLengths(value.split("").reverse(), partsOf(pattern).reverse());
}

function partsOf(pattern: string): string[] {
  return pattern.match(/\\.|\[[^\]]+\]|./gs) ?? [];
}

/** Follows all ways through the pattern at once, since a regular expression of many stars could take for ever. */
function matchingLengths(characters: readonly string[], parts: readonly string[]): number[] {
  let lengths = [0];
  for (const part of parts) {
    const [shortest] = lengths;
    if (shortest === undefined) break;
    lengths =
      part === "*"
        ? Array.from({ length: characters.length - shortest + 1 }, (_, index) => shortest + index)
        : lengths.filter((length) => matches(part, characters[length])).map((length) => length + 1);
  }
  return lengths.filter((length) => length > 0);
}

function matches(part: string, character: string | undefined): boolean {
  if (character === undefined) return false;
  if (!part.startsWith("[") || part.length === 1) return part === "?" || part.at(-1) === character;
  const ranges = part.replace(/^\[\^?|\]$/g, "").matchAll(/\\?(.)(?:-\\?(.))?/gs);
  return (
    [...ranges].some(([, low = "", high = low]) => low <= character && character <= high) !== part.startsWith("[^")
  );
}
