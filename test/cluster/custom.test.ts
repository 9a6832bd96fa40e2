// Compares the verdicts on a third of the ways to break two objects. EVERY_BREAKAGE=1 tries them all.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { breakages, install, verdicts } from "./custom/verdicts.ts";
import { objectsIn } from "./objects.ts";
import { server } from "./support.ts";

const read = (name: string) => objectsIn(readFileSync(join(import.meta.dirname, "custom", name), "utf8"));
const definitions = read("definitions.yaml");

test.each(read("valid.yaml"))(
  "a $kind is refused only where the server refuses it, and nearly always there",
  async (valid) => {
    const connection = await server("1.34");
    const definition = definitions.find(({ spec }) => spec.names.kind === valid.kind);
    await install(connection, definition);
    expect(await verdicts(connection, definition, [valid])).toEqual([{ server: undefined, manifix: undefined }]);

    const cases = [...breakages(valid)].filter((_, index) => process.env.EVERY_BREAKAGE || index % 3 === 0);
    const objects = cases.map(({ make }) => make());
    const results = (await verdicts(connection, definition, objects)).map((each, index) => ({
      how: cases[index].how,
      ...each,
    }));
    const refused = results.filter(({ server }) => server);
    const missed = refused.filter(({ manifix }) => !manifix);
    if (process.env.EVERY_BREAKAGE)
      console.log(`${missed.length} missed of ${refused.length} refused, of ${results.length}`);
    expect(results.filter(({ server, manifix }) => manifix && !server)).toEqual([]);
    expect(refused.length).toBeGreaterThan(300);
    expect(missed.length / refused.length).toBeLessThan(0.03);
  },
);
