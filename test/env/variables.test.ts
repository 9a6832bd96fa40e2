import { afterEach, describe, expect, test, vi } from "vitest";
import { UsageError } from "../../src/run/errors.ts";
import { loadVariables } from "../../src/run/variables.ts";
import { project } from "../support/command.ts";

const none = { env: false, dotenv: [], set: [] };
const load = (content) => loadVariables({ ...none, dotenv: [project({ "a.env": content }).path("a.env")] });

afterEach(() => vi.unstubAllEnvs());

describe("sources", () => {
  test("none asked for is not the same as an empty one", () => {
    expect(loadVariables(none)).toBeUndefined();
    expect(load("")).toEqual(new Map());
  });

  test("--set beats --env, which beats a later file, which beats an earlier", () => {
    const { path } = project({ first: "A=1\nB=1\nC=1\nD=1", second: "B=2\nC=2\nD=2" });
    const dotenv = [path("first"), path("second")];
    vi.stubEnv("C", "3");
    vi.stubEnv("D", "3");
    const variables = loadVariables({ env: true, dotenv, set: ["D=4=four"] });
    expect([..."ABCD"].map((name) => variables.get(name))).toEqual(["1", "2", "3", "4=four"]);
    expect(loadVariables({ ...none, dotenv }).get("C")).toBe("2");
  });

  test.each(["hunter2", "=hunter2", "a b=hunter2"])("--set %s is refused without being repeated", (argument) => {
    expect(() => loadVariables({ ...none, set: [argument] })).toThrow(/^--set number 1 is not NAME=VALUE[a-z, ]*$/);
  });

  test("a missing file is named", () => {
    expect(() => loadVariables({ ...none, dotenv: ["nowhere.env"] })).toThrow(
      new UsageError("cannot read the --dotenv file nowhere.env: no such file"),
    );
  });
});

describe("a .env file", () => {
  const lines = [
    "# settings",
    "export PLAIN=a b  # why",
    "  SPACED = 'it # is'",
    "",
    'LINES="one',
    "B=two",
    'three\\nfour" # why',
    'JSON={"a": "b"}',
    'LOOSE="{"a": "b"}"',
    "EMPTY=",
    "REFERENCE=${PLAIN}",
    "export REFERENCE",
    "__proto__=data",
  ];
  const expected = new Map([
    ["PLAIN", "a b"],
    ["SPACED", "it # is"],
    ["LINES", "one\nB=two\nthree\nfour"],
    ["JSON", '{"a": "b"}'],
    ["LOOSE", '{"a": "b"}'],
    ["EMPTY", ""],
    ["REFERENCE", "${PLAIN}"],
    ["__proto__", "data"],
  ]);

  test.each([
    ["LF and no final newline", lines.join("\n")],
    ["CRLF and a byte order mark", `\uFEFF${lines.join("\r\n")}\r\n`],
    ["UTF-16 with a byte order mark", Buffer.from(`\uFEFF${lines.join("\r\n")}`, "utf16le")],
  ])("is read with %s", (_, content) => {
    expect(load(content)).toEqual(expected);
  });

  test.each([
    ["hunter2", "this line is not NAME=VALUE"],
    ["set B=hunter2", "this line is not NAME=VALUE"],
    ["export B", "this line is not NAME=VALUE"],
    ["B=hunter2#x", "the value of B would be cut off at a #"],
    ["B=#hunter2", "the value of B would be cut off at a #"],
    ['B="hunter2', "the value of B opens a quote"],
    ["B='hunter2' x", "the value of B opens a quote"],
  ])("with the line %s is refused, and the value is not shown", (line, problem) => {
    const read = () => load(`A=1\n${line}\nC="3"\n`);
    expect(read).toThrow(`a.env:2: ${problem}`);
    expect(read).not.toThrow("hunter2");
  });

  test.each([
    ["UTF-16 without a byte order mark", Buffer.from("A=1\n", "utf16le")],
    ["Latin-1", Buffer.from("A=café\n", "latin1")],
  ])("in %s is refused", (_, content) => {
    expect(() => load(content)).toThrow("is not UTF-8 text");
  });
});
