import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { substitute } from "../../src/envsubst/substitute.ts";
import { project } from "../support/command.ts";

async function collect(chunks: string[], lookup) {
  const output = [];
  for await (const bytes of substitute(
    chunks.map((chunk) => Buffer.from(chunk, "latin1")),
    lookup,
  ))
    output.push(bytes);
  return output;
}

describe("manifix envsubst", () => {
  const env = { A: "one", B: "$A é" };

  test.each([
    [[], "$A ${A}x $Ax $B", "one onex  $A é"],
    [[], "${A:-b} $(A) $1 $$A \\$A ${A ${} $", "${A:-b} $(A) $1 $one \\one ${A ${} $"],
    [[], "[$constructor$__proto__]", "[]"],
    [["$B ${UNSET}"], "$A $B [$UNSET]", "$A $A é []"],
    [[""], "$A", "$A"],
    [["--", "-v"], "$A", "$A"],
    [["-v", "$B ${A} ${C:-d} $B"], "ignored", "B\nA\nB\n"],
    [["$A", "--var"], "ignored", "A\n"],
  ])("%j turns %j into %j", (args, input, stdout) => {
    expect(project().run(["envsubst", ...args], { input, env })).toMatchObject({ status: 0, stdout, stderr: "" });
  });

  test("passes bytes that are not UTF-8", () => {
    const { bytes } = project().run(["envsubst"], { input: Buffer.from("\xff\xfe\0$A\xe9\r\n", "latin1"), env });
    expect(bytes.toString("latin1")).toBe("\xff\xfe\0one\xe9\r\n");
  });

  test.each([
    [["-v"], "missing arguments"],
    [["$A", "$B"], "too many arguments"],
    [["--nope"], "--nope"],
  ])("refuses %j", (args, message) => {
    const { status, stdout, stderr } = project().run(["envsubst", ...args]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toContain(message);
  });
});

describe("the stream", () => {
  test("gives the same bytes wherever its chunks end", async () => {
    const chunk = fc.string({ unit: fc.constantFrom(..."$${}AB1_ \xff"), maxLength: 4 });
    const read = async (chunks) => Buffer.concat(await collect(chunks, (name) => `<${name}>`));
    await fc.assert(
      fc.asyncProperty(fc.array(chunk), async (chunks) => {
        expect(await read(chunks)).toEqual(await read([chunks.join("")]));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test("does not gather the whole output of a chunk that long values swell", async () => {
    const output = await collect(["$A".repeat(50)], () => "x".repeat(100_000));
    expect(output.map(({ length }) => length)).toEqual(Array(50).fill(100_000));
  });
});
