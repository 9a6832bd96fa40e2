import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generatedDocuments } from "../scripts/documents.ts";
import { CONFIG_KEYS } from "../src/run/config.ts";
import { project } from "./support/command.ts";
import { codeBlocks, ROOT } from "./support/docs.ts";
import { OLD_ROLE } from "./support/manifests.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

test.each([...generatedDocuments(ROOT)])("%s is what npm run docs writes", (path, text) => {
  expect(read(path)).toBe(text);
});

test("the config's schema has the config's keys", () => {
  expect(Object.keys(JSON.parse(read("schema/config.json")).properties)).toEqual(CONFIG_KEYS);
});

test("the README's first command prints the README's diff", () => {
  const command = /npx manifix \S+/.exec(codeBlocks("README.md", "sh")[0])[0];
  const printed = execSync(command.replace("npx", "npx --offline --no"), {
    cwd: ROOT,
    encoding: "utf8",
    stdio: "pipe",
  }).split("\n");
  const [shown] = codeBlocks("README.md", "diff");
  expect(printed).toEqual(expect.arrayContaining(shown.split("\n")));
});

test.each(
  [...codeBlocks("README.md", "console")[0].matchAll(/^\$ manifix ([^#|<\n]*)/gm)].map((line) => line[1].trim()),
)("the README's manifix %s runs", (line) => {
  const args = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
  const { status } = project({ "k8s/a.yaml": OLD_ROLE, "prod.env": "A=1\n" }).run(args, { input: OLD_ROLE });
  expect(status).toBe(args.includes("--check") ? 1 : 0);
});

test("the manual's links lead somewhere", () => {
  const pages = [
    "README.md",
    ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => join("docs", name)),
  ];
  const links = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) => [...read(page).matchAll(/\]\(([\w./-]+\.md)/g)].map((link) => join(dirname(page), link[1])));
  expect(links).not.toHaveLength(0);
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});
