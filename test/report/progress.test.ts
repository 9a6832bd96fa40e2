import { expect, test } from "vitest";
import { createProgress } from "../../src/cli/progress.ts";

function run(isTTY, millisecondsPerFile) {
  let time = 0;
  const written = [];
  const progress = createProgress(4, { isTTY, write: (text) => written.push(text) }, () => time);
  for (let file = 0; file < 4; file++) {
    time += millisecondsPerFile;
    progress.tick();
  }
  progress.clear();
  return written;
}

test("a long run on a terminal gets a bar, which is erased at the end", () => {
  expect(run(true, 300)).toEqual([
    "\r████████████░░░░░░░░░░░░ 2/4 files",
    "\r██████████████████░░░░░░ 3/4 files",
    "\r\u001b[K",
  ]);
});

test("a short run and a pipe get none", () => {
  expect(run(true, 10)).toEqual([]);
  expect(run(false, 300)).toEqual([]);
});
