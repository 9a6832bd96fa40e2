import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "vitest";
import { checkFixture, findFixtures } from "../src/testing/index.ts";

const root = join(import.meta.dirname, "../fixtures");

for (const name of readdirSync(root)) {
  for (const folder of findFixtures(join(root, name))) {
    test(`${name}/${basename(folder)}`, async () => {
      const { default: transform } = await import(`../transforms/${name}/index.ts`);
      await checkFixture(folder, transform);
    });
  }
}
