import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checksOf } from "../src/engine/checks.ts";
import { allTransforms } from "../src/run/settings.ts";
import { ROOT } from "./support/docs.ts";

const filesIn = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(ending) && !name.includes("generated"))
    .map((name) => ({ name, text: readFileSync(join(ROOT, folder, name), "utf8") }));

test("no code outside transforms/ names a transform", () => {
  // A name of one word, such as `env`, is also a field or a flag. Comments and help may give a name as an example.
  const names = allTransforms().flatMap(({ name }) => (name.includes("-") ? name : []));
  const naming = new RegExp(`^(?!\\s*(?://|/?\\*)).*["'\`](?:${names.join("|")})["'\`/]`, "m");
  const offenders = filesIn("src", ".ts").filter(({ name, text }) => !name.startsWith("plugin") && naming.test(text));
  expect(offenders.map(({ name, text }) => `${name}: ${naming.exec(text)[0]}`)).toEqual([]);
});

test("every built-in check links to its source", () => {
  const checks = allTransforms().flatMap(checksOf);
  expect(checks.length).toBeGreaterThan(allTransforms().length);
  const lacking = checks.filter(({ declared }) => !declared.source?.startsWith("https://"));
  expect(lacking.map(({ id }) => id)).toEqual([]);
});

test("every finding of the fixtures names its check, and has a message that is not too long to read", () => {
  const lines = filesIn("fixtures", "findings.txt").flatMap(({ text }) => text.match(/^\S.*/gm) ?? []);
  expect(lines.filter((line) => !/^\S+ \S+ [\w-]+\/[\w-]+ \[/.test(line))).toEqual([]);
  expect(lines.filter((line) => line.replace(/^.*?\] /, "").length > 240)).toEqual([]);
});
