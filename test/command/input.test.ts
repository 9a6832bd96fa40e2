import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fix } from "../../src/index.ts";
import { readValues } from "../../src/yaml/index.ts";
import { project } from "../support/command.ts";
import { NEW_ROLE, OLD_INGRESS, OLD_ROLE } from "../support/manifests.ts";

const SAVED_AS = {
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "a byte order mark": (text) => Buffer.from(`\uFEFF${text}`),
  "no final newline": (text) => Buffer.from(text.trimEnd()),
  "trailing spaces": (text) => Buffer.from(text.replace(/^.*(?:kind|spec).*$/gm, "$&  ")),
  "UTF-16LE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
};
const SAMPLES = { "a.yaml": OLD_INGRESS, "a.json": `${JSON.stringify(readValues(OLD_INGRESS)[0], null, "\t")}\n` };
const cases = Object.keys(SAVED_AS).flatMap((form) => Object.keys(SAMPLES).map((name) => [name, form]));

test.each(cases)("%s with %s gives the clean file's result in each mode", async (name, form) => {
  const [input, expected] = [SAMPLES[name], (await fix(SAMPLES[name])).text].map(SAVED_AS[form]);
  expect(expected).not.toEqual(input);
  const { run, path, root, write } = project({ [name]: input });
  expect(run([], { input }).bytes).toEqual(expected);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: run([name]).bytes });
  expect(readFileSync(path(name))).toEqual(expected);
  write(name, input);
  run([name, "--write"]);
  expect(readFileSync(path(name))).toEqual(expected);
});

test("bytes that are not text are reported and stay", () => {
  const bytes = Buffer.from(OLD_ROLE.replace("旧", "é"), "latin1");
  const { run, path } = project({ "a.yaml": bytes });
  expect(run([".", "--write"])).toMatchObject({ status: 1, stderr: expect.stringContaining("not valid UTF-8") });
  expect(readFileSync(path("a.yaml"))).toEqual(bytes);
});

test.each([
  ["a repeated key", "rules: []\nrules: []\n"],
  ["an under-indented flow collection", "rules: [\n{verbs: [get]}\n]\n"],
  ["a comment against a quote", 'rules: [{verbs: ["get"]}]#c\n'],
])("%s is read as kubectl reads it", async (_, rest) => {
  expect((await fix(OLD_ROLE + rest)).text).toBe(NEW_ROLE + rest);
});

test.each([
  ["a fence", `\`\`\`yaml\n${OLD_ROLE}\`\`\`\n`, 1, "Markdown fence"],
  ["a pasted space", OLD_ROLE.replace("metadata:", "rules:\u00A0[]\nmetadata:"), 3, "no-break"],
  ["a comment in JSON", `// a role\n${SAMPLES["a.json"]}`, 1, "JSON has no comments"],
  ["a conflict", `${OLD_ROLE}<<<<<<< ours\nrules: []\n`, 5, "merge conflict"],
])("%s is named as the cause", async (_, text, line, cause) => {
  expect(await fix(text)).toMatchObject({
    text,
    findings: [{ line, severity: "error", message: expect.stringContaining(cause) }],
  });
});

const bomb = Array.from({ length: 30 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}]\n`);

test.each([
  ["nesting", `deep: ${"[".repeat(100_000)}${"]".repeat(100_000)}\n`, "limit of 200 levels"],
  ["aliases", `l0: &l0 x\n${bomb.join("")}`, "limit of 1000000 values"],
  ["a document's size", `big: ${"x".repeat(2 ** 24)}\n`, "limit of 16 MiB"],
])("%s past the limit is refused under a cap on memory", (_, rest, cause) => {
  const outcome = project().run([], { input: OLD_ROLE + rest, env: { NODE_OPTIONS: "--max-old-space-size=128" } });
  expect(outcome).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
});

test("a stream past the limit is refused", () => {
  const { run } = project({ "a.yaml": OLD_ROLE.padEnd(101 * 2 ** 20) });
  expect(run(["."])).toMatchObject({ status: 2, stderr: expect.stringContaining("limit of 100 MiB") });
});

test("__proto__ is only a key", async () => {
  const text = "apiVersion: v1\nkind: ConfigMap\ndata:\n  __proto__: 1\n  constructor: 2\n";
  expect((await fix(text)).text).toBe(text.replace(/ (\d)/g, ' "$1"'));
});

test("a file that SOPS encrypted is reported and left", async () => {
  const input = `${OLD_ROLE}sops:\n  mac: ENC[x]\n`;
  expect(await fix(input)).toMatchObject({
    text: input,
    findings: [{ fix: null, message: expect.stringContaining("SOPS") }],
  });
});

test.each([
  { size: 200_000, encoding: "utf16le" },
  { size: 9_000_000, encoding: "utf8" },
])("$size characters of $encoding come through a pipe as --write leaves them", ({ size, encoding }) => {
  const filler = `---\n${"# 🌱 ünï\n".repeat(size / 18)}---\n`;
  const input = Buffer.from(`\uFEFF${[OLD_ROLE, OLD_ROLE, OLD_ROLE].join(filler)}`, encoding);
  const expected = Buffer.from(`\uFEFF${[NEW_ROLE, NEW_ROLE, NEW_ROLE].join(filler)}`, encoding);
  const { run, path } = project({ "a.yaml": input });
  expect(run([], { input }).bytes.equals(expected)).toBe(true);
  run(["a.yaml", "--write"]);
  expect(readFileSync(path("a.yaml")).equals(expected)).toBe(true);
});
