import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { findFixtures, readFixture } from "../../src/testing/fixture.ts";
import { packs } from "../../transforms/packs.ts";
import { objectsIn, refusal, storedForms } from "./objects.ts";

const root = join(import.meta.dirname, "../../fixtures");

for (const name of readdirSync(root).filter((name) => !packs.some((pack) => pack.name === name))) {
  for (const { folder, input, output, options } of findFixtures(join(root, name)).map(readFixture)) {
    if (options.cluster?.skip) continue;
    const title = `${name}/${basename(folder)}`;
    test(`${title} is accepted`, async () => {
      const objects = objectsIn(output);
      expect(objects).not.toHaveLength(0);
      for (const object of objects) expect(await refusal(object, options.target)).toBeUndefined();
    });
    if (name !== "removed-api" || options.cluster === "accepted") continue;
    test(`${title} means what it meant`, async () => {
      const after = objectsIn(output);
      for (const [index, before] of objectsIn(input).entries()) {
        const [old, migrated] = await storedForms(before, after[index]);
        expect(migrated).toEqual(old);
      }
    });
  }
}

test("changing only the version is found out", async () => {
  const [before] = objectsIn(readFixture(join(root, "removed-api/workloads")).input);
  const { rollbackTo, ...spec } = { ...before.spec, selector: { matchLabels: { app: "web" } } };
  expect(await refusal({ ...before, apiVersion: "apps/v1" })).toBeDefined();
  const [old, careless] = await storedForms(before, { ...before, apiVersion: "apps/v1", spec });
  expect(careless).not.toEqual(old);
});
