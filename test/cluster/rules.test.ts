// Breaks valid objects at random, and compares manifix's verdict on each with a real server's.
// MANIFIX_BREAKAGES=5000 runs the whole. MANIFIX_SEED and MANIFIX_RELEASE choose other breakages and another server.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { findCures } from "../../src/explain/match.ts";
import { NEWEST_RELEASE } from "../../src/kube/cluster.ts";
import { allTransforms } from "../../src/run/settings.ts";
import { readValues } from "../../src/yaml/index.ts";
import { breakages } from "./rules/breakages.ts";
import { errorsIn, judgeOf } from "./rules/verdicts.ts";
import { server } from "./support.ts";

const { MANIFIX_BREAKAGES = 1000, MANIFIX_SEED = 1, MANIFIX_RELEASE: release = NEWEST_RELEASE } = process.env;
const AT_ONCE = 8;

const objects = readValues(readFileSync(new URL("rules/valid.yaml", import.meta.url), "utf8")).filter(Boolean);
const valid = [];
const accepted = [];
const refused = [];

beforeAll(async () => {
  const judge = await judgeOf(await server(release));
  for (const object of objects) if ((await judge(object)) === "") valid.push(object);
  const source = breakages(valid, release, Number(MANIFIX_SEED));
  const judged = async ({ object, how }) => ({
    how: `${object.kind}: ${how}`,
    refusal: await judge(object),
    errors: await errorsIn(object, release),
  });
  accepted.push(...(await Promise.all(valid.map((object) => judged({ object, how: "unchanged" })))));
  while (refused.length < Number(MANIFIX_BREAKAGES)) {
    const batch = await Promise.all(Array.from({ length: AT_ONCE }, () => judged(source.next().value)));
    for (const each of batch) if (each.refusal !== undefined) (each.refusal ? refused : accepted).push(each);
  }
});

test.runIf(release === NEWEST_RELEASE)("the server accepts every object before it is broken", () => {
  expect(valid).toEqual(objects);
});

test("no object that the server accepts gets an error", () => {
  expect(accepted.filter(({ errors }) => errors.length > 0)).toEqual([]);
});

test("at least 97% of the objects that the server refuses get an error", () => {
  const missed = refused.filter(({ errors }) => errors.length === 0);
  console.log(`${refused.length - missed.length} of ${refused.length} refusals found; ${accepted.length} accepted`);
  expect(missed.length / refused.length, JSON.stringify(missed, null, 1)).toBeLessThanOrEqual(0.03);
});

test("explain knows every refusal, and mostly names the check that reported it", () => {
  const explained = refused.map((each) => ({
    ...each,
    ids: findCures(each.refusal, allTransforms()).map(({ id }) => id),
  }));
  expect(explained.filter(({ ids }) => ids.length === 0)).toEqual([]);
  const found = explained.filter(({ errors }) => errors.length > 0);
  // The server has one message for all unknown keys.
  const idOf = ({ check }) => check.replace(/^unknown-field\/.*/, "unknown-field/undeclared");
  const named = found.filter(({ errors, ids }) => errors.some((error) => ids.includes(idOf(error))));
  console.log(`explain names the check for ${named.length} of ${found.length}`);
  expect(named.length / found.length).toBeGreaterThanOrEqual(0.9);
});
