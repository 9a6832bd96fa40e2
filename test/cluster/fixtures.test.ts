import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { fix } from "../../src/index.ts";
import { findFixtures, readFixture } from "../../src/testing/fixture.ts";
import { packs } from "../../transforms/packs.ts";
import { objectsIn, refusal, storedForms } from "./objects.ts";

const root = join(import.meta.dirname, "../../fixtures");
/** Charts and overlays have to be built first, which their own tests do. */
const BUILT = /(^|\/)(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/;

const objectsOf = (files, side: "input" | "output") => files.flatMap((file) => objectsIn(file[side]));
const fixture = (name: string) => readFixture(join(root, name));

for (const name of readdirSync(root).filter((name) => !packs.some((pack) => pack.name === name))) {
  for (const { folder, files, findings, options } of findFixtures(join(root, name)).map(readFixture)) {
    if (options.cluster?.skip || files.some((file) => BUILT.test(file.name))) continue;
    const title = `${name}/${basename(folder)}`;
    test(`${title} is accepted`, async () => {
      const objects = objectsOf(files, "output");
      expect(objects).not.toHaveLength(0);
      for (const object of objects) expect(await refusal(object, options.target)).toBeUndefined();
    });

    // An option such as `defaults: new` asks for another result than the live object has.
    const isSafe = findings.includes("[safe, applied]") && !findings.includes("[unsafe, applied]") && !options.options;
    if (!isSafe || options.variables) continue;
    const keepsMeaning = name === "removed-api" && options.cluster !== "accepted";
    test(`${title} gives the same object when applied over the old one${keepsMeaning ? ", and means what it meant" : ""}`, async () => {
      const [inputs, outputs] = [objectsOf(files, "input"), objectsOf(files, "output")];
      expect(outputs).toHaveLength(inputs.length);
      for (const [index, before] of inputs.entries()) {
        if (JSON.stringify(before) === JSON.stringify(outputs[index])) continue;
        const forms = await storedForms(before, outputs[index]);
        if (keepsMeaning) expect(forms?.fresh.meaning).toEqual(forms?.old.meaning ?? "a server that stores the input");
        // What no server stores has no live object.
        if (forms) expect(forms.upgraded).toEqual(forms.fresh);
      }
    });
  }
}

test("changing only the version is found out", async () => {
  const [before] = objectsIn(fixture("removed-api/workloads").input);
  const { rollbackTo, ...spec } = { ...before.spec, selector: { matchLabels: { app: "web" } } };
  expect(await refusal({ ...before, apiVersion: "apps/v1" })).toBeDefined();
  const { old, fresh } = await storedForms(before, { ...before, apiVersion: "apps/v1", spec });
  expect(fresh.meaning).not.toEqual(old.meaning);
});

test("a webhook that keeps the name of its twin is found out", async () => {
  const { input, output } = fixture("removed-api/webhook-twins");
  const [[before], [after]] = [objectsIn(input), objectsIn(output)];
  after.webhooks[0].name = before.webhooks[0].name;
  const { upgraded, fresh } = await storedForms(before, after);
  expect(upgraded).not.toEqual(fresh);
});

test("a definition that leaves preserveUnknownFields alone is found out", async () => {
  const { input, output } = fixture("removed-api/crd-without-schema");
  const [[before], [after]] = [objectsIn(input), objectsIn(output)];
  delete after.spec.preserveUnknownFields;
  const { upgraded, fresh } = await storedForms(before, after);
  expect(upgraded).not.toEqual(fresh);
});

test("only the live selector fits a workload whose pods gained a label", async () => {
  const [edited] = objectsIn(fixture("removed-api/several-labels").input);
  const created = structuredClone(edited);
  delete created.spec.template.metadata.labels.tier;
  const migrated = async (object, options?) => JSON.parse((await fix(JSON.stringify(object), options)).text);
  await expect(storedForms(created, await migrated(edited))).rejects.toThrow("field is immutable");

  const { name, labels, ...stored } = (await storedForms(created, await migrated(created))).old.stored;
  const live = JSON.stringify({ ...stored, metadata: { name, labels } });
  const { upgraded, fresh } = await storedForms(created, await migrated(edited, { live }));
  expect(upgraded).toEqual(fresh);
});
