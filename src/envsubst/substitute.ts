// Bytes are held as latin1 strings, one character each, so input in any encoding passes through unchanged.

const REFERENCE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/g;
const UNFINISHED_REFERENCE = /^\$\{?\w*$/;
const OUTPUT_SIZE = 64 * 1024;

/** The bytes that replace a name, or undefined to leave its reference as written. */
export type Lookup = (name: string) => string | undefined;

/** The names that a SHELL-FORMAT refers to, in order and with repeats. */
export function namesIn(format: string): string[] {
  return Array.from(format.matchAll(REFERENCE), nameOf);
}

/** Replaces `$NAME` and `${NAME}` in a stream, wherever its chunks happen to end. */
export async function* substitute(input: AsyncIterable<Buffer> | Iterable<Buffer>, lookup: Lookup) {
  let held = "";
  for await (const chunk of input) {
    const next = chunk.toString("latin1");
    // Scanning a very long name again for each chunk would take quadratic time.
    if (held !== "" && !/\W/.test(next)) {
      held += next;
      continue;
    }
    const text = held + next;
    const tail = text.slice(Math.max(0, text.lastIndexOf("$")));
    held = UNFINISHED_REFERENCE.test(tail) ? tail : "";
    yield* replaceReferences(text.slice(0, text.length - held.length), lookup);
  }
  yield* replaceReferences(held, lookup);
}

/** Yields as it goes, because long values can make a chunk's output far larger than the chunk. */
function* replaceReferences(text: string, lookup: Lookup): Generator<Buffer> {
  let output = "";
  let copied = 0;
  for (const match of text.matchAll(REFERENCE)) {
    const value = lookup(nameOf(match));
    if (value === undefined) continue;
    output += text.slice(copied, match.index) + value;
    copied = match.index + match[0].length;
    if (output.length >= OUTPUT_SIZE) {
      yield Buffer.from(output, "latin1");
      output = "";
    }
  }
  output += text.slice(copied);
  if (output !== "") yield Buffer.from(output, "latin1");
}

function nameOf([, bare, braced]: RegExpMatchArray): string {
  return bare ?? braced ?? "";
}
