// Compares the packs' results with the operators' own rewrites of their examples. It needs no server.
//
//   npx jiti scripts/operators/rewritten.ts CLONES [PACK…] [--details]
//
// CLONES is as for judge.ts.
import { isDeepStrictEqual, parseArgs } from "node:util";
import { fix } from "../../src/index.ts";
import { readArguments } from "./operators.ts";
import { type Found, type KubeObject, objectsIn, parseObjects } from "./repositories.ts";

const { positionals, values: flags } = parseArgs({ allowPositionals: true, options: { details: { type: "boolean" } } });
const { clones, chosen } = readArguments(positionals);

console.log("| Pack | Pairs | Same spec |");
for (const [pack, operator] of chosen) {
  let [pairs, same] = [0, 0];
  for (const [before, after] of operator.rewritten) {
    const theirs = byPlace([...objectsIn(clones, after, operator.groups)]);
    for (const [place, old] of byPlace([...objectsIn(clones, before, operator.groups)])) {
      const rewritten = theirs.get(place)?.value;
      if (
        !rewritten ||
        !operator.old.test(`${old.value.apiVersion} ${old.value.kind}`) ||
        rewritten.apiVersion === old.value.apiVersion
      )
        continue;
      const { text } = await fix(operator.needsNeighbours ? old.documents.join("---\n") : old.text, {
        with: [pack],
        unsafe: true,
      });
      const ours = parseObjects(text).find((object) => nameOf(object) === nameOf(rewritten));
      const found = differences(ours?.spec, rewritten.spec, "spec");
      pairs++;
      if (found.length === 0) same++;
      else if (flags.details) console.log(`  ${place}: ${found.join("; ")}`);
    }
  }
  console.log(`| ${pack} | ${pairs} | ${same} |`);
}

function nameOf({ kind, metadata }: KubeObject): string {
  return `${kind}/${metadata?.name}`;
}

/** By file name, kind and name. Where several objects share those, it cannot be told which became which. */
function byPlace(objects: readonly Found[]): Map<string, Found> {
  const places = objects.map(({ origin, value }) => `${origin.replace(/.*[/:]/, "")} ${nameOf(value)}`);
  const isAlone = (place: string) => places.indexOf(place) === places.lastIndexOf(place);
  return new Map(places.flatMap((place, index) => (isAlone(place) ? [[place, objects[index] as Found]] : [])));
}

function differences(ours: unknown, theirs: unknown, path: string): string[] {
  if (isDeepStrictEqual(ours, theirs)) return [];
  if (!ours || !theirs || typeof ours !== "object" || typeof theirs !== "object") {
    const brief = (value: unknown) => JSON.stringify(value)?.slice(0, 40) ?? "absent";
    return [`${path} is ${brief(ours)}, theirs ${brief(theirs)}`];
  }
  return Object.keys({ ...ours, ...theirs }).flatMap((key) =>
    differences(Reflect.get(ours, key), Reflect.get(theirs, key), `${path}.${key}`),
  );
}
