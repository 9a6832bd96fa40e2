import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "vitest";
import { checkFixture, findFixtures } from "../src/testing/index.ts";

const root = join(import.meta.dirname, "../fixtures");

// A folder is named after the one transform that it runs. Those named after a format run the default transforms.
for (const name of readdirSync(root)) {
  const module = join(root, "../transforms", name, "index.ts");
  for (const folder of findFixtures(join(root, name))) {
    test(`${name}/${basename(folder)}`, async () => {
      await checkFixture(folder, existsSync(module) ? (await import(module)).default : []);
    });
  }
}

test("a fixture that the harness of 0.1 wrote still passes", async () => {
  const resource = (object, { report }) => {
    const team = object.at("metadata", "labels", "team");
    if (!team.exists) report(team, "it has no team", { safe: [team.set("ops")] });
  };
  const plugin = { name: "team", description: "Wants a team.", resource };
  await checkFixture(join(import.meta.dirname, "released-fixture"), plugin, { update: false });
});
