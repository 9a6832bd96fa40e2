// V8 compiles on other threads, and aborts if it reads a flag twice for one function and gets two values.
import { spawnSync } from "node:child_process";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";

/** Keeps V8 compiling new functions, which call others of many sizes, while the flags go back and forth. */
const STRESS = `
import { limitGarbage, tuneForLongRun, withUsualFlags } from "./src/run/tuning.ts";
tuneForLongRun();
limitGarbage(20);
let kept;
for (let round = 0; round < 150; round++) {
  const sizes = [2, 6, 10, 20, 30];
  const callees = sizes.map((size) => "const f" + size + " = (a) => {" + "a = (a * 3 + 1) & 255;".repeat(size) + "return a; };");
  const calls = sizes.map((size) => "a = f" + size + "(a);").join("");
  const hot = new Function(callees.join("") + "return (a) => {" + calls + "return { a, round: " + round + " }; };")();
  const work = () => { for (let i = 0; i < 200; i++) kept = hot(i); };
  for (let turn = 0; turn < 30; turn++) { work(); withUsualFlags(work); }
}
console.log(kept.round);`;

test("V8 knows each flag of a long run, and bears a change of it at any moment", { timeout: 60_000 }, () => {
  const { outputFiles } = buildSync({
    stdin: { contents: STRESS, resolveDir: "." },
    bundle: true,
    platform: "node",
    write: false,
  });
  const { status, stdout, stderr } = spawnSync(process.execPath, { input: outputFiles[0].text, encoding: "utf8" });
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: "149\n", stderr: "" });
});
