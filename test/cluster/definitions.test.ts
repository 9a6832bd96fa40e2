import { join } from "node:path";
import { expect, test } from "vitest";
import { send } from "../../scripts/cluster/client.ts";
import { readFixture } from "../../src/testing/fixture.ts";
import { objectsIn, pathOf, remove } from "./objects.ts";
import { server } from "./support.ts";

const SPECS = [
  { height: 2, size: 1, depth: 3, unnamed: { deep: [1, { deeper: true }] } },
  { height: 2, age: "old", shade: true, fruit: [{ name: "plum" }, 3], care: { water: "daily", prune: { in: "May" } } },
  { height: 2, age: 40, shade: ["noon"], care: "none" },
  { height: 0 },
  { depth: "deep" },
];

/** For each spec, what the server keeps of a resource, or that it refuses it. */
async function outcomes(definition, release: string) {
  const connection = await server(release, { everyApi: true });
  const definitions = await pathOf(connection, definition);
  expect((await send(connection, "POST", definitions, definition)).ok).toBe(true);
  const { group, names, scope } = definition.spec;
  const path = `/apis/${group}/v1/${scope === "Cluster" ? "" : "namespaces/default/"}${names.plural}`;
  await expect.poll(async () => (await send(connection, "GET", path)).ok, { timeout: 30_000 }).toBe(true);
  const stored = [];
  for (const spec of SPECS) {
    const resource = { apiVersion: `${group}/v1`, kind: names.kind, metadata: { name: "one" }, spec, extra: { a: 1 } };
    const { ok, body } = await send(connection, "POST", `${path}?dryRun=All`, resource);
    stored.push(ok ? { spec: body.spec, extra: body.extra } : "refused");
  }
  await remove(connection, `${definitions}/${definition.metadata.name}`);
  return stored;
}

test.each(["crd-without-schema", "crd-schema", "crd-generated"])("%s stores and refuses what it did", async (name) => {
  const { input, output } = readFixture(join(import.meta.dirname, "../../fixtures/removed-api", name));
  const before = await outcomes(objectsIn(input)[0], "1.21");
  expect(before[0]).not.toBe("refused");
  expect(await outcomes(objectsIn(output)[0], "1.34")).toEqual(before);
});
