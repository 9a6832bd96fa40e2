import fc from "fast-check";

const piece = fc.constantFrom(
  "a",
  "b: 1",
  " ",
  "\n",
  "\n",
  "\r\n",
  "x\ny\nx\ny\n",
  "---\n",
  "-- ",
  "\\",
  "上",
  "\t",
  "\r",
);
const text = (maxLength) => fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));

/** A text with awkward line ends, and splices anywhere in it. */
export const edited = fc
  .tuple(fc.constantFrom("", "\uFEFF"), text(60), fc.array(fc.tuple(fc.nat(400), fc.nat(6), text(4)), { maxLength: 5 }))
  .map(([mark, body, edits]) => {
    const original = mark + body;
    let position = 0;
    const splices = edits
      .map(([at, length, text]) => ({ at: at % (original.length + 1), length, text }))
      .sort((a, b) => a.at - b.at)
      .map(({ at, length, text }) => {
        const start = Math.max(at, position);
        position = Math.min(start + length, original.length);
        return { start, end: position, text };
      });
    return { original, splices };
  });
