// After an edit only the changed parts of a document are scanned. That must give what a scan of the whole text gives.
import fc from "fast-check";
import { expect, test } from "vitest";
import { strandsOf } from "../../src/formats/strands.ts";
import { Document } from "../../src/yaml/document.ts";
import { edit } from "../../src/yaml/edit/index.ts";
import { ImpossibleEdit, ReadError, Refusal } from "../../src/yaml/errors.ts";
import { document, isCollection, pathsIn, runs, value } from "./documents.ts";

/** Makes a chain of documents, each from the one before it. Gives the number that took over an unedited collection. */
function compareChains(changes, count: number, next): number {
  let reusing = 0;
  fc.assert(
    fc.property(document, fc.array(changes, { minLength: 3, maxLength: 3 }), ({ text }, steps) => {
      const chain = [new Document(text)];
      for (const step of steps) {
        const before = chain.at(-1);
        const after = next(before, step);
        if (!after || after === before) continue;
        const old = new Set(collectionsIn(before.value));
        if (collectionsIn(after.value).some((each) => old.has(each))) reusing++;
        chain.push(after);
      }
      // Last, so that a later reading which harmed an earlier one shows too.
      for (const each of chain) expect(allOf(each), each.text).toBe(allOf(new Document(each.text)));
    }),
    runs(count),
  );
  return reusing;
}

const allOf = ({ value, isSimple, layout }: Document) => JSON.stringify({ value, isSimple, layout });
const collectionsIn = (root) => (isCollection(root) ? [root, ...Object.values(root).flatMap(collectionsIn)] : []);

function unlessRefused(make: () => Document): Document | undefined {
  try {
    return make();
  } catch (error) {
    if ([Refusal, ImpossibleEdit, ReadError].some((type) => error instanceof type)) return undefined;
    throw error;
  }
}

test("a document reads after each of several edits as its text does", () => {
  const operation = fc.constantFrom("set", "remove", "rename", "append", "move", "copy");
  const reusing = compareChains(fc.tuple(operation, fc.nat(), fc.nat(), value), 1000, (before, step) => {
    const [op, where, whither, fresh] = step;
    const paths = pathsIn(before.value);
    if (paths.length === 0) return undefined;
    const to = [...paths[whither % paths.length].slice(0, -1), "moved"];
    const edits = [{ op, path: paths[where % paths.length], to, key: "renamed", value: fresh }];
    return unlessRefused(() => edit([before], [edits]).variants[0]);
  });
  expect(reusing).toBeGreaterThan(200);
});

// The editor trusts the second reading to tell it when it has printed something wrong.
test("a document reads after each of several slips as its text does, or is refused as that is", () => {
  const debris = fc.constantFrom("", " ", "  ", "- ", "-", "x", "x: ", "\n", "# c\n", "  more\n", "name: 1\n", "? ");
  const slip = fc.tuple(fc.nat(), fc.nat(2), fc.nat(2), debris);
  const reusing = compareChains(slip, 1200, (before, [line, past, cut, added]) => {
    // What ends a collection is the start of the next line's content.
    const starts = [...before.text.matchAll(/^ */gm)].map(({ index, 0: indent }) => index + indent.length);
    const start = Math.min(starts[line % starts.length] + past, before.text.length);
    const strands = strandsOf(before.text, [{ start, end: start + cut, text: added }]);
    const text = strands.map((strand) => strand.text).join("");
    if (!text.endsWith("\n")) return undefined;
    const after = unlessRefused(() => before.reread(text, strands));
    if (!after) expect(() => new Document(text), text).toThrow(ReadError);
    return after;
  });
  expect(reusing).toBeGreaterThan(200);
});

test.each([
  { name: "a dash that comes to start an item", head: "a:\n- b\n-", added: " ", tail: "x: 1\n" },
  { name: "a line added at the end", head: "a:\n  b: 1\n", added: "  c: 2\n", tail: "" },
  { name: "a first line that is indented anew", head: "a:\n  ", added: "  ", tail: "b: 1\n  c: 2\nlast: line\n" },
])("a collection is read again for $name", ({ head, added, tail }) => {
  const strands = strandsOf(head + tail, [{ start: head.length, end: head.length, text: added }]);
  const text = head + added + tail;
  const before = new Document(head + tail);
  const [again, fresh] = [() => before.reread(text, strands), () => new Document(text)].map(unlessRefused);
  expect(before.isSimple).toBe(true);
  expect(again && allOf(again)).toBe(fresh && allOf(fresh));
});
