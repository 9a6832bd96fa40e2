import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scanLayout } from "../../src/yaml/read/scan.ts";
import { splitDocuments } from "../../src/yaml/read/split.ts";
import { damaged, document, runs } from "./documents.ts";
import { essentials, parsedLayout } from "./layouts.ts";

/** The share of the texts that the scanner took. */
function compareAll(texts: string[]): number {
  const taken = texts.filter((text) => {
    const scanned = scanLayout(text);
    if (scanned) expect(() => parsedLayout(text), JSON.stringify(text)).not.toThrow();
    if (scanned) expect(essentials(scanned), JSON.stringify(text)).toEqual(essentials(parsedLayout(text)));
    return scanned;
  });
  return taken.length / texts.length;
}

test("the scanner reads generated documents as yaml does", () => {
  expect(compareAll(fc.sample(document, runs(1000)).map(({ text }) => text))).toBeGreaterThan(0.5);
});

test("the scanner reads damaged documents as yaml does, or leaves them", () => {
  expect(compareAll(fc.sample(damaged(), runs(5000)))).toBeGreaterThan(0.1);
});

test("the scanner reads the fixtures, or the files in SCAN_FOLDER, as yaml does", () => {
  const folder = process.env.SCAN_FOLDER ?? join(import.meta.dirname, "../../fixtures");
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(?:ya?ml|json)$/.test(name));
  const documents = names.flatMap((name) => {
    const text = readFileSync(join(folder, name), "utf8");
    return [...splitDocuments(text)].map(({ start, end }) => text.slice(start, end));
  });
  expect(compareAll(documents)).toBeGreaterThan(0.5);
});
