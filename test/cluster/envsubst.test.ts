import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { namesIn, substitute } from "../../src/envsubst/substitute.ts";
import { bin, project } from "../support/command.ts";

const NAMES = ["A", "AB", "a", "_", "A1", "constructor", "__proto__"];
const PIECES = [...NAMES, ..."$$${{}}1 \n\r\\()'\"-:=é", "${", "${A}", "$AB", ":-"];
const piece = fc.constantFrom(...PIECES);
const text = fc.string({ unit: piece, maxLength: 12 });
const byte = fc.integer({ min: 0, max: 255 }).map((code) => Buffer.of(code));
const bytes = fc
  .array(fc.oneof({ weight: 8, arbitrary: piece.map((part) => Buffer.from(part)) }, byte), {
    maxLength: 60,
    size: "max",
  })
  .map((parts) => Buffer.concat(parts));
const environment = fc.array(fc.tuple(fc.constantFrom(...NAMES), text)).map(Object.fromEntries);

function run(command: string[], input: Buffer | string, env = {}) {
  const options = { input, env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 28 };
  const { status, stdout } = spawnSync(command[0], command.slice(1), options);
  return { status, stdout: stdout?.toString("latin1") };
}

const OURS = [process.execPath, bin, "envsubst"];

beforeAll(() => {
  if (!run(["envsubst", "--version"], "").stdout?.includes("GNU gettext")) {
    throw new Error("GNU envsubst is not on PATH: install it, on Debian with apt-get install gettext-base");
  }
});

test("substitution agrees with GNU's on 5,000 inputs, cut into chunks of any size", async () => {
  const format = fc.option(text, { freq: 2 });
  await fc.assert(
    fc.asyncProperty(bytes, environment, format, fc.integer({ min: 1, max: 40 }), async (input, env, format, size) => {
      const chunks = [];
      for (let start = 0; start < input.length; start += size) chunks.push(input.subarray(start, start + size));
      const lookup = (name) => {
        if (format !== null && !namesIn(format).includes(name)) return undefined;
        return Object.hasOwn(env, name) ? Buffer.from(env[name]).toString("latin1") : "";
      };
      let stdout = "";
      for await (const chunk of substitute(chunks, lookup)) stdout += chunk.toString("latin1");
      expect({ status: 0, stdout }).toEqual(run(["envsubst", ...(format === null ? [] : ["--", format])], input, env));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("the command agrees with GNU's on its arguments, its output and its exit", () => {
  const option = fc.constantFrom("-v", "--variables", "--va", "--v", "--", "-x", "-", "-vv", "--variables=$A");
  const args = fc.array(fc.oneof(option, text, text), { maxLength: 2 });
  const input = fc.array(bytes, { minLength: 30, maxLength: 30 }).map((parts) => Buffer.concat(parts));
  fc.assert(
    fc.property(args, input, environment, (args, input, env) => {
      expect(run([...OURS, ...args], input, env)).toEqual(run(["envsubst", ...args], input, env));
    }),
    { seed: 2, numRuns: 150 },
  );
});

test.runIf(process.platform === "linux")("a value that is not UTF-8 keeps its bytes", () => {
  const withValue = ["sh", "-c", `A="$(printf 'caf\\351')" exec "$@"`, "sh"];
  expect(run([...withValue, ...OURS], "[$A]")).toEqual({ status: 0, stdout: "[caf\xe9]" });
});

test("100 MB pass in under 150 MB of memory", () => {
  const input = Buffer.alloc(100 * 2 ** 20, "image: $A/app:${AB} # and $UNSET, $1\n");
  const env = { A: "registry.example", AB: "1.10" };
  // Linux hands a parent's peak down to its child, so the child samples its own size.
  const { path, read } = project({
    "peak.cjs": `let peak = 0;
      setInterval(() => { peak = Math.max(peak, process.memoryUsage.rss()); }, 5).unref();
      process.on("exit", () => require("fs").writeFileSync(__dirname + "/peak", String(peak)));`,
  });
  const ours = run([process.execPath, "--require", path("peak.cjs"), bin, "envsubst"], input, env);
  expect(ours.stdout === run(["envsubst"], input, env).stdout).toBe(true);
  expect(Number(read("peak"))).toBeGreaterThan(0);
  expect(Number(read("peak"))).toBeLessThan(150e6);
});
