import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLines } from "../../src/report/diff/blocks.ts";
import { hunksOf } from "../../src/report/diff/hunks.ts";
import { applySplices } from "../../src/text/splice.ts";
import { edited } from "./arbitrary.ts";
import { fixed, report, result } from "./support.ts";

/** Applies hunks as strictly as can be: at their stated lines, with their stated lengths. */
function apply(original, hunks) {
  const old = splitLines(original);
  const output = [];
  let position = 0;
  for (const { range, lines } of hunks) {
    const [oldStart, oldLength, newStart, newLength] = range.match(/\d+/g).map(Number);
    const side = (other) => lines.filter((line) => line[0] !== other).map((line) => line.slice(1));
    const start = oldLength === 0 ? oldStart : oldStart - 1;
    output.push(...old.slice(position, start));
    position = start + oldLength;
    expect(old.slice(start, position)).toEqual(side("+"));
    expect([newStart, newLength]).toEqual([output.length + Math.sign(newLength), side("-").length]);
    output.push(...side("-"));
  }
  return [...output, ...old.slice(position)];
}

test("hunks give the lines that the splices give", () => {
  const property = fc.property(edited, ({ original, splices }) => {
    expect(apply(original, hunksOf(original, splices))).toEqual(splitLines(applySplices(original, splices)));
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});

test("a hunk has three lines of context, its object, and git's mark for a missing final newline", () => {
  const original = "1\n2\n3\n4\n5\nv: old";
  const splices = [{ start: 13, end: 16, text: "new" }];
  const mark = "\\ No newline at end of file\n";
  expect(report([result({ original, splices, findings: [fixed()] })]).stdout).toBe(
    `--- a/a.yaml\n+++ b/a.yaml\n@@ -3,4 +3,4 @@ Pod/web\n 3\n 4\n 5\n-v: old\n${mark}+v: new\n${mark}`,
  );
});

test("lines that a wide splice leaves alone are not shown as changed", () => {
  const [hunk] = hunksOf("a\nb\nc\nd\n", [{ start: 0, end: 8, text: "a\nB\nc\nD\n" }]);
  expect(hunk.lines.join("")).toBe(" a\n-b\n+B\n c\n-d\n+D\n");
});

test("200,000 re-indented lines make one hunk", () => {
  const original = "type: object\n  type: object\nname: x\n".repeat(66_667);
  const hunks = hunksOf(original, [{ start: 0, end: original.length, text: original.replace(/^(?=.)/gm, "  ") }]);
  expect(hunks.map(({ range }) => range)).toEqual(["@@ -1,200001 +1,200001 @@"]);
});

test("a piped diff keeps control characters, and a terminal shows them", () => {
  const results = [result({ original: "a: \u001b[2J\r\n", splices: [{ start: 0, end: 1, text: "b" }] })];
  expect(report(results).stdout).toContain("+b: \u001b[2J\r\n");
  expect(report(results, { terminal: true }).stdout).toContain("+b: \\u001b[2J");
});
